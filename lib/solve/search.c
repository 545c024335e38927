#include "solve/search.h"

static const double ARMIJO = 0.01;

/* In units of mass. N is singular, so a direction may have no curvature at all. */
static const double LONGEST_STEP = 1e9;

enum { MOST_TRIES = 40 };

struct ccp_search ccp_search_new(struct ccp_algebra *a)
{
	struct ccp_search s = {0};
	s.trial = ccp_vector_new(a);
	s.step = ccp_vector_new(a);
	s.response = ccp_vector_new(a);
	s.direction = ccp_vector_new(a);
	s.direction_response = ccp_vector_new(a);
	return s;
}

double ccp_least_curvature(struct ccp_algebra *a, struct ccp_vector *p)
{
	return ccp_dot(a, p, p) / (LONGEST_STEP * a->problem->mass_unit);
}

double ccp_exact_step(struct ccp_algebra *a, double fall, struct ccp_vector *p,
                      struct ccp_vector *np)
{
	const double curvature = real_max(ccp_dot(a, p, np), ccp_least_curvature(a, p));
	return curvature > 0 ? fall / curvature : 0;
}

/* A step that the projection has left as it was needs no product. */
static void find_response(struct ccp_algebra *a, struct ccp_search *s, double alpha,
                          struct ccp_vector *p, struct ccp_vector *np)
{
	if (np)
		ccp_combine(a, s->response, 1, s->step, -alpha, p);
	if (np && ccp_dot(a, s->response, s->response) <= 1e-18 * ccp_dot(a, s->step, s->step))
		ccp_scale(a, s->response, alpha, np);
	else
		ccp_apply(a, s->response, s->step, NULL);
}

double ccp_search_along(struct ccp_work *work, struct ccp_search *s, double alpha,
                        struct ccp_vector *p, struct ccp_vector *np)
{
	struct ccp_algebra *a = work->algebra;
	s->last_step = 0;
	for (int tries = 0; tries < MOST_TRIES && alpha > 0; tries++) {
		ccp_advance(a, s->trial, work->x, alpha, p, work->gradient, np ? alpha : 0);
		ccp_combine(a, s->step, 1, s->trial, -1, work->x);
		const double slope = ccp_slope(a, work->x, work->gradient, s->step);
		if (!(slope < 0)) {
			alpha /= 4;
			continue;
		}
		find_response(a, s, alpha, p, np);
		const double curvature = ccp_dot(a, s->step, s->response);
		const double fall = -slope - curvature / 2;
		if (fall >= ARMIJO * -slope) {
			ccp_copy(a, work->x, s->trial);
			ccp_accumulate(a, work->gradient, 1, s->response);
			s->last_step = alpha;
			return fall;
		}
		alpha *= real_clamp(-slope / curvature, 0.1, 0.5);
	}
	return 0;
}

double ccp_search_downhill(struct ccp_work *work, struct ccp_search *s, bool whole)
{
	struct ccp_algebra *a = work->algebra;
	ccp_tangent(a, s->direction, work->x, -1, work->gradient);
	ccp_apply(a, s->direction_response, s->direction, NULL);
	const double alpha = ccp_exact_step(a, ccp_dot(a, s->direction, s->direction), s->direction,
	                                    s->direction_response);
	if (whole)
		ccp_scale(a, s->direction, -1, work->gradient);
	return ccp_search_along(work, s, alpha, s->direction, whole ? NULL : s->direction_response);
}
