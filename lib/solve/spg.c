/* P-SPG-FB of Heyn et al.: the spectral projected gradient with a diagonal preconditioner,
 * alternating Barzilai-Borwein steps, a non-monotone line search, and a fallback to the best
 * iterate, which is the one that the driver sees. */
#include "solve/solver.h"

enum { MEMORY = 10, MOST_TRIES = 60, FALLBACK = 1 };

static const double SHORTEST = 1e-9, LONGEST = 1e9, ARMIJO = 1e-4, LEAST_CUT = 0.1, MOST_CUT = 0.9;

struct state {
	struct ccp_diagonal *p, *inverse_p;
	struct ccp_vector *d, *nd, *scratch;
	double alpha, least_error;
	double above[MEMORY]; /* the last objectives, less the present one */
	unsigned count;
};

/* Each contact's three diagonal entries are averaged, so a projection stays a projection. A range
 * and a disc are projected apart, and need no average. */
static void start(struct ccp_work *work)
{
	struct state *s = work->state;
	struct ccp_algebra *a = work->algebra;
	const struct ccp_system *system = a->system;
	s->p = ccp_diagonal_new(a);
	s->inverse_p = ccp_diagonal_new(a);
	s->d = ccp_vector_new(a);
	s->nd = ccp_vector_new(a);
	s->scratch = ccp_vector_new(a);
	s->alpha = 1;
	mat3 *blocks = ccp_work_array(work, sizeof *blocks);
	if (!blocks)
		return;
	for (size_t c = 0; c < system->contacts; c++) {
		const struct ccp_weight w = system->weight[c];
		const double mean = system->friction[c] > 0 ? (w.normal + 2 * w.tangent) / 3 : w.normal;
		blocks[c] =
			c < system->cones ? mat_scalar(mean) : mat_diagonal(w.normal, w.tangent, w.tangent);
	}
	ccp_put_diagonal(a, s->p, blocks);
	for (size_t c = 0; c < system->contacts; c++)
		blocks[c] = mat_diagonal(1 / blocks[c].x.x, 1 / blocks[c].y.y, 1 / blocks[c].z.z);
	ccp_put_diagonal(a, s->inverse_p, blocks);
}

/* Grippo, Lampariello and Lucidi's search. Along d the objective is a known parabola. */
static double search_line(struct state *s, double slope, double curvature)
{
	double allowed = 0;
	for (unsigned k = 0; k < MEMORY; k++)
		allowed = real_max(allowed, s->above[k]);
	double lambda = 1;
	for (int tries = 0; tries < MOST_TRIES; tries++) {
		if (lambda * (slope + lambda * curvature / 2) <= allowed + ARMIJO * lambda * slope)
			break;
		lambda = real_clamp(-slope / curvature, LEAST_CUT * lambda, MOST_CUT * lambda);
	}
	s->above[s->count % MEMORY] = 0;
	for (unsigned k = 0; k < MEMORY; k++)
		s->above[k] -= lambda * (slope + lambda * curvature / 2);
	return lambda;
}

/* The step and its change of gradient are both λ times d and N d, which cancels. */
static double spectral_step(struct ccp_algebra *a, struct state *s, double curvature)
{
	if (!(curvature > 0))
		return LONGEST;
	const bool odd = ++s->count % 2;
	struct ccp_vector *v = odd ? s->d : s->nd;
	ccp_multiply(a, s->scratch, odd ? s->p : s->inverse_p, v, NULL);
	const double square = ccp_dot(a, v, s->scratch);
	return real_clamp(odd ? square / curvature : curvature / square, SHORTEST, LONGEST);
}

static void keep_if_best(struct ccp_work *work, struct state *s)
{
	struct ccp_algebra *a = work->algebra;
	/* The paper's ε, as its step goes to 0. */
	ccp_tangent(a, s->scratch, work->x, -1, work->gradient);
	const double error = ccp_dot(a, s->scratch, s->scratch);
	if (error <= s->least_error) {
		s->least_error = error;
		ccp_copy(a, a->iterates[FALLBACK], work->x);
		work->now = work->before = FALLBACK;
	}
}

static void iterate(struct ccp_work *work)
{
	struct state *s = work->state;
	struct ccp_algebra *a = work->algebra;
	for (unsigned k = 0; work->fresh && k < MEMORY; k++)
		s->above[k] = 0;
	if (work->fresh)
		s->least_error = (double)INFINITY;

	ccp_multiply(a, s->d, s->inverse_p, work->gradient, NULL);
	ccp_project(a, s->scratch, work->x, -s->alpha, s->d);
	ccp_combine(a, s->d, 1, s->scratch, -1, work->x);
	const double slope = ccp_slope(a, work->x, work->gradient, s->d);
	ccp_apply(a, s->nd, s->d, NULL);
	const double curvature = ccp_dot(a, s->d, s->nd);
	if (slope < 0) {
		const double lambda = search_line(s, slope, curvature);
		ccp_combine(a, work->x, 1 - lambda, work->x, lambda, s->scratch);
		ccp_accumulate(a, work->gradient, lambda, s->nd);
	}
	work->stuck = !(slope < 0) && s->alpha == 1;
	s->alpha = slope < 0 ? spectral_step(a, s, curvature) : 1;
	keep_if_best(work, s);
}

const struct ccp_solver ccp_spg = {
	.summary = "preconditioned spectral projected gradients with fallback (Heyn et al.)",
	.iterates = 2,
	.general = true,
	.outer = CCP_OUTER_SHIFT,
	.state_size = sizeof(struct state),
	.start = start,
	.iterate = iterate,
};
