/* The closed surfaces that a mesh is made of. */
#pragma once

#include "solid/mesh.h"

/* Winds the triangles of each shell alike, and gives each triangle the first of its shell. Refuses
 * a mesh that is not closed, with the cause but no place. */
bool ccp_mesh_find_shells(struct ccp_mesh *mesh, uint32_t *shell, struct ccp_error *err);

/* For any mesh, however it is wound: numbers the closed surfaces from 1, by rising volume. Solids
 * that share edges or faces make one. Open sheets, fins and inner walls get 0. False if memory is
 * short. */
bool ccp_mesh_number_shells(const struct ccp_mesh *mesh, int32_t *shell);

/* The signed volume between a triangle and an apex. */
CCP_INLINE double ccp_mesh_cone(const struct ccp_mesh *mesh, size_t t, vec3 apex)
{
	return vec_dot(vec_sub(ccp_mesh_corner(mesh, t, 0), apex),
	               vec_cross(vec_sub(ccp_mesh_corner(mesh, t, 1), apex),
	                         vec_sub(ccp_mesh_corner(mesh, t, 2), apex))) /
	       6;
}

CCP_INLINE void ccp_triangle_flip(struct ccp_triangle *triangle)
{
	*triangle =
		(struct ccp_triangle){{triangle->vertex[0], triangle->vertex[2], triangle->vertex[1]}};
}
