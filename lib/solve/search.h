/* Projected line searches, which move a solver's `x` and `gradient` downhill. */
#pragma once

#include "solve/solver.h"

struct ccp_search {
	struct ccp_vector *trial, *step, *response;
	struct ccp_vector *direction, *direction_response;
	double last_step; /* the α that was taken */
};

struct ccp_search ccp_search_new(struct ccp_algebra *a);

/* Below this, pᵀNp counts as none. */
double ccp_least_curvature(struct ccp_algebra *a, struct ccp_vector *p);

/* The step that is best along p, whose product with N is np, if nothing is in the way. `fall` is
 * −gradient · p. */
double ccp_exact_step(struct ccp_algebra *a, double fall, struct ccp_vector *p,
                      struct ccp_vector *np);

/* Goes to the projection of x + α p, with α cut back until Armijo's condition holds. `np` is N p,
 * for a p that takes no account of round boundaries, or NULL. Returns the fall of the objective,
 * which is 0 if no step would do. */
double ccp_search_along(struct ccp_work *work, struct ccp_search *s, double alpha,
                        struct ccp_vector *p, struct ccp_vector *np);

/* The same from the exact step along the steepest direction in which x can move. It searches along
 * that direction, or if `whole` along the gradient itself. */
double ccp_search_downhill(struct ccp_work *work, struct ccp_search *s, bool whole);
