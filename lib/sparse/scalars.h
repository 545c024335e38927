/* Sparse matrices of plain numbers. Whatever makes one returns false if memory runs out; free it in
 * any case. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Row by row, each place at most once. */
struct ccp_scalars {
	size_t rows;
	uint32_t *start, *column;
	double *value;
};

struct ccp_matrix;

bool ccp_scalars_open(struct ccp_scalars *m, size_t rows, size_t most_entries);
void ccp_scalars_free(struct ccp_scalars *m);

/* The entries that are not 0, by rising column. */
bool ccp_scalars_of(struct ccp_scalars *out, const struct ccp_matrix *m);

bool ccp_scalars_transpose(struct ccp_scalars *out, const struct ccp_scalars *m, size_t columns);

/* `columns` are those of b. */
bool ccp_scalars_multiply(struct ccp_scalars *out, const struct ccp_scalars *a,
                          const struct ccp_scalars *b, size_t columns);

static inline double ccp_scalars_row(const struct ccp_scalars *m, size_t row, const double *x)
{
	double sum = 0;
	for (uint32_t k = m->start[row]; k < m->start[row + 1]; k++)
		sum += m->value[k] * x[m->column[k]];
	return sum;
}
