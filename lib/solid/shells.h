/* The closed surfaces that a mesh is made of. */
#pragma once

#include "solid/mesh.h"

/* Winds the triangles of each shell alike, and gives each triangle the first of its shell. Refuses
 * a mesh that is not closed, with the cause but no place. */
bool ccp_mesh_find_shells(struct ccp_mesh *mesh, uint32_t *shell, struct ccp_error *err);

CCP_INLINE void ccp_triangle_flip(struct ccp_triangle *triangle)
{
	*triangle =
		(struct ccp_triangle){{triangle->vertex[0], triangle->vertex[2], triangle->vertex[1]}};
}
