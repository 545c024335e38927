#include "frame/read.h"

#include "base/claim.h"
#include "base/memory.h"
#include "frame/check.h"
#include "frame/directory.h"
#include "frame/excerpt.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_DIRECTORY = 1 << 30, EXCERPT_PIECE = 256 << 10 };

static bool holds_frames(const struct ccp_claim *output)
{
	char magic[sizeof CCP_MAGIC] = "";
	const int fd = ccp_claim_peek(output);
	if (fd < 0)
		return false;
	const bool holds = read(fd, magic, sizeof magic - 1) > 0 && strcmp(magic, CCP_MAGIC) == 0;
	close(fd);
	return holds;
}

static bool check_stream(const struct ccp_source *source, struct ccp_error *err)
{
	if (isatty(source->fd))
		return CCP_FAIL_USAGE(err, "frames do not come from a terminal: use a pipe, or -i FILE");
	for (const struct ccp_claim *output = ccp_claims(); output; output = output->next)
		if (ccp_source_is_stream(source) && !output->is_for_frames && holds_frames(output))
			return CCP_FAIL_USAGE(err,
			                      "%s holds frames, and may be what feeds this pipe: give the "
			                      "output another name",
			                      output->name);
	return true;
}

bool ccp_reader_open(struct ccp_reader *reader, const char *path, struct ccp_error *err)
{
	*reader = (struct ccp_reader){0};
	if (!ccp_source_open(&reader->source, path, err))
		return false;
	if (check_stream(&reader->source, err))
		return true;
	ccp_source_close(&reader->source);
	return false;
}

static bool fail_as_truncated(struct ccp_reader *reader, struct ccp_error *err)
{
	reader->truncated = err->status == CCP_OK;
	return CCP_FAIL(err, "truncated: the input ends inside this frame, after %" PRIu64 " bytes",
	                reader->source.offset);
}

static bool matches(struct ccp_reader *reader, uint64_t checksum, uint64_t stored)
{
	reader->damaged = checksum != stored;
	return !reader->damaged;
}

static bool read_exactly(struct ccp_reader *reader, void *bytes, size_t size, struct ccp_error *err)
{
	return ccp_source_read(&reader->source, bytes, size, err) == size ||
	       fail_as_truncated(reader, err);
}

static bool skip_to(struct ccp_reader *reader, uint64_t offset, struct ccp_error *err)
{
	return ccp_source_seek(&reader->source, offset, err) || fail_as_truncated(reader, err);
}

static bool read_header(struct ccp_reader *reader, struct ccp_header *header, struct ccp_error *err)
{
	const size_t got = ccp_source_read(&reader->source, header, sizeof *header, err);
	if (err->status != CCP_OK)
		return false;
	if (ccp_header_check(header, got, err))
		return true;
	reader->truncated = ccp_header_is_torn(header, got);
	reader->damaged = !reader->truncated && !ccp_header_is_sealed(header, got);
	return false;
}

static bool read_directory(struct ccp_reader *reader, const struct ccp_header *header,
                           struct ccp_frame *frame, struct ccp_chunks *chunks,
                           struct ccp_error *err)
{
	const size_t size = header->directory_bytes;
	if (size > LARGEST_DIRECTORY)
		return CCP_FAIL(err, "malformed: the directory is over 1 GiB");
	char *bytes = ccp_alloc(size, 1);
	const bool ok = (bytes || CCP_FAIL_MEMORY(err)) && read_exactly(reader, bytes, size, err) &&
	                (matches(reader, ccp_checksum(bytes, size, 0), header->directory_checksum) ||
	                 CCP_FAIL(err, "damaged: the directory fails its checksum")) &&
	                ccp_directory_parse(header, bytes, reader->share, frame, chunks, err);
	free(bytes);
	return ok;
}

/* A frame, and where its chunks start and end in the input. */
struct extent {
	const struct ccp_header *header;
	uint64_t start, end;
};

/* Writers that work side by side leave holes in a frame that they do not finish. So a bad chunk is
 * damage only if the frame has its full length. */
static bool verify(struct ccp_reader *reader, const struct extent *extent, uint64_t checksum,
                   struct ccp_error *err)
{
	uint64_t stored = 0;
	if (!read_exactly(reader, &stored, sizeof stored, err))
		return false;
	const uint64_t end = reader->source.offset;
	return matches(reader, checksum, stored) ||
	       (skip_to(reader, extent->end, err) &&
	        CCP_FAIL(err, "damaged: the chunk that ends at byte %" PRIu64 " fails its checksum",
	                 end));
}

static bool read_excerpt(struct ccp_reader *reader, const struct extent *extent,
                         const struct ccp_chunk *chunk, struct ccp_error *err)
{
	struct ccp_excerpt *excerpt = ccp_excerpt_open(extent->header, chunk);
	char *piece = malloc(EXCERPT_PIECE);
	bool ok = (excerpt && piece) || CCP_FAIL_MEMORY(err);
	for (uint64_t left = chunk->stored_bytes; ok && left > 0;) {
		const size_t size = left < EXCERPT_PIECE ? left : EXCERPT_PIECE;
		ok = read_exactly(reader, piece, size, err);
		if (ok)
			ccp_excerpt_feed(excerpt, piece, size);
		left -= size;
	}
	ok = ok && verify(reader, extent, ccp_excerpt_checksum(excerpt), err) &&
	     ccp_excerpt_check(excerpt, err);
	free(piece);
	ccp_excerpt_close(excerpt);
	return ok;
}

static bool read_chunk(struct ccp_reader *reader, const struct extent *extent,
                       struct ccp_chunk *chunk, struct ccp_error *err)
{
	if (!skip_to(reader, extent->start + chunk->offset, err))
		return false;
	if (chunk->kept < chunk->rows && chunk->codec != CCP_CONSTANT)
		return read_excerpt(reader, extent, chunk, err);
	if (chunk->codec == CCP_ZSTD) {
		chunk->packed = ccp_alloc(chunk->stored_bytes, 1);
		if (!chunk->packed)
			return CCP_FAIL_MEMORY(err);
	}
	return read_exactly(reader, chunk->packed ? chunk->packed : chunk->cells, chunk->stored_bytes,
	                    err) &&
	       verify(reader, extent, ccp_chunk_checksum(extent->header, chunk), err);
}

static bool chunk_is_finite(const struct ccp_chunk *chunk)
{
	const size_t rows = chunk->codec == CCP_CONSTANT ? 1 : chunk->kept;
	return !chunk->holds_reals ||
	       ccp_surely_finite((const void *)chunk->cells, rows * chunk->cell_size / sizeof(double));
}

static bool read_chunks(struct ccp_reader *reader, const struct ccp_header *header,
                        struct ccp_chunks *chunks, bool *finite, struct ccp_error *err)
{
	const uint64_t start = reader->source.offset;
	const uint64_t size = header->frame_bytes - header->directory_bytes - sizeof *header;
	const struct extent extent = {header, start,
	                              size < UINT64_MAX - start ? start + size : UINT64_MAX};
	for (size_t i = 0; i < chunks->count; i++) {
		if (!read_chunk(reader, &extent, &chunks->at[i], err))
			return false;
		*finite &= chunks->at[i].packed || chunk_is_finite(&chunks->at[i]);
	}
	if (!skip_to(reader, extent.end, err) || !ccp_chunks_unpack(chunks, err))
		return false;
	for (size_t i = 0; i < chunks->count; i++)
		*finite &= !chunks->at[i].packed || chunk_is_finite(&chunks->at[i]);
	return true;
}

static bool check_frame(const struct ccp_reader *reader, struct ccp_frame *frame,
                        struct ccp_error *err)
{
	if (reader->share.parts == 0)
		return ccp_frame_check(frame, err);
	ccp_table_reset(&frame->tables[CCP_MATRIX], 0);
	return ccp_frame_check_shard(frame, err);
}

static bool read_frame(struct ccp_reader *reader, struct ccp_frame *frame, struct ccp_error *err)
{
	struct ccp_header header = {0};
	if (!read_header(reader, &header, err))
		return false;
	frame->stage = (enum ccp_stage)header.stage;
	frame->step = header.step;
	frame->time = header.time;
	reader->frame_bytes = header.frame_bytes;

	struct ccp_chunks chunks = {0};
	bool finite = true;
	const bool ok = read_directory(reader, &header, frame, &chunks, err) &&
	                read_chunks(reader, &header, &chunks, &finite, err);
	ccp_chunks_free(&chunks);
	return ok && check_frame(reader, frame, err) && (finite || ccp_check_finite(frame, err));
}

bool ccp_read(struct ccp_reader *reader, struct ccp_frame *frame, struct ccp_error *err)
{
	if (!ccp_source_wait(&reader->source, err)) {
		if (reader->frames == 0)
			ccp_error_set(err, CCP_FAILED, "%s holds no frame", reader->source.name);
		return false;
	}
	ccp_frame_free(frame);
	if (!read_frame(reader, frame, err)) {
		ccp_frame_free(frame);
		ccp_error_prefix(err, "%s, frame %" PRIu64, reader->source.name, reader->frames + 1);
		return false;
	}
	reader->frames++;
	return true;
}

bool ccp_reader_skip_to_last(struct ccp_reader *reader, struct ccp_error *err)
{
	struct ccp_source *source = &reader->source;
	while (source->medium && source->medium->can_seek) {
		const uint64_t start = source->offset;
		struct ccp_header header = {0};
		struct ccp_error fault = {0};
		const size_t got = ccp_source_read(source, &header, sizeof header, err);
		if (err->status != CCP_OK)
			return false;
		if (!ccp_header_check(&header, got, &fault) ||
		    header.frame_bytes >= source->medium->size - start)
			return ccp_source_seek(source, start, err);
		ccp_source_seek(source, start + header.frame_bytes, err);
		reader->frames++;
	}
	return true;
}

bool ccp_read_last(const char *path, struct ccp_frame *frame, struct ccp_error *err)
{
	struct ccp_reader reader;
	if (!ccp_reader_open(&reader, path, err))
		return false;
	while (ccp_read(&reader, frame, err))
		continue;
	ccp_source_close(&reader.source);
	return err->status == CCP_OK;
}
