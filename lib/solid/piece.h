/* What a convex cell holds of a region, and the hull around that. Cells never overlap. */
#pragma once

#include "solid/hull.h"
#include "solid/region.h"

/* Start from zeros, and free it in any case. */
struct ccp_piece {
	struct ccp_facet *facet; /* of the region's surface: a cut adds none */
	size_t facets;
	struct ccp_hull hull;
};

bool ccp_piece_whole(struct ccp_piece *piece, const struct ccp_region *region,
                     struct ccp_error *err);

/* What lies behind the plane. Fails if that has no volume. */
bool ccp_piece_cut(struct ccp_piece *part, const struct ccp_piece *piece,
                   const struct ccp_region *region, struct ccp_plane plane, struct ccp_error *err);

void ccp_piece_free(struct ccp_piece *piece);

/* The mean of the hull's vertices. */
vec3 ccp_piece_middle(const struct ccp_piece *piece);

/* How many times the step fits between a point in the hull and its surface. */
double ccp_piece_reach(const struct ccp_piece *piece, vec3 from, vec3 step);

/* Seeks the point of the hull that is farthest from the region, starting over the spots. Returns
 * its distance. */
double ccp_piece_hollow(const struct ccp_piece *piece, const struct ccp_region *region,
                        const struct ccp_spot *spot, size_t spots, vec3 *deepest);

CCP_INLINE double ccp_plane_height(struct ccp_plane plane, vec3 point)
{
	return vec_dot(plane.normal, point) - plane.offset;
}
