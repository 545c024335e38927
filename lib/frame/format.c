#include "frame/format.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

/* Where the library has it, this picks XXH3's vector instructions at run time. */
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

uint64_t ccp_checksum(const void *bytes, size_t size, uint64_t seed)
{
	return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t ccp_chunk_checksum(const struct ccp_header *header, const struct ccp_chunk *chunk)
{
	return ccp_checksum(ccp_chunk_bytes(chunk), chunk->stored_bytes, ccp_chunk_seed(header, chunk));
}

static uint64_t header_checksum(const struct ccp_header *header)
{
	return ccp_checksum(header, offsetof(struct ccp_header, checksum), 0);
}

void ccp_header_seal(struct ccp_header *header)
{
	memcpy(header->magic, CCP_MAGIC, sizeof header->magic);
	header->version = CCP_FORMAT_VERSION;
	header->checksum = header_checksum(header);
}

static bool starts_with_magic(const struct ccp_header *header, size_t size)
{
	const size_t compared = size < sizeof header->magic ? size : sizeof header->magic;
	return memcmp(header->magic, CCP_MAGIC, compared) == 0;
}

bool ccp_header_is_sealed(const struct ccp_header *header, size_t size)
{
	return size >= sizeof *header && starts_with_magic(header, size) &&
	       header->checksum == header_checksum(header);
}

bool ccp_header_is_torn(const struct ccp_header *header, size_t size)
{
	return size < sizeof *header && starts_with_magic(header, size);
}

bool ccp_header_check(const struct ccp_header *header, size_t size, struct ccp_error *err)
{
	if (!starts_with_magic(header, size))
		return CCP_FAIL(err, "not a ccp frame (ccp-init makes one from a scene)");
	if (size < sizeof *header)
		return CCP_FAIL(err, "truncated: the input ends inside the header");
	const bool intact = ccp_header_is_sealed(header, size);
	if (header->version > CCP_FORMAT_VERSION)
		return CCP_FAIL(err, "%sformat version %u is newer than this build, which reads up to %d",
		                intact ? "" : "damaged, or else its ", header->version, CCP_FORMAT_VERSION);
	if (!intact)
		return CCP_FAIL(err, "damaged: the header fails its checksum");
	if (header->version == 0 || header->stage > CCP_SOLVED || header->step < 0 ||
	    !isfinite(header->time) || header->frame_bytes < sizeof *header ||
	    header->directory_bytes > header->frame_bytes - sizeof *header)
		return CCP_FAIL(err, "malformed: a value in the header is out of range");
	return true;
}

/* Byte k of every value goes to plane k: exponents and high bits then compress. */
static void transpose_bytes(char *restrict to, const char *restrict from, size_t rows,
                            size_t columns)
{
	if (rows > columns) {
		for (size_t c = 0; c < columns; c++)
			for (size_t r = 0; r < rows; r++)
				to[c * rows + r] = from[r * columns + c];
	} else {
		for (size_t r = 0; r < rows; r++)
			for (size_t c = 0; c < columns; c++)
				to[c * rows + r] = from[r * columns + c];
	}
}

static bool pack(struct ccp_chunk *chunk, int level)
{
	const size_t size = chunk->rows * chunk->cell_size;
	const size_t bound = ZSTD_compressBound(size);
	char *shuffled = malloc(size);
	char *packed = malloc(bound);
	bool ok = shuffled && packed;
	if (ok) {
		transpose_bytes(shuffled, chunk->cells, size / chunk->value_size, chunk->value_size);
		const size_t stored = ZSTD_compress(packed, bound, shuffled, size, level);
		ok = !ZSTD_isError(stored);
		if (ok && stored < size) {
			chunk->codec = CCP_ZSTD;
			chunk->stored_bytes = stored;
			chunk->packed = packed;
			packed = NULL;
		}
	}
	free(shuffled);
	free(packed);
	return ok;
}

bool ccp_chunks_pack(struct ccp_chunks *chunks, int level)
{
	enum { SMALLEST_WORTH_PACKING = 128 };
	size_t failures = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failures)
	for (size_t i = 0; i < chunks->count; i++)
		if (chunks->at[i].codec == CCP_RAW && chunks->at[i].stored_bytes >= SMALLEST_WORTH_PACKING)
			failures += !pack(&chunks->at[i], level);
	return failures == 0;
}

static void repeat_first_row(const struct ccp_chunk *chunk)
{
	const size_t size = chunk->kept * chunk->cell_size;
	for (size_t done = chunk->cell_size; done < size; done *= 2)
		memcpy(chunk->cells + done, chunk->cells, size - done < done ? size - done : done);
}

enum unpacking { UNPACKED, OUT_OF_MEMORY, UNREADABLE };

static enum unpacking unpack(const struct ccp_chunk *chunk)
{
	const size_t size = chunk->rows * chunk->cell_size;
	char *shuffled = malloc(size);
	if (!shuffled)
		return OUT_OF_MEMORY;
	const bool whole = ZSTD_decompress(shuffled, size, chunk->packed, chunk->stored_bytes) == size;
	if (whole)
		transpose_bytes(chunk->cells, shuffled, chunk->value_size, size / chunk->value_size);
	free(shuffled);
	return whole ? UNPACKED : UNREADABLE;
}

bool ccp_chunks_unpack(struct ccp_chunks *chunks, struct ccp_error *err)
{
	size_t compressed = 0;
	for (size_t i = 0; i < chunks->count; i++) {
		compressed += chunks->at[i].packed != NULL;
		if (chunks->at[i].codec == CCP_CONSTANT)
			repeat_first_row(&chunks->at[i]);
	}
	int worst = UNPACKED;
#pragma omp parallel for schedule(dynamic) reduction(max : worst) if (compressed > 1)
	for (size_t i = 0; i < chunks->count; i++) {
		const int result = chunks->at[i].packed ? (int)unpack(&chunks->at[i]) : UNPACKED;
		worst = result > worst ? result : worst;
	}
	if (worst == OUT_OF_MEMORY)
		return CCP_FAIL_MEMORY(err);
	return worst == UNPACKED || CCP_FAIL(err, "malformed: a chunk does not decompress to its size");
}

void ccp_chunks_free(struct ccp_chunks *chunks)
{
	for (size_t i = 0; i < chunks->count; i++)
		free(chunks->at[i].packed);
	free(chunks->at);
	*chunks = (struct ccp_chunks){0};
}
