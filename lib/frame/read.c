#include "frame/read.h"

#include "base/memory.h"
#include "frame/check.h"
#include "frame/directory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST_DIRECTORY = 1 << 30 };

bool ccp_reader_open(struct ccp_reader *reader, const char *path, struct ccp_error *err)
{
	reader->frames = reader->frame_bytes = 0;
	reader->truncated = false;
	if (!ccp_source_open(&reader->source, path, err))
		return false;
	if (!isatty(reader->source.fd))
		return true;
	ccp_source_close(&reader->source);
	return CCP_FAIL_USAGE(err, "frames do not come from a terminal: use a pipe, or -i FILE");
}

static bool read_exactly(struct ccp_reader *reader, void *bytes, size_t size, struct ccp_error *err)
{
	if (ccp_source_read(&reader->source, bytes, size, err) == size)
		return true;
	reader->truncated = err->status == CCP_OK;
	return CCP_FAIL(err, "truncated: the input ends inside this frame, after %" PRIu64 " bytes",
	                reader->source.offset);
}

static bool read_header(struct ccp_reader *reader, struct ccp_header *header, struct ccp_error *err)
{
	const size_t got = ccp_source_read(&reader->source, header, sizeof *header, err);
	if (err->status != CCP_OK)
		return false;
	if (ccp_header_check(header, got, err))
		return true;
	reader->truncated = ccp_header_is_torn(header, got);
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
	                (ccp_checksum(bytes, size, 0) == header->directory_checksum ||
	                 CCP_FAIL(err, "damaged: the directory fails its checksum")) &&
	                ccp_directory_parse(header, bytes, frame, chunks, err);
	free(bytes);
	return ok;
}

static bool read_chunk(struct ccp_reader *reader, const struct ccp_header *header,
                       struct ccp_chunk *chunk, size_t index, struct ccp_error *err)
{
	if (chunk->codec == CCP_ZSTD) {
		chunk->packed = ccp_alloc(chunk->stored_bytes, 1);
		if (!chunk->packed)
			return CCP_FAIL_MEMORY(err);
	}
	uint64_t checksum = 0;
	if (!read_exactly(reader, chunk->packed ? chunk->packed : chunk->cells, chunk->stored_bytes,
	                  err) ||
	    !read_exactly(reader, &checksum, sizeof checksum, err))
		return false;
	return checksum == ccp_chunk_checksum(header, index, chunk) ||
	       CCP_FAIL(err, "damaged: the chunk that ends at byte %" PRIu64 " fails its checksum",
	                reader->source.offset);
}

static bool chunk_is_finite(const struct ccp_chunk *chunk)
{
	const size_t rows = chunk->codec == CCP_CONSTANT ? 1 : chunk->rows;
	return !chunk->holds_reals ||
	       ccp_surely_finite((const void *)chunk->cells, rows * chunk->cell_size / sizeof(double));
}

static bool read_chunks(struct ccp_reader *reader, const struct ccp_header *header,
                        struct ccp_chunks *chunks, bool *finite, struct ccp_error *err)
{
	for (size_t i = 0; i < chunks->count; i++) {
		if (!read_chunk(reader, header, &chunks->at[i], i, err))
			return false;
		*finite &= chunks->at[i].packed || chunk_is_finite(&chunks->at[i]);
	}
	if (!ccp_chunks_unpack(chunks, err))
		return false;
	for (size_t i = 0; i < chunks->count; i++)
		*finite &= !chunks->at[i].packed || chunk_is_finite(&chunks->at[i]);
	return true;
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
	return ok && ccp_frame_check(frame, err) && (finite || ccp_check_finite(frame, err));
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
