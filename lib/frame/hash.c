#include "frame/hash.h"

#include "base/random.h"
#include "base/threads.h"
#include "frame/format.h"
#include "frame/share.h"

#include <string.h>

enum { SPAN = 512 };

static uint64_t hash_table(const struct ccp_table *table, uint64_t hash)
{
	hash = ccp_checksum(table->name, strlen(table->name), hash);
	for (const struct ccp_column *c = table->columns; c != table->columns + table->count; c++) {
		if (c->derived)
			continue;
		const uint64_t shape[] = {c->type, c->width, table->rows};
		hash = ccp_checksum(c->name, strlen(c->name), hash);
		hash = ccp_checksum(shape, sizeof shape, hash);
		hash = ccp_checksum(c->data, table->rows * ccp_cell_size(c), hash);
	}
	return hash;
}

static uint64_t hash_clock(const struct ccp_frame *frame)
{
	const int64_t place[] = {frame->stage, frame->step};
	return ccp_checksum(&frame->time, sizeof frame->time, ccp_checksum(place, sizeof place, 0));
}

uint64_t ccp_frame_hash(const struct ccp_frame *frame)
{
	uint64_t hash = hash_clock(frame);
	for (size_t t = 0; t < ccp_table_count(frame); t++)
		if (ccp_table_at(frame, t)->count)
			hash = hash_table(ccp_table_at(frame, t), hash);
	return hash;
}

CCP_INLINE void mix_words(uint64_t *hashes, size_t rows, const char *first, size_t stride,
                          size_t size)
{
	for (size_t row = 0; row < rows; row++) {
		uint64_t word = 0;
		memcpy(&word, first + row * stride, size);
		hashes[row] = ccp_mix(hashes[row] + word);
	}
}

/* A word of every row at a time, so that the multiplications overlap. */
static uint64_t hash_rows(const struct ccp_table *table, struct ccp_span span, uint64_t seed)
{
	uint64_t hashes[SPAN];
	const size_t rows = span.end - span.begin;
	for (size_t row = 0; row < rows; row++)
		hashes[row] = seed;
	for (const struct ccp_column *c = table->columns; c != table->columns + table->count; c++) {
		const size_t size = c->derived ? 0 : ccp_cell_size(c);
		const char *cells = (const char *)c->data + span.begin * size;
		size_t at = 0;
		for (; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t))
			mix_words(hashes, rows, cells + at, size, sizeof(uint64_t));
		for (; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t))
			mix_words(hashes, rows, cells + at, size, sizeof(uint32_t));
		for (; at < size; at++)
			mix_words(hashes, rows, cells + at, size, 1);
	}
	uint64_t sum = 0;
	for (size_t row = 0; row < rows; row++)
		sum += hashes[row];
	return sum;
}

static uint64_t hash_shared(const struct ccp_table *table, uint64_t seed)
{
	uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (table->rows > 4096)
	for (size_t i = 0; i < ccp_span_count(table->rows, SPAN); i++)
		sum += hash_rows(table, ccp_span_at(i, table->rows, SPAN), seed);
	return sum;
}

uint64_t ccp_frame_fingerprint(const struct ccp_frame *frame, bool the_rest)
{
	uint64_t sum = 0;
	uint64_t rest = hash_clock(frame);
	for (size_t t = 0; t < ccp_table_count(frame); t++) {
		const struct ccp_table *table = ccp_table_at(frame, t);
		if (ccp_table_is_shared(frame, table))
			sum += hash_shared(table, t + 1);
		else if (the_rest && t != CCP_MATRIX && table->count)
			rest = hash_table(table, rest);
	}
	return the_rest ? sum + rest : sum;
}
