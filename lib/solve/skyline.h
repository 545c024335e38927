/* The unknowns of a frame's mechanisms, in an order that keeps their factors narrow: see
 * backend/kernels/mechanism.h. It follows from the joints alone. */
#pragma once

#include "backend/kernels/mechanism.h"

struct ccp_skyline {
	struct ccp_mechanism *mechanism;
	struct ccp_unknown *unknown;
	size_t mechanisms, unknowns, entries;
	bool is_whole; /* no part of any joint's row is left to the sweeps */
	struct ccp_pool pool;
};

/* The joints' rows start at `first_row` of the problem. A mechanism that is too tangled to factor
 * in every step is left out. False if memory runs out; release the pool in any case. */
bool ccp_skyline_make(struct ccp_skyline *skyline, const struct ccp_frame *frame, size_t first_row);
