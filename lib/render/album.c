#include "render/album.h"

#include "render/sequence.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define AT(field) offsetof(struct ccp_album, field)

const struct ccp_option ccp_album_options[] = {
	{"output", 'o', CCP_OPTION_TEXT, AT(path), "FILE",
     "write FILE instead of standard output: a .png of the last frame, one of each if the name has "
     "%d or such as %04d, or an animated .gif or .apng"},
	{"animate", 0, CCP_OPTION_FLAG, AT(animate), NULL, "make the PNG an animated one"},
	{"fps", 0, CCP_OPTION_REAL, AT(rate), "RATE", "an animation's frames a second", "25",
     .min = 0.01, .max = 50},
	{"live", 0, CCP_OPTION_FLAG, AT(live), NULL,
     "draw frames as they come, with the camera and scale that suit the first"},
	{"palette", 0, CCP_OPTION_INTEGER, AT(colours), "N",
     "use only N colours, for a smaller file (default: all, or 256 in a GIF)", .min = 2,
     .max = 256},
	{0},
};

static bool find_kind(struct ccp_album *album, struct ccp_error *err)
{
	const char *path = album->path ? album->path : "-";
	const char *dot = strrchr(path, '.');
	const char *ending = dot && !strchr(dot, '/') ? dot : ".png";
	album->kind = album->animate ? CCP_APNG : CCP_STILL;
	if (strcasecmp(ending, ".gif") == 0)
		album->kind = CCP_GIF;
	else if (strcasecmp(ending, ".apng") == 0)
		album->kind = CCP_APNG;
	else if (strcasecmp(ending, ".png") != 0)
		return CCP_FAIL_USAGE(err, "-o: '%s' does not end in .png, .apng or .gif", path);
	if (!strchr(path, '%'))
		return true;
	if (!ccp_sequence_is_pattern(path))
		return CCP_FAIL_USAGE(err, "-o: '%s' may have just one %%, as in %%d or %%04d", path);
	if (album->kind != CCP_STILL)
		return CCP_FAIL_USAGE(err, "-o: an animation is one file, so '%s' takes no number", path);
	album->kind = CCP_NUMBERED;
	return true;
}

bool ccp_album_open(struct ccp_album *album, struct ccp_error *err)
{
	album->sink.fd = -1;
	album->movie = (struct ccp_movie){&album->sink, album->rate};
	if (!find_kind(album, err))
		return false;
	if (album->live && album->kind != CCP_NUMBERED && album->kind != CCP_GIF)
		return CCP_FAIL_USAGE(err, "--live needs numbered files or a GIF");
	if (album->colours && album->kind == CCP_APNG)
		return CCP_FAIL_USAGE(err, "--palette does not apply to an animated PNG");
	if (album->kind == CCP_NUMBERED) {
		album->old_end = ccp_sequence_end(album->path, 1);
		album->first_name = ccp_sequence_name(album->path, 0);
		if (!album->first_name)
			return CCP_FAIL_MEMORY(err);
	}
	return ccp_sink_open(&album->sink, album->first_name ? album->first_name : album->path, err) &&
	       (!album->sink.is_terminal ||
	        CCP_FAIL_USAGE(err, "will not write a picture to a terminal: use -o FILE.png"));
}

static bool add_numbered(struct ccp_album *album, const struct ccp_image *image,
                         struct ccp_error *err)
{
	/* The first stays open, which keeps other writers off the whole sequence. */
	if (album->pictures++ == 0)
		return ccp_png_write(image, (int)album->colours, &album->sink, err) &&
		       ccp_sink_commit(&album->sink, err) &&
		       ccp_sequence_clear(album->path, 1, album->old_end, false, err);
	struct ccp_sink sink;
	char *path = ccp_sequence_name(album->path, album->pictures - 1);
	if (!path)
		return CCP_FAIL_MEMORY(err);
	if (ccp_sink_open(&sink, path, err))
		ccp_png_write(image, (int)album->colours, &sink, err);
	const bool ok = ccp_sink_close(&sink, err);
	free(path);
	return ok;
}

bool ccp_album_add(struct ccp_album *album, const struct ccp_image *image, uint64_t total,
                   struct ccp_error *err)
{
	album->movie.frames = total;
	switch (album->kind) {
	case CCP_STILL:
		return ccp_png_write(image, (int)album->colours, &album->sink, err);
	case CCP_NUMBERED:
		return add_numbered(album, image, err);
	case CCP_APNG:
		return ccp_apng_add(&album->movie, image, err);
	default:
		return ccp_gif_add(&album->movie, image, (int)album->colours, err);
	}
}

bool ccp_album_close(struct ccp_album *album, struct ccp_error *err)
{
	ccp_movie_end(&album->movie, err);
	if (album->pictures && err->status == CCP_OK)
		album->has_strangers =
			ccp_sequence_clear(album->path, album->pictures, album->old_end, true, err) &&
			ccp_sequence_end(album->path, album->pictures) > album->pictures;
	const bool ok = ccp_sink_close(&album->sink, err);
	free(album->first_name);
	return ok;
}
