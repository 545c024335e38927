/* A method for convex problems reaches a coupled law through a fixed point. The convex problem is
 * frozen at the iterate, by De Saxcé's shift of r or by Tresca's bounds, and frozen again once most
 * of the error that is left comes from that. */
#pragma once

#include "solve/solver.h"

struct ccp_fixed_point {
	struct ccp_vector *velocity;
	double share; /* of the way to the new problem */
	double last;  /* the law's own correction at the last freezing */
	int64_t age;  /* iterations since then */
};

/* Sets `x` and `gradient`, for a solver that has an `outer`. */
void ccp_fixed_point_start(struct ccp_fixed_point *outer, struct ccp_work *work);

/* After each iteration. Sets `fresh` if the problem has changed. */
void ccp_fixed_point_step(struct ccp_fixed_point *outer, struct ccp_work *work);
