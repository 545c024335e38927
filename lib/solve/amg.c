/* The algebraic multigrid of Preclik et al., for bounds on single unknowns: a V-cycle with
 * projected Gauss-Seidel as its smoother, Galerkin matrices, and the fine bounds at the coarse
 * unknowns.
 *
 * The paper finds that coarse corrections work against it. Two safeguards make every cycle lower
 * the objective: unknowns at a bound take no part in a correction, and a line search scales it. */
#include "solve/solver.h"
#include "sparse/coarsen.h"
#include "sparse/pose.h"

#include <string.h>

enum { MOST_LEVELS = 12, COARSEST = 24, SMOOTHINGS = 2, COARSEST_SMOOTHINGS = 10 };

/* Minimise ½xᵀAx + bᵀx between the bounds. */
struct level {
	struct ccp_scalars a, interpolation;
	double *diagonal, *x, *b, *low, *high, *gradient, *step;
	uint32_t *coarse;
	uint8_t *kind;
	struct ccp_pool pool;
};

struct state {
	struct level levels[MOST_LEVELS];
	size_t count;
	double *bound;
};

static bool furnish(struct level *l)
{
	double **arrays[] = {&l->diagonal, &l->x, &l->b, &l->low, &l->high, &l->gradient, &l->step};
	for (size_t k = 0; k < CCP_COUNT(arrays); k++)
		*arrays[k] = ccp_pool_take_zeroed(&l->pool, l->a.rows, sizeof(double));
	l->coarse = ccp_pool_take(&l->pool, l->a.rows, sizeof *l->coarse);
	l->kind = ccp_pool_take(&l->pool, l->a.rows, sizeof *l->kind);
	if (l->pool.failed)
		return false;
	double greatest = 0;
	for (size_t i = 0; i < l->a.rows; i++) {
		for (uint32_t k = l->a.start[i]; k < l->a.start[i + 1]; k++)
			l->diagonal[i] += l->a.column[k] == i ? l->a.value[k] : 0;
		greatest = real_max(greatest, l->diagonal[i]);
	}
	/* An unknown may lie in the null space. Any positive diagonal leaves the solution as it is. */
	for (size_t i = 0; i < l->a.rows; i++)
		if (!(l->diagonal[i] > 1e-14 * greatest))
			l->diagonal[i] = greatest > 0 ? greatest : 1;
	return true;
}

/* Unknowns that never move, such as tangents without friction, are a kind of their own. */
static uint8_t kind_of(const struct ccp_system *system, size_t unknown)
{
	const size_t c = unknown / 3;
	const struct friction_set set = ccp_system_set(system, c);
	if (unknown % 3 == 0)
		return set.lower < set.upper ? 0 : 2;
	return (c < system->cones ? set.friction : set.bound) > 0 ? 1 : 2;
}

static bool make_finest(struct level *l, const struct ccp_system *system)
{
	struct ccp_matrix made;
	const struct ccp_matrix *n = ccp_system_matrix(system, &made);
	const bool ok = n && ccp_scalars_of(&l->a, n) && furnish(l);
	ccp_matrix_free(&made);
	for (size_t i = 0; ok && i < l->a.rows; i++)
		l->kind[i] = kind_of(system, i);
	return ok;
}

static bool make_coarser(struct level *fine, struct level *l, size_t count)
{
	struct ccp_scalars restriction = {0};
	struct ccp_scalars half = {0};
	const bool ok = ccp_scalars_transpose(&restriction, &fine->interpolation, count) &&
	                ccp_scalars_multiply(&half, &fine->a, &fine->interpolation, count) &&
	                ccp_scalars_multiply(&l->a, &restriction, &half, count) && furnish(l);
	ccp_scalars_free(&restriction);
	ccp_scalars_free(&half);
	for (size_t i = 0; ok && i < fine->a.rows; i++)
		if (fine->coarse[i] != CCP_FINE)
			l->kind[fine->coarse[i]] = fine->kind[i];
	return ok;
}

static bool has_discs(const struct ccp_algebra *a)
{
	const struct ccp_system *system = a->system;
	bool any = system->contacts > system->cones + a->problem->joint_rows;
	for (size_t k = 0; k < system->contacts - system->cones; k++)
		any |= system->limits[k].cap > 0 && is_bound(system->limits[k].cap);
	return any;
}

static void start(struct ccp_work *work)
{
	struct state *s = work->state;
	if (has_discs(work->algebra)) {
		ccp_error_set(work->err, CCP_USAGE,
		              "solver amg bounds only single unknowns, so it cannot take rolling friction");
		return;
	}
	s->bound = ccp_work_array(work, sizeof *s->bound);
	bool ok = make_finest(s->levels, work->algebra->system);
	for (s->count = 1; ok && s->count < MOST_LEVELS; s->count++) {
		struct level *l = &s->levels[s->count - 1];
		size_t count = 0;
		ok = ccp_coarsen(&l->a, l->diagonal, l->kind, l->coarse, &count, &l->interpolation);
		if (!ok || count == 0 || l->a.rows <= COARSEST)
			break;
		ok = make_coarser(l, l + 1, count);
	}
	work->pool.failed |= !ok;
}

static void smooth(const struct level *l, int sweeps)
{
	for (int sweep = 0; sweep < sweeps; sweep++)
		for (size_t i = 0; i < l->a.rows; i++)
			if (l->low[i] < l->high[i])
				l->x[i] = real_clamp(l->x[i] - (ccp_scalars_row(&l->a, i, l->x) + l->b[i]) /
				                                   l->diagonal[i],
				                     l->low[i], l->high[i]);
}

static bool is_free(const struct level *l, size_t i)
{
	return l->low[i] < l->x[i] && l->x[i] < l->high[i];
}

static void restrict_to(const struct level *l, const struct level *next)
{
	const struct ccp_scalars *p = &l->interpolation;
	memset(next->x, 0, next->a.rows * sizeof *next->x);
	memset(next->b, 0, next->a.rows * sizeof *next->b);
	for (size_t i = 0; i < l->a.rows; i++) {
		l->gradient[i] = is_free(l, i) ? ccp_scalars_row(&l->a, i, l->x) + l->b[i] : 0;
		for (uint32_t k = p->start[i]; k < p->start[i + 1]; k++)
			next->b[p->column[k]] += p->value[k] * l->gradient[i];
		if (l->coarse[i] != CCP_FINE) {
			next->low[l->coarse[i]] = l->low[i] - l->x[i];
			next->high[l->coarse[i]] = l->high[i] - l->x[i];
		}
	}
}

static void correct_from(const struct level *l, const struct level *next)
{
	for (size_t i = 0; i < l->a.rows; i++) {
		const double step = is_free(l, i) ? ccp_scalars_row(&l->interpolation, i, next->x) : 0;
		l->step[i] = real_clamp(step, l->low[i] - l->x[i], l->high[i] - l->x[i]);
	}
	double fall = 0;
	double curvature = 0;
	for (size_t i = 0; i < l->a.rows; i++) {
		fall -= l->step[i] * l->gradient[i];
		curvature += l->step[i] == 0 ? 0 : l->step[i] * ccp_scalars_row(&l->a, i, l->step);
	}
	const double share = fall <= 0 ? 0 : fall < curvature ? fall / curvature : 1;
	for (size_t i = 0; i < l->a.rows; i++)
		l->x[i] += share * l->step[i];
}

static void cycle(const struct level *l, size_t levels_left)
{
	smooth(l, levels_left > 1 ? SMOOTHINGS : COARSEST_SMOOTHINGS);
	if (levels_left == 1)
		return;
	restrict_to(l, l + 1);
	cycle(l + 1, levels_left - 1);
	correct_from(l, l + 1);
	smooth(l, SMOOTHINGS);
}

static void take_problem(struct ccp_work *work, struct state *s)
{
	const struct level *l = s->levels;
	if (work->algebra->sets.bound)
		ccp_take_bounds(work->algebra, s->bound);
	ccp_take(work->algebra, (vec3 *)l->x, work->x);
	ccp_take(work->algebra, (vec3 *)l->b, work->algebra->r);
	for (size_t i = 0; i < l->a.rows; i++) {
		const struct friction_set set = ccp_system_set(work->algebra->system, i / 3);
		const double bound = i / 3 < work->algebra->system->cones ? s->bound[i / 3] : set.bound;
		l->low[i] = i % 3 ? -bound : set.lower;
		l->high[i] = i % 3 ? bound : set.upper;
	}
}

static void iterate(struct ccp_work *work)
{
	struct state *s = work->state;
	struct ccp_algebra *a = work->algebra;
	if (work->fresh)
		take_problem(work, s);
	cycle(s->levels, s->count);
	/* Coarser levels count by their entries. */
	double entries = 0;
	for (const struct level *l = s->levels; l != s->levels + s->count; l++)
		entries += l->a.start[l->a.rows];
	const struct ccp_scalars *finest = &s->levels[0].a;
	a->products +=
		lround((2 * SMOOTHINGS + 2) * entries / real_max(finest->start[finest->rows], 1));
	ccp_put(a, work->x, (vec3 *)s->levels[0].x);
	if (work->coulomb)
		ccp_apply(a, work->gradient, work->x, a->r);
}

static void stop(struct ccp_work *work)
{
	struct state *s = work->state;
	for (struct level *l = s->levels; l != s->levels + MOST_LEVELS; l++) {
		ccp_scalars_free(&l->a);
		ccp_scalars_free(&l->interpolation);
		ccp_pool_release(&l->pool);
	}
}

const struct ccp_solver ccp_amg = {
	.summary = "algebraic multigrid (Preclik et al.)",
	.iterates = 1,
	.general = true,
	.host_only = true,
	.costly = true,
	.models = 1U << CCP_MODEL_FRICTIONLESS | 1U << CCP_MODEL_BOX | 1U << CCP_MODEL_PYRAMID,
	.refuses_relaxed = true,
	.outer = CCP_OUTER_TRESCA,
	.state_size = sizeof(struct state),
	.start = start,
	.iterate = iterate,
	.stop = stop,
};
