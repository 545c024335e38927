/* Convex hulls, from Qhull. */
#pragma once

#include "frame/shapes.h"

/* As in struct ccp_shapes, with slices that count from this hull's own first corner. Coplanar
 * triangles are one face. Start from zeros, and free it in any case. */
struct ccp_hull {
	vec3 *vertex;
	struct ccp_plane *plane;
	struct ccp_slice *corners;
	uint32_t *corner;
	size_t vertices, faces, corner_count;
};

/* Points that span no volume are refused, with the cause but no place. */
bool ccp_hull_make(struct ccp_hull *hull, const vec3 *points, size_t count, struct ccp_error *err);
void ccp_hull_free(struct ccp_hull *hull);
