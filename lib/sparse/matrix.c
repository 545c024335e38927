#include "sparse/matrix.h"

#include "base/threads.h"
#include "frame/frame.h"

#include <stdlib.h>
#include <string.h>

void ccp_matrix_free(struct ccp_matrix *m)
{
	free(m->start);
	free(m->column);
	free(m->block);
	*m = (struct ccp_matrix){0};
}

static void reserve(struct ccp_builder *b, size_t count)
{
	struct ccp_matrix *m = b->matrix;
	b->failed = b->failed || count > CCP_MOST_ROWS ||
	            !ccp_reserve(&m->column, &b->column_capacity, count, sizeof *m->column) ||
	            !ccp_reserve(&m->block, &b->block_capacity, count, sizeof *m->block);
}

struct ccp_builder ccp_builder_open(struct ccp_matrix *m, size_t rows, size_t columns)
{
	*m = (struct ccp_matrix){rows, columns, calloc(rows + 1, sizeof *m->start)};
	struct ccp_builder b = {.matrix = m, .place = calloc(columns + 1, sizeof *b.place)};
	b.failed = !m->start || !b.place;
	reserve(&b, rows + 1);
	return b;
}

mat3 *ccp_builder_at(struct ccp_builder *b, size_t column)
{
	struct ccp_matrix *m = b->matrix;
	if (!b->failed && b->place[column] > m->start[b->row])
		return &m->block[b->place[column] - 1];
	if (b->count >= b->block_capacity || b->count >= b->column_capacity)
		reserve(b, b->count + 1);
	if (b->failed)
		return &b->spare;
	m->column[b->count] = (uint32_t)column;
	m->block[b->count] = mat_scalar(0);
	b->place[column] = (uint32_t)++b->count;
	return &m->block[b->count - 1];
}

void ccp_builder_end_row(struct ccp_builder *b)
{
	if (!b->failed)
		b->matrix->start[++b->row] = (uint32_t)b->count;
}

bool ccp_builder_close(struct ccp_builder *b)
{
	free(b->place);
	return !b->failed;
}

bool ccp_entries_open(struct ccp_entries *e, size_t count)
{
	*e = (struct ccp_entries){count, ccp_alloc(count, sizeof *e->row),
	                          ccp_alloc(count, sizeof *e->column),
	                          ccp_alloc(count, sizeof *e->value)};
	return e->row && e->column && e->value;
}

void ccp_entries_free(struct ccp_entries *e)
{
	free(e->row);
	free(e->column);
	free(e->value);
}

void ccp_count_places(uint32_t *next, size_t groups, const uint32_t *keys, size_t count,
                      uint32_t group)
{
	for (size_t k = 0; k < count; k++)
		next[keys[k] / group + 2]++;
	for (size_t g = 0; g < groups; g++)
		next[g + 2] += next[g + 1];
}

uint32_t *ccp_entries_sort(const struct ccp_entries *entries, size_t groups, uint32_t group,
                           uint32_t **start)
{
	uint32_t *next = *start = calloc(groups + 2, sizeof *next);
	uint32_t *order = next ? ccp_alloc(entries->count, sizeof *order) : NULL;
	if (!order)
		return NULL;
	ccp_count_places(next, groups, entries->row, entries->count, group);
	for (size_t k = 0; k < entries->count; k++)
		order[next[entries->row[k] / group + 1]++] = (uint32_t)k;
	return order;
}

static void add_entry(struct ccp_builder *b, const struct ccp_entries *e, size_t k, uint32_t group)
{
	double *values = (double *)ccp_builder_at(b, e->column[k] / group);
	if (group == 3)
		values[3 * (e->row[k] % 3) + e->column[k] % 3] += e->value[k];
	for (size_t i = 0; group == 1 && i < 9; i++)
		values[i] += e->value[9 * k + i];
}

static bool gather(struct ccp_matrix *m, size_t rows, size_t columns,
                   const struct ccp_entries *entries, uint32_t group)
{
	uint32_t *start = NULL;
	uint32_t *order = ccp_entries_sort(entries, rows, group, &start);
	struct ccp_builder b = ccp_builder_open(m, rows, columns);
	reserve(&b, entries->count / group / group);
	for (size_t row = 0; order && row < rows; row++) {
		for (size_t k = start[row]; k < start[row + 1]; k++)
			add_entry(&b, entries, order[k], group);
		ccp_builder_end_row(&b);
	}
	const bool ok = ccp_builder_close(&b) && order;
	free(order);
	free(start);
	return ok;
}

bool ccp_matrix_of_blocks(struct ccp_matrix *m, size_t rows, size_t columns,
                          const struct ccp_entries *blocks)
{
	return gather(m, rows, columns, blocks, 1);
}

bool ccp_matrix_of_scalars(struct ccp_matrix *m, size_t rows, size_t columns,
                           const struct ccp_entries *scalars)
{
	return gather(m, rows, columns, scalars, 3);
}

void ccp_matrix_shrink(struct ccp_matrix *m, size_t size)
{
	uint32_t kept = 0;
	for (uint32_t row = 0, k = 0; row < size; m->start[++row] = kept) {
		for (; k < m->start[row + 1]; k++) {
			m->column[kept] = m->column[k];
			m->block[kept] = m->block[k];
			kept += m->column[k] < size;
		}
	}
	m->rows = m->columns = size;
}

bool ccp_matrix_transpose(struct ccp_matrix *out, const struct ccp_matrix *m)
{
	const size_t count = ccp_matrix_blocks(m);
	uint32_t *next = calloc(m->columns + 2, sizeof *next);
	*out = (struct ccp_matrix){m->columns, m->rows, next, ccp_alloc(count, sizeof *m->column),
	                           ccp_alloc(count, sizeof *m->block)};
	if (!next || !out->column || !out->block)
		return false;
	ccp_count_places(next, m->columns, m->column, count, 1);
	for (uint32_t row = 0; row < m->rows; row++) {
		for (uint32_t k = m->start[row]; k < m->start[row + 1]; k++) {
			const uint32_t place = next[m->column[k] + 1]++;
			out->column[place] = row;
			out->block[place] = mat_transposed(m->block[k]);
		}
	}
	return true;
}

bool ccp_matrix_multiply(struct ccp_matrix *out, const struct ccp_matrix *a,
                         const struct ccp_matrix *b)
{
	struct ccp_builder builder = ccp_builder_open(out, a->rows, b->columns);
	for (size_t row = 0; row < a->rows && !builder.failed; row++) {
		for (uint32_t k = a->start[row]; k < a->start[row + 1]; k++) {
			for (uint32_t j = b->start[a->column[k]]; j < b->start[a->column[k] + 1]; j++) {
				mat3 *sum = ccp_builder_at(&builder, b->column[j]);
				*sum = mat_add(*sum, mat_multiply(a->block[k], b->block[j]));
			}
		}
		ccp_builder_end_row(&builder);
	}
	return ccp_builder_close(&builder);
}

void ccp_matrix_apply(const struct ccp_matrix *m, vec3 *out, const vec3 *x, const vec3 *y)
{
	CCP_PARALLEL_FOR(m->rows)
	for (size_t row = 0; row < m->rows; row++) {
		const vec3 product = ccp_row_product(m->start, m->column, m->block, row, x);
		out[row] = y ? vec_add(product, y[row]) : product;
	}
}
