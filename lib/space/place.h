/* Places spheres at random, without overlap, in time and memory linear in their number.
 * A body of another shape is placed as the sphere around it. */
#pragma once

#include "frame/frame.h"

struct ccp_fill {
	vec3 min, max; /* whole spheres stay inside */
	double radius;
	size_t wanted;
	size_t first;  /* the row of its first body */
	bool at_fault; /* set on the fill that an error is about */
};

/* The rows that a fill needs: what it wants, unless that could never fit. */
size_t ccp_fill_rows(const struct ccp_fill *fill);

/* The frame's shapes must have their trees. Sets the positions of the fills, which come in the
 * order of their rows, clear of the walls and of every other body. The result depends on the
 * frame's seed, and scales with the scene. */
bool ccp_place(struct ccp_frame *frame, struct ccp_fill *const *fills, size_t count,
               struct ccp_error *err);
