/* The space that an oriented mesh encloses, for questions about points. It is moved to the origin
 * and scaled to a diagonal of 1, so that every length here is a share of the mesh's size. */
#pragma once

#include "solid/mesh.h"

/* A length that is only noise: STL keeps seven digits. */
#define CCP_REGION_NOISE 2e-6

struct ccp_facet {
	vec3 corner[3];
	vec3 normal; /* outwards, of unit length */
};

/* Start from zeros, and free it in any case. */
struct ccp_region {
	struct ccp_facet *facet; /* the leaves of a tree: see ccp_tree_split */
	struct ccp_box *node;
	uint32_t facets;
	vec3 centre; /* in the mesh's own lengths, like the diagonal */
	double diagonal;
};

bool ccp_region_make(struct ccp_region *region, const struct ccp_mesh *mesh, struct ccp_error *err);
void ccp_region_free(struct ccp_region *region);

/* Either answer may come for a point on the surface. */
bool ccp_region_holds(const struct ccp_region *region, vec3 point);

/* Start from zeros, and use free() on the array. */
struct ccp_crossings {
	struct ccp_crossing {
		double distance;
		bool enters;
		const struct ccp_facet *facet;
	} * at;
	size_t count, room;
	bool failed; /* memory ran out */
};

/* Lists in order where a whole line passes through the surface. `along` is a unit vector. */
void ccp_region_cross(const struct ccp_region *region, vec3 from, vec3 along,
                      struct ccp_crossings *list);

/* The nearest point of the surface. */
vec3 ccp_region_nearest(const struct ccp_region *region, vec3 point);

struct ccp_spot {
	vec3 point;
	const struct ccp_facet *facet;
};

/* Spreads up to `most` spots evenly over the facets, or along their edges. Those inside another
 * shell are left out. Returns their count. */
size_t ccp_region_scatter(const struct ccp_region *region, const struct ccp_facet *facet,
                          size_t facets, bool on_edges, struct ccp_spot *spot, size_t most);

bool ccp_region_buries(const struct ccp_region *region, struct ccp_spot spot);

CCP_INLINE vec3 ccp_facet_middle(const struct ccp_facet *facet)
{
	return vec_scale(vec_add(vec_add(facet->corner[0], facet->corner[1]), facet->corner[2]),
	                 1.0 / 3);
}

CCP_INLINE vec3 ccp_facet_edge(const struct ccp_facet *facet, int from)
{
	return vec_sub(facet->corner[(from + 1) % 3], facet->corner[from]);
}
