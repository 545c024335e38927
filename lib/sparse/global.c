#include "sparse/global.h"

#include "sparse/direct.h"
#include "sparse/pose.h"

#include <stdlib.h>
#include <string.h>

struct mass {
	size_t freedoms;
	const struct ccp_direct *direct;
	void *factors;
	struct ccp_scalars matrix;
};

static bool factor_mass(struct mass *m, const struct ccp_frame *frame, struct ccp_error *err)
{
	*m = (struct mass){ccp_rows(frame, CCP_GLOBAL_F), ccp_direct_load(err)};
	const size_t blocks = (m->freedoms + 2) / 3;
	const struct ccp_entries entries = ccp_entries_of(frame, CCP_M_ROW);
	struct ccp_matrix summed = {0};
	const bool made = ccp_matrix_of_scalars(&summed, blocks, blocks, &entries) &&
	                  ccp_scalars_of(&m->matrix, &summed);
	ccp_matrix_free(&summed);
	if (!m->direct || !made)
		return CCP_FAIL_MEMORY(err);
	m->matrix.rows = m->freedoms;
	m->factors = m->direct->factor(&m->matrix, false);
	return m->factors || CCP_FAIL(err, "the mass matrix M is singular");
}

static void free_mass(struct mass *m)
{
	if (m->factors)
		m->direct->release(m->factors);
	ccp_scalars_free(&m->matrix);
}

/* M⁻¹(f + H impulses), where the impulses may be NULL. */
static double *velocities(const struct mass *m, const struct ccp_frame *frame,
                          const double *impulses, struct ccp_error *err)
{
	const struct ccp_entries h = ccp_entries_of(frame, CCP_H_ROW);
	double *v = ccp_alloc(m->freedoms, sizeof *v);
	if (!v) {
		ccp_error_set(err, CCP_FAILED, "out of memory");
		return NULL;
	}
	memcpy(v, ccp_get(frame, CCP_F_VALUE), m->freedoms * sizeof *v);
	for (size_t k = 0; impulses && k < h.count; k++)
		v[h.row[k]] += h.value[k] * impulses[h.column[k]];
	m->direct->solve(m->factors, v, 1);
	return v;
}

double *ccp_global_velocities(const struct ccp_frame *frame, struct ccp_error *err)
{
	struct mass m;
	double *v = factor_mass(&m, frame, err)
	                ? velocities(&m, frame, ccp_get(frame, CCP_PROBLEM_IMPULSE), err)
	                : NULL;
	free_mass(&m);
	return v;
}

static uint32_t part_of(uint32_t *parent, uint32_t freedom)
{
	while (parent[freedom] != freedom)
		freedom = parent[freedom] = parent[parent[freedom]];
	return freedom;
}

/* Freedoms that M does not couple are in different parts, each named by one of its own. */
static void find_parts(const struct ccp_scalars *m, uint32_t *part)
{
	for (uint32_t i = 0; i < m->rows; i++)
		part[i] = i;
	for (uint32_t i = 0; i < m->rows; i++) {
		for (uint32_t k = m->start[i]; k < m->start[i + 1]; k++) {
			const uint32_t own = part_of(part, i);
			part[own] = part_of(part, m->column[k]);
		}
	}
	for (uint32_t i = 0; i < m->rows; i++)
		part[i] = part_of(part, i);
}

/* The parts are independent, so one solve serves a column of H in each: in round k, its kth. */
struct rounds {
	struct ccp_scalars columns; /* Hᵀ */
	uint32_t *part, *column_of; /* of each entry of Hᵀ, the second */
	uint32_t *round, *order, *start;
	uint32_t *column_in, *round_in; /* of each part, plus 1 */
	size_t count;
	double *x;
	struct ccp_pool pool;
};

static bool plan_rounds(struct rounds *r, const struct mass *m)
{
	const size_t entries = r->columns.start[r->columns.rows];
	r->part = ccp_pool_take(&r->pool, m->freedoms, sizeof *r->part);
	r->column_of = ccp_pool_take(&r->pool, entries, sizeof *r->column_of);
	r->round = ccp_pool_take(&r->pool, entries, sizeof *r->round);
	r->column_in = ccp_pool_take_zeroed(&r->pool, m->freedoms, sizeof *r->column_in);
	r->round_in = ccp_pool_take_zeroed(&r->pool, m->freedoms, sizeof *r->round_in);
	r->x = ccp_pool_take(&r->pool, m->freedoms, sizeof *r->x);
	if (r->pool.failed)
		return false;
	find_parts(&m->matrix, r->part);
	for (uint32_t column = 0; column < r->columns.rows; column++) {
		for (uint32_t k = r->columns.start[column]; k < r->columns.start[column + 1]; k++) {
			const uint32_t part = r->part[r->columns.column[k]];
			r->round_in[part] += r->column_in[part] != column + 1;
			r->column_in[part] = column + 1;
			r->column_of[k] = column;
			r->round[k] = r->round_in[part] - 1;
			r->count = r->round_in[part] > r->count ? r->round_in[part] : r->count;
		}
	}
	r->order = ccp_entries_sort(&(struct ccp_entries){entries, r->round}, r->count, 1, &r->start);
	return r->order != NULL;
}

/* Fills M⁻¹H. */
static bool solve_rounds(const struct rounds *r, const struct mass *m, struct ccp_entries *out)
{
	size_t most = 0;
	for (size_t i = 0; i < m->freedoms; i++)
		most += r->round_in[r->part[i]];
	if (most > CCP_MOST_ROWS || !ccp_entries_open(out, most))
		return false;
	out->count = 0;
	for (size_t round = 0; round < r->count; round++) {
		memset(r->x, 0, m->freedoms * sizeof *r->x);
		for (const uint32_t *k = r->order + r->start[round]; k != r->order + r->start[round + 1];
		     k++) {
			r->x[r->columns.column[*k]] = r->columns.value[*k];
			r->column_in[r->part[r->columns.column[*k]]] = r->column_of[*k];
		}
		m->direct->solve(m->factors, r->x, 1);
		for (uint32_t i = 0; i < m->freedoms; i++) {
			if (round < r->round_in[r->part[i]] && r->x[i] != 0) {
				out->row[out->count] = i;
				out->column[out->count] = r->column_in[r->part[i]];
				out->value[out->count++] = r->x[i];
			}
		}
	}
	return true;
}

static bool make_n(struct ccp_matrix *n, const struct mass *m, const struct ccp_frame *frame)
{
	const size_t contacts = ccp_rows(frame, CCP_PROBLEM);
	const size_t blocks = (m->freedoms + 2) / 3;
	const struct ccp_entries h = ccp_entries_of(frame, CCP_H_ROW);
	const struct ccp_entries swapped = {h.count, h.column, h.row, h.value};
	struct ccp_matrix left = {0};
	struct ccp_matrix right = {0};
	struct ccp_entries solved = {0};
	struct rounds r = {0};
	const bool ok = ccp_matrix_of_scalars(&left, contacts, blocks, &swapped) &&
	                ccp_scalars_of(&r.columns, &left) && plan_rounds(&r, m) &&
	                solve_rounds(&r, m, &solved) &&
	                ccp_matrix_of_scalars(&right, blocks, contacts, &solved) &&
	                ccp_matrix_multiply(n, &left, &right);
	ccp_matrix_free(&left);
	ccp_matrix_free(&right);
	ccp_entries_free(&solved);
	ccp_scalars_free(&r.columns);
	ccp_pool_release(&r.pool);
	free(r.order);
	free(r.start);
	return ok;
}

bool ccp_global_reduce(struct ccp_frame *frame, struct ccp_error *err)
{
	struct mass m;
	struct ccp_matrix n = {0};
	double *free_velocity = factor_mass(&m, frame, err) ? velocities(&m, frame, NULL, err) : NULL;
	const bool ok = free_velocity && (make_n(&n, &m, frame) || CCP_FAIL_MEMORY(err)) &&
	                ccp_matrix_store(frame, &n, err);
	if (ok) {
		const struct ccp_entries h = ccp_entries_of(frame, CCP_H_ROW);
		double *r = ccp_get(frame, CCP_PROBLEM_R);
		memcpy(r, ccp_get(frame, CCP_PROBLEM_W), n.rows * sizeof(vec3));
		for (size_t k = 0; k < h.count; k++)
			r[h.column[k]] += h.value[k] * free_velocity[h.row[k]];
	}
	free(free_velocity);
	ccp_matrix_free(&n);
	free_mass(&m);
	return ok;
}
