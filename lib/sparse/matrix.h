/* Making and multiplying sparse matrices of 3 × 3 blocks. Whatever makes one returns false if
 * memory runs out; free it in any case. */
#pragma once

#include "backend/system.h"

void ccp_matrix_free(struct ccp_matrix *m);

/* Fills a matrix a row at a time. */
struct ccp_builder {
	struct ccp_matrix *matrix;
	size_t row, count, column_capacity, block_capacity;
	uint32_t *place; /* one past where each column was last put */
	bool failed;
	mat3 spare; /* takes the writes after a failure */
};

struct ccp_builder ccp_builder_open(struct ccp_matrix *m, size_t rows, size_t columns);

/* The block of the current row in that column, which starts as zeros. It lasts until the next
 * call. */
mat3 *ccp_builder_at(struct ccp_builder *b, size_t column);
void ccp_builder_end_row(struct ccp_builder *b);
bool ccp_builder_close(struct ccp_builder *b);

/* In any order. Those in one place add up. */
struct ccp_entries {
	size_t count;
	uint32_t *row, *column;
	double *value;
};

/* Room for `count`, uninitialised. */
bool ccp_entries_open(struct ccp_entries *e, size_t count);
void ccp_entries_free(struct ccp_entries *e);

/* The first half of a counting sort by key / `group`. `next` has `groups` + 2 zeros, and next[g +
 * 1] becomes the first place of group g. Raising it for each item leaves the groups' bounds. */
void ccp_count_places(uint32_t *next, size_t groups, const uint32_t *keys, size_t count,
                      uint32_t group);

/* The entries in order of row / `group`, keeping theirs within each: `*start` gets the bounds of
 * each such group in the returned list. Free both. */
uint32_t *ccp_entries_sort(const struct ccp_entries *entries, size_t groups, uint32_t group,
                           uint32_t **start);

/* The sizes are in blocks. Each entry is a block of nine values, or a scalar. */
bool ccp_matrix_of_blocks(struct ccp_matrix *m, size_t rows, size_t columns,
                          const struct ccp_entries *blocks);
bool ccp_matrix_of_scalars(struct ccp_matrix *m, size_t rows, size_t columns,
                           const struct ccp_entries *scalars);

/* Keeps so many rows, and as many columns. */
void ccp_matrix_shrink(struct ccp_matrix *m, size_t size);

bool ccp_matrix_transpose(struct ccp_matrix *out, const struct ccp_matrix *m);
bool ccp_matrix_multiply(struct ccp_matrix *out, const struct ccp_matrix *a,
                         const struct ccp_matrix *b);

/* out = m x + y, where y may be NULL. */
void ccp_matrix_apply(const struct ccp_matrix *m, vec3 *out, const vec3 *x, const vec3 *y);
