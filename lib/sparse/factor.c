#include "sparse/factor.h"

#include "frame/format.h"
#include "sparse/pose.h"

#include <stdlib.h>
#include <string.h>

#define NOWHERE UINT32_MAX

static const double MODEST_ENTRIES = 5e7, MODEST_MULTIPLICATIONS = 5e9;

/* The blocks of one row of the matrix, before A and B, and what to add to their columns. */
struct row {
	const uint32_t *column;
	const mat3 *block;
	size_t count, offset;
};

static struct row row_of(const struct ccp_system *s, size_t block)
{
	const bool is_node = block >= s->contacts;
	const struct ccp_matrix *m = s->n.start ? &s->n : is_node ? &s->g_transposed : &s->g;
	const size_t i = is_node ? block - s->contacts : block;
	return (struct row){m->column + m->start[i], m->block + m->start[i],
	                    m->start[i + 1] - m->start[i], m == &s->g ? s->contacts : 0};
}

static bool find_order(struct ccp_factor *f)
{
	struct ccp_pool pool = {0};
	const struct ccp_scalars pattern = {
		f->blocks, ccp_pool_take_zeroed(&pool, f->blocks + 1, sizeof(uint32_t)),
		ccp_pool_take(&pool, ccp_system_blocks(f->system), sizeof(uint32_t))};
	for (size_t i = 0; !pool.failed && i < f->blocks; i++) {
		const struct row row = row_of(f->system, i);
		pattern.start[i + 1] = pattern.start[i] + (uint32_t)row.count;
		for (size_t k = 0; k < row.count; k++)
			pattern.column[pattern.start[i] + k] = row.column[k] + (uint32_t)row.offset;
	}
	const bool ok = !pool.failed && f->direct->order(&pattern, f->order, &f->effort);
	f->effort.entries *= 9;
	f->effort.multiplications *= 27;
	ccp_pool_release(&pool);
	return ok;
}

bool ccp_factor_open(struct ccp_factor *f, const struct ccp_system *system, struct ccp_error *err)
{
	const size_t blocks = system->contacts + (system->n.start ? 0 : system->g.columns);
	*f = (struct ccp_factor){.system = system, .direct = ccp_direct_load(err), .blocks = blocks};
	if (!f->direct)
		return false;
	if (9 * (ccp_system_blocks(system) + blocks) > INT32_MAX)
		return CCP_FAIL(err, "%zu contacts are too many to factor", system->contacts);
	f->order = ccp_pool_take(&f->pool, blocks, sizeof *f->order);
	return (f->order && find_order(f)) || CCP_FAIL_MEMORY(err);
}

void ccp_factor_close(struct ccp_factor *f)
{
	if (f->factors)
		f->direct->release(f->factors);
	ccp_pool_release(&f->pool);
	*f = (struct ccp_factor){0};
}

bool ccp_factor_open_if_modest(struct ccp_factor *f, const struct ccp_system *system)
{
	struct ccp_error ignored = {0};
	*f = (struct ccp_factor){0};
	return system->contacts <= CCP_MOST_MODEST_CONTACTS && ccp_factor_open(f, system, &ignored) &&
	       f->effort.entries <= MODEST_ENTRIES &&
	       f->effort.multiplications <= MODEST_MULTIPLICATIONS;
}

static bool make_room(struct ccp_factor *f)
{
	const struct ccp_system *s = f->system;
	const size_t entries = 9 * (ccp_system_blocks(s) + f->blocks);
	f->place = ccp_pool_take(&f->pool, 3 * f->blocks, sizeof *f->place);
	f->scale = ccp_pool_take(&f->pool, f->blocks, sizeof *f->scale);
	f->row_scale = ccp_pool_take(&f->pool, 3 * f->blocks, sizeof *f->row_scale);
	f->packed = ccp_pool_take(&f->pool, 3 * f->blocks, sizeof *f->packed);
	f->left = ccp_pool_take(&f->pool, s->contacts, sizeof *f->left);
	f->matrix.start = ccp_pool_take_zeroed(&f->pool, 3 * f->blocks + 1, sizeof(uint32_t));
	f->matrix.column = ccp_pool_take(&f->pool, entries, sizeof(uint32_t));
	f->matrix.value = ccp_pool_take(&f->pool, entries, sizeof(double));
	for (size_t i = 0; !f->pool.failed && i < f->blocks; i++)
		f->scale[i] = i < s->contacts ? 1 / sqrt(s->weight[i].normal) : 1;
	return !f->pool.failed;
}

static bool stands_alone(const struct ccp_factor *f, size_t block, unsigned k)
{
	if (block >= f->system->contacts)
		return false;
	const vec3 own = mat_row(f->b[block], k);
	return vec_is_zero(mat_row(f->a[block], k)) && vec_at(own, (k + 1) % 3) == 0 &&
	       vec_at(own, (k + 2) % 3) == 0;
}

static void place_unknowns(struct ccp_factor *f)
{
	uint32_t count = 0;
	for (size_t i = 0; i < f->blocks; i++)
		for (unsigned k = 0; k < 3; k++)
			f->place[3 * f->order[i] + k] = stands_alone(f, f->order[i], k) ? NOWHERE : count++;
	f->matrix.rows = count;
}

static void put_entries(struct ccp_factor *f, uint32_t *end, size_t block, vec3 values)
{
	for (unsigned k = 0; k < 3; k++) {
		f->matrix.column[*end] = f->place[3 * block + k];
		f->matrix.value[*end] = vec_at(values, k) * f->scale[block];
		*end += f->place[3 * block + k] != NOWHERE && vec_at(values, k) != 0;
	}
}

/* A node's equation is node − Gᵀx = 0. Each row is scaled to a greatest entry of 1. */
static void put_row(struct ccp_factor *f, size_t block, unsigned k)
{
	const bool is_node = block >= f->system->contacts;
	const vec3 mix = is_node ? vec_scale(vec_axis(k), -1) : mat_row(f->a[block], k);
	const struct row row = row_of(f->system, block);
	const uint32_t at = f->place[3 * block + k];
	uint32_t end = f->matrix.start[at];
	vec3 own = is_node ? vec_axis(k) : mat_row(f->b[block], k);
	for (size_t j = 0; j < row.count; j++) {
		const vec3 values = mat_apply_transposed(row.block[j], mix);
		if (row.column[j] + row.offset == block)
			own = vec_add(own, values);
		else
			put_entries(f, &end, row.column[j] + row.offset, values);
	}
	put_entries(f, &end, block, own);
	f->matrix.start[at + 1] = end;

	double greatest = 0;
	for (uint32_t j = f->matrix.start[at]; j < end; j++)
		greatest = real_max(greatest, fabs(f->matrix.value[j]));
	f->row_scale[at] = 1 / greatest;
	for (uint32_t j = f->matrix.start[at]; j < end; j++)
		f->matrix.value[j] *= f->row_scale[at];
}

static uint64_t pattern_of(const struct ccp_scalars *m)
{
	return ccp_checksum(m->column, m->start[m->rows] * sizeof *m->column,
	                    ccp_checksum(m->start, (m->rows + 1) * sizeof *m->start, 0));
}

bool ccp_factor_make(struct ccp_factor *f, const mat3 *a, const mat3 *b)
{
	if (f->pool.failed || (!f->place && !make_room(f)))
		return false;
	f->a = a;
	f->b = b;
	place_unknowns(f);
	for (size_t i = 0; i < f->blocks; i++)
		for (unsigned k = 0; k < 3; k++)
			if (f->place[3 * f->order[i] + k] != NOWHERE)
				put_row(f, f->order[i], k);
	const uint64_t pattern = pattern_of(&f->matrix);
	if (f->factors && pattern == f->pattern && f->direct->refactor(f->factors, &f->matrix))
		return true;
	f->direct->release(f->factors);
	f->pattern = pattern;
	f->factors = f->matrix.rows ? f->direct->factor(&f->matrix, true) : NULL;
	return f->factors || !f->matrix.rows;
}

/* Returns whether any is not 0. */
static bool solve_lone_unknowns(const struct ccp_factor *f, vec3 *x, const vec3 *b)
{
	bool any = false;
	for (size_t c = 0; c < f->system->contacts; c++) {
		double values[3];
		for (unsigned k = 0; k < 3; k++) {
			const double pivot = vec_at(mat_row(f->b[c], k), k);
			values[k] = f->place[3 * c + k] == NOWHERE && pivot != 0 ? vec_at(b[c], k) / pivot : 0;
		}
		x[c] = vec_of(values[0], values[1], values[2]);
		any |= !vec_is_zero(x[c]);
	}
	return any;
}

static void add_solution(struct ccp_factor *f, vec3 *x, const vec3 *b)
{
	const size_t contacts = f->system->contacts;
	memset(f->packed, 0, f->matrix.rows * sizeof *f->packed);
	for (size_t i = 0; i < 3 * contacts; i++)
		if (f->place[i] != NOWHERE)
			f->packed[f->place[i]] = ((const double *)b)[i] * f->row_scale[f->place[i]];
	f->direct->solve(f->factors, f->packed, 1);
	for (size_t i = 0; i < 3 * contacts; i++)
		if (f->place[i] != NOWHERE)
			((double *)x)[i] += f->packed[f->place[i]] * f->scale[i / 3];
}

void ccp_factor_solve(struct ccp_factor *f, vec3 *x, const vec3 *b, int rounds)
{
	const bool started = solve_lone_unknowns(f, x, b);
	for (int round = 0; f->factors && round < rounds; round++) {
		if (started || round > 0) {
			ccp_system_apply(f->system, f->left, x, NULL);
			for (size_t c = 0; c < f->system->contacts; c++)
				f->left[c] = vec_sub(
					b[c], vec_add(mat_apply(f->a[c], f->left[c]), mat_apply(f->b[c], x[c])));
		}
		add_solution(f, x, started || round > 0 ? f->left : b);
	}
}
