/* A surface of triangles. */
#pragma once

#include "frame/shapes.h"

/* Start from zeros, and free it in any case. */
struct ccp_mesh {
	vec3 *vertex;
	struct ccp_triangle *triangle;
	size_t vertices, triangles;
};

void ccp_mesh_free(struct ccp_mesh *mesh);

CCP_INLINE vec3 ccp_mesh_corner(const struct ccp_mesh *mesh, size_t triangle, int corner)
{
	return mesh->vertex[mesh->triangle[triangle].vertex[corner]];
}

/* Around the triangles: an unused vertex does not count. */
struct ccp_box ccp_mesh_bounds(const struct ccp_mesh *mesh);

/* What ccp_mesh_repair did. */
struct ccp_repairs {
	size_t duplicates, slivers;
};

/* Welds vertices that are within `weld` times the mesh's diagonal, and removes duplicates and
 * slivers without opening a crack. It may leave no triangle. False if memory runs out. */
bool ccp_mesh_repair(struct ccp_mesh *mesh, double weld, struct ccp_repairs *repairs);
