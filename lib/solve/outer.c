#include "solve/outer.h"

/* Of squared corrections: the convex problem's, over the law's own. */
static const double SOLVED_ENOUGH = 0.25;

/* A freezing that brings no gain shortens the next, and asks more of the solve before it,
 * since the plain fixed point may cycle. */
static const double SHORTER = 0.7, LONGER = 1.2, SHORTEST = 0.2;

enum { CHECK_EVERY = 4 };

static void freeze(struct ccp_fixed_point *outer, struct ccp_work *work)
{
	struct ccp_algebra *a = work->algebra;
	if (work->solver->outer == CCP_OUTER_TRESCA) {
		ccp_bounds_toward(a, work->x, outer->share);
		ccp_project(a, work->x, work->x, 0, work->x);
		ccp_apply(a, work->gradient, work->x, a->r);
	} else {
		ccp_shift_toward(a, outer->velocity, outer->share);
		ccp_combine(a, work->gradient, 1, a->r, -1, a->true_r);
		ccp_accumulate(a, work->gradient, 1, outer->velocity);
	}
	outer->age = 0;
	work->fresh = true;
}

void ccp_fixed_point_start(struct ccp_fixed_point *outer, struct ccp_work *work)
{
	struct ccp_algebra *a = work->algebra;
	if (work->solver->outer == CCP_OUTER_NONE)
		return;
	work->x = a->iterates[0];
	work->gradient = ccp_vector_new(a);
	*outer = (struct ccp_fixed_point){ccp_vector_new(a), 1, (double)INFINITY};
	ccp_apply(a, work->coulomb ? outer->velocity : work->gradient, work->x, a->r);
	if (work->coulomb)
		freeze(outer, work);
}

void ccp_fixed_point_step(struct ccp_fixed_point *outer, struct ccp_work *work)
{
	struct ccp_algebra *a = work->algebra;
	if (work->solver->outer == CCP_OUTER_NONE || !work->coulomb ||
	    (++outer->age % CHECK_EVERY && !work->stuck && !work->solver->costly))
		return;
	ccp_combine(a, outer->velocity, 1, a->true_r, -1, a->r);
	ccp_accumulate(a, outer->velocity, 1, work->gradient);
	const double own = ccp_correction(a, work->x, outer->velocity, true);
	if (!(ccp_correction(a, work->x, work->gradient, false) <
	      SOLVED_ENOUGH * outer->share * outer->share * own))
		return;
	outer->share = real_clamp(outer->share * (own < outer->last ? LONGER : SHORTER), SHORTEST, 1);
	outer->last = own;
	work->stuck = false;
	freeze(outer, work);
}
