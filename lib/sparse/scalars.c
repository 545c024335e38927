#include "sparse/scalars.h"

#include "sparse/matrix.h"

#include <stdlib.h>

bool ccp_scalars_open(struct ccp_scalars *m, size_t rows, size_t most_entries)
{
	*m = (struct ccp_scalars){0};
	if (most_entries > INT32_MAX)
		return false;
	*m = (struct ccp_scalars){rows, calloc(rows + 2, sizeof *m->start),
	                          ccp_alloc(most_entries + 1, sizeof *m->column),
	                          ccp_alloc(most_entries + 1, sizeof *m->value)};
	return m->start && m->column && m->value;
}

void ccp_scalars_free(struct ccp_scalars *m)
{
	free(m->start);
	free(m->column);
	free(m->value);
	*m = (struct ccp_scalars){0};
}

/* In the order of the blocks. */
static bool expand(struct ccp_scalars *out, const struct ccp_matrix *m)
{
	if (!ccp_scalars_open(out, 3 * m->rows, 9 * ccp_matrix_blocks(m)))
		return false;
	uint32_t count = 0;
	for (size_t row = 0; row < out->rows; out->start[++row] = count) {
		for (uint32_t k = m->start[row / 3]; k < m->start[row / 3 + 1]; k++) {
			for (uint32_t j = 0; j < 3; j++) {
				out->column[count] = 3 * m->column[k] + j;
				out->value[count] = vec_at(mat_row(m->block[k], (unsigned)(row % 3)), j);
				count += out->value[count] != 0;
			}
		}
	}
	return true;
}

bool ccp_scalars_of(struct ccp_scalars *out, const struct ccp_matrix *m)
{
	struct ccp_matrix blocks = {0};
	struct ccp_scalars transposed = {0};
	*out = transposed;
	const bool ok = ccp_matrix_transpose(&blocks, m) && expand(&transposed, &blocks) &&
	                ccp_scalars_transpose(out, &transposed, 3 * m->rows);
	ccp_matrix_free(&blocks);
	ccp_scalars_free(&transposed);
	return ok;
}

bool ccp_scalars_transpose(struct ccp_scalars *out, const struct ccp_scalars *m, size_t columns)
{
	if (!ccp_scalars_open(out, columns, m->start[m->rows]))
		return false;
	ccp_count_places(out->start, columns, m->column, m->start[m->rows], 1);
	for (uint32_t row = 0; row < m->rows; row++) {
		for (uint32_t k = m->start[row]; k < m->start[row + 1]; k++) {
			const uint32_t place = out->start[m->column[k] + 1]++;
			out->column[place] = row;
			out->value[place] = m->value[k];
		}
	}
	return true;
}

/* With no `out`, only counts the entries. `place` is one past where each column was last put. */
static size_t fill_product(struct ccp_scalars *out, const struct ccp_scalars *a,
                           const struct ccp_scalars *b, size_t *place)
{
	size_t count = 0;
	for (size_t row = 0; row < a->rows; row++) {
		const size_t first = count;
		for (uint32_t k = a->start[row]; k < a->start[row + 1]; k++) {
			for (uint32_t j = b->start[a->column[k]]; j < b->start[a->column[k] + 1]; j++) {
				size_t *own = &place[b->column[j]];
				const bool is_new = *own <= first;
				*own = is_new ? ++count : *own;
				if (!out)
					continue;
				out->column[*own - 1] = b->column[j];
				out->value[*own - 1] =
					(is_new ? 0 : out->value[*own - 1]) + a->value[k] * b->value[j];
			}
		}
		if (out)
			out->start[row + 1] = (uint32_t)count;
	}
	return count;
}

bool ccp_scalars_multiply(struct ccp_scalars *out, const struct ccp_scalars *a,
                          const struct ccp_scalars *b, size_t columns)
{
	*out = (struct ccp_scalars){0};
	size_t *places = calloc(2 * columns + 1, sizeof *places);
	const bool ok = places && ccp_scalars_open(out, a->rows, fill_product(NULL, a, b, places));
	if (ok)
		fill_product(out, a, b, places + columns);
	free(places);
	return ok;
}
