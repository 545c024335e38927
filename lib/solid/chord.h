/* Where a line passes through a convex part, in the part's own axes. The line goes through `from`,
 * along the unit vector `along`. Each function returns false if it misses. */
#pragma once

#include "frame/shapes.h"

/* The line is inside from `enter` to `leave`. For a surface the two are equal. */
struct ccp_hit {
	double enter, leave;
	vec3 normal; /* where it enters; of any length */
};

/* Of any kind of part but a hull. */
bool ccp_chord_of_primitive(enum ccp_part_kind kind, vec3 size, vec3 from, vec3 along,
                            struct ccp_hit *hit);
bool ccp_chord_of_hull(const struct ccp_plane *planes, size_t count, double scale, vec3 from,
                       vec3 along, struct ccp_hit *hit);
