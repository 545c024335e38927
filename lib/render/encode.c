#include "render/encode.h"

#include "render/palette.h"

#include <gif_lib.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { SIGNATURE_BYTES = 8, CHUNK_BYTES = 12 };

/* The signature and the IHDR chunk, which must come first. */
enum { HEAD_BYTES = SIGNATURE_BYTES + CHUNK_BYTES + 13 };

static const uint8_t software[] = "Software\0ccp-render";

/* For free(). NULL with `err` set on failure. */
static uint8_t *encode_png(const struct ccp_image *image, int colours, size_t *size,
                           struct ccp_error *err)
{
	struct ccp_palette palette = {0};
	uint8_t *indices = colours ? ccp_palette_fit(&palette, image, colours) : NULL;
	png_image png = {.version = PNG_IMAGE_VERSION,
	                 .width = (png_uint_32)image->width,
	                 .height = (png_uint_32)image->height,
	                 .format = colours ? PNG_FORMAT_RGB_COLORMAP : PNG_FORMAT_RGB,
	                 .colormap_entries = (png_uint_32)palette.count};
	png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(png);
	uint8_t *bytes = indices || !colours ? malloc(room) : NULL;
	if (!bytes) {
		ccp_error_set(err, CCP_FAILED, "out of memory");
	} else if (!png_image_write_to_memory(&png, bytes, &room, 0, colours ? indices : *image->pixel,
	                                      0, palette.colour)) {
		ccp_error_set(err, CCP_FAILED, "cannot make a PNG: %s", png.message);
		free(bytes);
		bytes = NULL;
	}
	free(indices);
	*size = room;
	return bytes;
}

/* A chunk of some numbers and then some bytes. */
static bool put_chunk(struct ccp_sink *sink, const char type[4], const uint32_t *numbers,
                      size_t count, const uint8_t *bytes, size_t size, struct ccp_error *err)
{
	uint8_t head[32];
	uint8_t checksum[4];
	const size_t length = 8 + 4 * count;
	png_save_uint_32(head, (png_uint_32)(4 * count + size));
	memcpy(head + 4, type, 4);
	for (size_t k = 0; k < count; k++)
		png_save_uint_32(head + 8 + 4 * k, numbers[k]);
	const uLong crc = crc32_z(0, head + 4, length - 4);
	png_save_uint_32(checksum, (png_uint_32)(size ? crc32_z(crc, bytes, size) : crc));
	return ccp_sink_write(sink, head, length, err) &&
	       (!size || ccp_sink_write(sink, bytes, size, err)) &&
	       ccp_sink_write(sink, checksum, sizeof checksum, err);
}

bool ccp_png_write(const struct ccp_image *image, int colours, struct ccp_sink *sink,
                   struct ccp_error *err)
{
	size_t size = 0;
	uint8_t *bytes = encode_png(image, colours, &size, err);
	const bool ok = bytes && ccp_sink_write(sink, bytes, HEAD_BYTES, err) &&
	                put_chunk(sink, "tEXt", NULL, 0, software, sizeof software - 1, err) &&
	                ccp_sink_write(sink, bytes + HEAD_BYTES, size - HEAD_BYTES, err);
	free(bytes);
	return ok;
}

bool ccp_png_is_ours(const char *path)
{
	enum { TEXT_AT = HEAD_BYTES + 8 };
	uint8_t start[TEXT_AT + sizeof software - 1];
	FILE *file = fopen(path, "re");
	if (!file)
		return false;
	const bool is_ours = fread(start, sizeof start, 1, file) == 1 &&
	                     memcmp(start + TEXT_AT, software, sizeof software - 1) == 0;
	fclose(file);
	return is_ours;
}

static bool put_frame_control(struct ccp_movie *movie, const struct ccp_image *image,
                              struct ccp_error *err)
{
	const uint8_t replace[2] = {0};
	const uint32_t delay = 100 << 16 | (uint32_t)lround(100 * movie->rate); /* a fraction */
	const uint32_t control[] = {
		movie->sequence++, (uint32_t)image->width, (uint32_t)image->height, 0, 0, delay};
	const uint32_t animation[] = {(uint32_t)movie->frames, 0};
	return (movie->written > 0 || put_chunk(movie->sink, "acTL", animation, 2, NULL, 0, err)) &&
	       put_chunk(movie->sink, "fcTL", control, 6, replace, sizeof replace, err);
}

/* libpng makes only stills, so each one's data is wrapped again as a frame. */
bool ccp_apng_add(struct ccp_movie *movie, const struct ccp_image *image, struct ccp_error *err)
{
	size_t size = 0;
	uint8_t *bytes = encode_png(image, 0, &size, err);
	const bool first = movie->written == 0;
	bool ok = bytes && (!first || ccp_sink_write(movie->sink, bytes, SIGNATURE_BYTES, err));
	bool announced = false;
	for (size_t at = SIGNATURE_BYTES; ok && at + CHUNK_BYTES < size;) {
		const uint8_t *chunk = bytes + at;
		const size_t length = png_get_uint_32(chunk);
		const bool data = memcmp(chunk + 4, "IDAT", 4) == 0;
		if (data && !announced)
			ok = announced = put_frame_control(movie, image, err);
		if (ok && first) {
			ok = ccp_sink_write(movie->sink, chunk, length + CHUNK_BYTES, err);
		} else if (ok && data) {
			const uint32_t sequence = movie->sequence++;
			ok = put_chunk(movie->sink, "fdAT", &sequence, 1, chunk + 8, length, err);
		}
		at += length + CHUNK_BYTES;
	}
	movie->written++;
	free(bytes);
	return ok;
}

static int put_gif_bytes(GifFileType *gif, const GifByteType *bytes, int size)
{
	const struct ccp_movie *movie = gif->UserData;
	const bool ok = movie->err->status == CCP_OK &&
	                ccp_sink_write(movie->sink, bytes, (size_t)size, movie->err);
	return ok ? size : 0;
}

static bool start_gif(struct ccp_movie *movie, const struct ccp_image *image)
{
	static const char name[] = "NETSCAPE2.0";
	static const uint8_t loop_for_ever[] = {1, 0, 0};
	int code = 0;
	GifFileType *gif = movie->gif = EGifOpen(movie, put_gif_bytes, &code);
	if (!gif)
		return false;
	EGifSetGifVersion(gif, true);
	return EGifPutScreenDesc(gif, image->width, image->height, 8, 0, NULL) &&
	       EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
	       EGifPutExtensionBlock(gif, sizeof name - 1, name) &&
	       EGifPutExtensionBlock(gif, sizeof loop_for_ever, loop_for_ever) &&
	       EGifPutExtensionTrailer(gif);
}

bool ccp_gif_add(struct ccp_movie *movie, const struct ccp_image *image, int colours,
                 struct ccp_error *err)
{
	/* Delays are whole hundredths of a second, rounded so that their errors do not add up. */
	const double shown = (double)movie->written++;
	const long delay = lround(100 * (shown + 1) / movie->rate) - lround(100 * shown / movie->rate);
	const uint8_t control[] = {DISPOSE_DO_NOT << 2, (uint8_t)delay, (uint8_t)(delay >> 8), 0};
	struct ccp_palette palette = {0};
	uint8_t *indices = ccp_palette_fit(&palette, image, colours ? colours : 256);
	const ColorMapObject map = {256, 8, false, (GifColorType *)palette.colour};
	movie->err = err;
	const bool ok = indices && (movie->gif || start_gif(movie, image)) &&
	                EGifPutExtension(movie->gif, GRAPHICS_EXT_FUNC_CODE, sizeof control, control) &&
	                EGifPutImageDesc(movie->gif, 0, 0, image->width, image->height, false, &map) &&
	                EGifPutLine(movie->gif, indices, image->width * image->height);
	free(indices);
	return ok || CCP_FAIL_MEMORY(err);
}

bool ccp_movie_end(struct ccp_movie *movie, struct ccp_error *err)
{
	int code = 0;
	movie->err = err;
	if (movie->gif)
		EGifCloseFile(movie->gif, &code);
	else if (movie->sequence > 0 && err->status == CCP_OK)
		put_chunk(movie->sink, "IEND", NULL, 0, NULL, 0, err);
	movie->gif = NULL;
	return err->status == CCP_OK;
}
