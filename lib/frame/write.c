#include "frame/write.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/check.h"
#include "frame/encode.h"
#include "frame/share.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A reader checks a chunk while it is still in cache. */
enum { CHUNK_BYTES = 256 << 10, HIGHEST_LEVEL = 19, FILE_LEVEL = 1 };

bool ccp_compression_parse(const char *text, int *level, struct ccp_error *err)
{
	int64_t number = 0;
	if (strcmp(text, "auto") == 0)
		*level = CCP_COMPRESS_AUTO;
	else if (strcmp(text, "none") == 0)
		*level = CCP_COMPRESS_NONE;
	else if (ccp_parse_integer(text, &number) && number >= 0 && number <= HIGHEST_LEVEL)
		*level = (int)number;
	else
		return CCP_FAIL_USAGE(err, "compression '%s' is not auto, none or a level from 1 to %d",
		                      text, HIGHEST_LEVEL);
	return true;
}

/* Such a name is a slip, and may be that of the scene or the table that feeds this pipeline. */
static bool names_another_format(const char *path)
{
	static const char *const endings[] = {
		".yaml",   ".yml",  ".csv",  ".tsv",       ".json", ".obj",    ".stl", ".xyz",
		".extxyz", ".dump", ".data", ".lammpstrj", ".gz",   ".vtkhdf", ".vtk", ".vtu",
		".hdf5",   ".h5",   ".mtx",  ".png",       ".apng", ".gif"};
	const char *ending = strrchr(path, '.');
	for (size_t i = 0; ending && i < CCP_COUNT(endings); i++)
		if (strcasecmp(ending, endings[i]) == 0)
			return true;
	return false;
}

bool ccp_writer_start(struct ccp_writer *writer, int level, struct ccp_error *err)
{
	const int automatic = writer->sink.is_file ? FILE_LEVEL : CCP_COMPRESS_NONE;
	writer->level = level == CCP_COMPRESS_AUTO ? automatic : level;
	writer->lend = false;
	if (writer->sink.is_terminal)
		return CCP_FAIL_USAGE(err, "frames are binary: redirect the output, or use -o FILE");
	if (writer->sink.target && names_another_format(writer->sink.target))
		return CCP_FAIL_USAGE(err,
		                      "%s has the ending of another format: frames go in a .ccp file, "
		                      "which ccp-export and ccp-render convert",
		                      writer->sink.name);
	return ccp_sink_expect_frames(&writer->sink, err);
}

static bool is_constant(const struct ccp_column *column, size_t rows)
{
	const size_t size = ccp_cell_size(column);
	return rows > 1 && memcmp(column->data, (char *)column->data + size, (rows - 1) * size) == 0;
}

static bool cut_column(struct ccp_chunks *chunks, const struct ccp_column *column, size_t rows,
                       uint64_t place)
{
	const size_t size = ccp_cell_size(column);
	const bool constant = is_constant(column, rows);
	const size_t most = constant ? rows : CHUNK_BYTES / size + 1;
	for (size_t row = 0; row < rows; row += most) {
		if (!ccp_reserve(&chunks->at, &chunks->capacity, chunks->count + 1, sizeof *chunks->at))
			return false;
		const size_t taken = rows - row < most ? rows - row : most;
		chunks->at[chunks->count++] = (struct ccp_chunk){
			.rows = taken,
			.codec = constant ? CCP_CONSTANT : CCP_RAW,
			.stored_bytes = constant ? size : taken * size,
			.value_size = ccp_type_size(column->type),
			.cell_size = size,
			.index = place,
			.kept = taken,
			.cells = (char *)column->data + row * size,
		};
	}
	return true;
}

static bool cut_table(struct ccp_chunks *chunks, const struct ccp_table *table, uint64_t place)
{
	for (size_t c = 0; c < table->count; c++)
		if (!table->columns[c].derived &&
		    !cut_column(chunks, &table->columns[c], table->rows, place++))
			return false;
	return true;
}

/* A state that no tool could read again must not take the place of one that they can. Frames within
 * a step are left to the next stage's reader. */
static bool check_state(const struct ccp_frame *frame, struct ccp_error *err)
{
	struct ccp_error cause = {0};
	return frame->stage != CCP_AT_START || ccp_check_finite(frame, &cause) ||
	       CCP_FAIL(err, "step %" PRId64 " has blown up: %s", frame->step, cause.message);
}

bool ccp_chunks_cut(struct ccp_chunks *chunks, const struct ccp_frame *frame, bool only_shared,
                    int level, struct ccp_error *err)
{
	if (!check_state(frame, err))
		return false;
	for (size_t t = 0; t < ccp_table_count(frame); t++) {
		const struct ccp_table *table = ccp_table_at(frame, t);
		if ((!only_shared || ccp_table_is_shared(frame, table)) &&
		    !cut_table(chunks, table, (uint64_t)t << 32))
			return CCP_FAIL_MEMORY(err);
	}
	return level == CCP_COMPRESS_NONE || ccp_chunks_pack(chunks, level) || CCP_FAIL_MEMORY(err);
}

struct directory {
	char *bytes;
	size_t size, capacity;
	bool failed;
};

static void put_bytes(struct directory *directory, const void *bytes, size_t size)
{
	directory->failed |=
		!ccp_reserve(&directory->bytes, &directory->capacity, directory->size + size, 1);
	if (directory->failed)
		return;
	memcpy(directory->bytes + directory->size, bytes, size);
	directory->size += size;
}

/* LEB128: seven bits a byte, lowest first; a set top bit means that more follow. */
static void put_number(struct directory *directory, uint64_t number)
{
	uint8_t bytes[10];
	size_t size = 0;
	for (; number >= 0x80; number >>= 7)
		bytes[size++] = (uint8_t)(number | 0x80);
	bytes[size++] = (uint8_t)number;
	put_bytes(directory, bytes, size);
}

static void put_name(struct directory *directory, const char *name)
{
	put_bytes(directory, name, strlen(name) + 1);
}

/* Lists a table whose chunks start at `*next`, and moves that past them. */
static void put_table(struct directory *directory, const struct ccp_table *table,
                      const struct ccp_chunk **next)
{
	put_name(directory, table->name);
	put_number(directory, table->rows);
	for (const struct ccp_column *c = table->columns; c != table->columns + table->count; c++) {
		if (c->derived)
			continue;
		put_name(directory, c->name);
		put_number(directory, c->type);
		put_number(directory, c->width);
		for (size_t row = 0; *next && row < table->rows; row += (*next)++->rows) {
			put_number(directory, (*next)->rows);
			put_number(directory, (*next)->codec);
			put_number(directory, (*next)->stored_bytes);
		}
	}
	put_name(directory, "");
}

static bool list_frame(struct directory *directory, const struct ccp_frame *frame,
                       const struct ccp_chunks *chunks)
{
	const struct ccp_chunk *next = chunks->at;
	for (size_t t = 0; t < ccp_table_count(frame); t++)
		if (ccp_table_at(frame, t)->count)
			put_table(directory, ccp_table_at(frame, t), &next);
	put_name(directory, "");
	return !directory->failed;
}

static struct ccp_header make_header(const struct ccp_frame *frame,
                                     const struct directory *directory, struct ccp_chunks *chunks)
{
	struct ccp_header header = {
		.stage = frame->stage,
		.frame_bytes = sizeof header + directory->size,
		.directory_bytes = directory->size,
		.step = frame->step,
		.time = frame->time,
		.directory_checksum = ccp_checksum(directory->bytes, directory->size, 0),
	};
	uint64_t offset = 0;
	for (size_t i = 0; i < chunks->count; i++) {
		chunks->at[i].index = i;
		chunks->at[i].offset = offset;
		offset += chunks->at[i].stored_bytes + sizeof(uint64_t);
	}
	header.frame_bytes += offset;
	ccp_header_seal(&header);
	return header;
}

bool ccp_write_front(struct ccp_sink *sink, const struct ccp_frame *frame,
                     struct ccp_chunks *chunks, struct ccp_header *header, struct ccp_error *err)
{
	struct directory directory = {0};
	bool ok = list_frame(&directory, frame, chunks) || CCP_FAIL_MEMORY(err);
	if (ok) {
		*header = make_header(frame, &directory, chunks);
		ok = ccp_sink_write(sink, header, sizeof *header, err) &&
		     ccp_sink_write(sink, directory.bytes, directory.size, err);
	}
	free(directory.bytes);
	return ok;
}

bool ccp_write_chunk(struct ccp_writer *writer, const struct ccp_header *header,
                     const struct ccp_chunk *chunk, struct ccp_error *err)
{
	struct ccp_sink *sink = &writer->sink;
	if (writer->lend && !chunk->packed
	        ? !ccp_sink_lend(sink, chunk->cells, chunk->stored_bytes, err)
	        : !ccp_sink_write(sink, ccp_chunk_bytes(chunk), chunk->stored_bytes, err))
		return false;
	/* Hashing after sending lets the reader copy the chunk meanwhile. */
	const uint64_t checksum = ccp_chunk_checksum(header, chunk);
	return ccp_sink_write(sink, &checksum, sizeof checksum, err);
}

bool ccp_write(struct ccp_writer *writer, const struct ccp_frame *frame, struct ccp_error *err)
{
	struct ccp_chunks chunks = {0};
	struct ccp_header header;
	bool ok = ccp_chunks_cut(&chunks, frame, false, writer->level, err) &&
	          ccp_write_front(&writer->sink, frame, &chunks, &header, err);
	for (size_t i = 0; ok && i < chunks.count; i++)
		ok = ccp_write_chunk(writer, &header, &chunks.at[i], err);
	ccp_chunks_free(&chunks);
	return ok && ccp_sink_commit(&writer->sink, err);
}
