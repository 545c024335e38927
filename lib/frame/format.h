/* The stored form of a frame: header, directory, chunks. man/ccp-frame.5.md is the specification.
 */
#pragma once

#include "frame/frame.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "frames are little-endian and are copied to memory as they are"
#endif

#define CCP_MAGIC "\211CCP\r\n\032\n"

enum { CCP_FORMAT_VERSION = 1 };

/* Every version keeps the magic, the version and the last checksum where they are. */
struct ccp_header {
	char magic[8];
	uint32_t version, stage;
	uint64_t frame_bytes, directory_bytes;
	int64_t step;
	double time;
	uint64_t directory_checksum, checksum;
};

_Static_assert(sizeof(struct ccp_header) == 64, "the header is stored as it lies in memory");

enum ccp_codec {
	CCP_RAW,
	CCP_CONSTANT, /* one row stands for all */
	CCP_ZSTD,     /* of the byte-shuffled rows */
};

/* A run of one column's rows. It is stored as `stored_bytes` bytes and then their checksum. */
struct ccp_chunk {
	uint64_t rows, codec, stored_bytes;
	size_t value_size, cell_size;
	uint64_t index, offset; /* among the frame's chunks, and from the end of its directory */
	uint64_t skipped, kept; /* a reader of a share may want only some of the rows */
	char *cells;            /* the rows that are kept, in their column */
	char *packed;           /* the stored bytes of a CCP_ZSTD chunk; owned */
	bool holds_reals;
};

struct ccp_chunks {
	struct ccp_chunk *at;
	size_t count, capacity;
};

uint64_t ccp_checksum(const void *bytes, size_t size, uint64_t seed);

/* The seed ties a chunk to its frame and to its place there. */
static inline uint64_t ccp_chunk_seed(const struct ccp_header *header,
                                      const struct ccp_chunk *chunk)
{
	return header->checksum + chunk->index;
}

static inline const char *ccp_chunk_bytes(const struct ccp_chunk *chunk)
{
	return chunk->packed ? chunk->packed : chunk->cells;
}

uint64_t ccp_chunk_checksum(const struct ccp_header *header, const struct ccp_chunk *chunk);

void ccp_header_seal(struct ccp_header *header);

/* Refuses other files, damage and newer versions. `size` may fall short of a whole header. */
bool ccp_header_check(const struct ccp_header *header, size_t size, struct ccp_error *err);

/* Whether `size` bytes are a header as some version wrote it. */
bool ccp_header_is_sealed(const struct ccp_header *header, size_t size);

/* Whether `size` bytes are the start of a header and no more. */
bool ccp_header_is_torn(const struct ccp_header *header, size_t size);

/* Compresses raw chunks where that makes them smaller. False if memory runs out. */
bool ccp_chunks_pack(struct ccp_chunks *chunks, int level);

/* Fills the cells of constant chunks, and of those that are `packed`. */
bool ccp_chunks_unpack(struct ccp_chunks *chunks, struct ccp_error *err);

void ccp_chunks_free(struct ccp_chunks *chunks);
