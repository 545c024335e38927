/* The conjugate projected gradient: Algorithm 2 of Preclik et al., after Renouf and Alart. A step
 * that raises the objective is cut back, and if that fails the conjugation starts again. */
#include "solve/search.h"

struct state {
	struct ccp_search search;
	struct ccp_vector *downhill, *p, *np;
	bool conjugates;
};

static void start(struct ccp_work *work)
{
	struct state *s = work->state;
	s->search = ccp_search_new(work->algebra);
	s->downhill = ccp_vector_new(work->algebra);
	s->p = ccp_vector_new(work->algebra);
	s->np = ccp_vector_new(work->algebra);
}

/* Brings the last direction into the tangent cone, and returns its share in the next. */
static double conjugation(struct ccp_work *work, struct state *s)
{
	struct ccp_algebra *a = work->algebra;
	ccp_tangent(a, s->p, work->x, 1, s->p);
	ccp_apply(a, s->np, s->p, NULL);
	const double curvature = ccp_dot(a, s->p, s->np);
	return curvature > 0 ? real_max(-ccp_dot(a, s->downhill, s->np) / curvature, 0) : 0;
}

static void iterate(struct ccp_work *work)
{
	struct state *s = work->state;
	struct ccp_algebra *a = work->algebra;
	ccp_tangent(a, s->downhill, work->x, -1, work->gradient);
	const double beta = s->conjugates && !work->fresh ? conjugation(work, s) : 0;
	ccp_combine(a, s->p, 1, s->downhill, beta, s->p);
	ccp_apply(a, s->np, s->p, NULL);
	const double alpha = ccp_exact_step(a, ccp_dot(a, s->downhill, s->p), s->p, s->np);
	s->conjugates = ccp_search_along(work, &s->search, alpha, s->p, s->np) > 0;
	work->stuck = !s->conjugates && beta == 0;
}

const struct ccp_solver ccp_cpg = {
	.summary = "conjugate projected gradients (Preclik et al.)",
	.iterates = 1,
	.general = true,
	.outer = CCP_OUTER_TRESCA,
	.state_size = sizeof(struct state),
	.start = start,
	.iterate = iterate,
};
