/* The edges of a mesh, with the triangles that meet at each. */
#pragma once

#include "solid/mesh.h"

struct ccp_edge {
	uint32_t low, high, triangle;
	bool rising; /* the triangle runs from `low` to `high` */
};

/* One for each triangle at an edge, side by side. Start from zeros, and use free() in any case. */
struct ccp_edges {
	struct ccp_edge *edge;
	size_t count, room;
};

/* Loose edges, which have one triangle, meet at T-junctions, and across cracks up to that wide.
 * False if memory is short. */
bool ccp_edges_list(struct ccp_edges *edges, const struct ccp_mesh *mesh, double crack);

/* How many triangles share the edge that is listed from `first` on. */
size_t ccp_edges_sharers(const struct ccp_edges *edges, size_t first);
