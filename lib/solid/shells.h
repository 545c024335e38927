/* The closed surfaces that a mesh is made of. */
#pragma once

#include "solid/mesh.h"

/* Winds the triangles of each shell alike, and gives each triangle the first of its shell. Refuses
 * a mesh that is not closed, with the cause but no place. */
bool ccp_mesh_find_shells(struct ccp_mesh *mesh, uint32_t *shell, struct ccp_error *err);

/* What lets a surface with gaps count as closed. */
struct ccp_seal {
	double crack; /* the widest */
	/* Whether nothing can pass that part of an opening. */
	bool (*stops)(const void *context, const vec3 triangle[3]);
	const void *context;
};

/* For any mesh, however it is wound: numbers the closed surfaces from 1, by rising volume. Solids
 * that share edges or faces make one. Open sheets, fins and inner walls get 0. False if memory is
 * short. */
bool ccp_mesh_number_shells(const struct ccp_mesh *mesh, const struct ccp_seal *seal,
                            int32_t *shell);

/* The signed volume between a triangle and an apex. */
CCP_INLINE double ccp_cone(const vec3 corner[3], vec3 apex)
{
	return vec_dot(vec_sub(corner[0], apex),
	               vec_cross(vec_sub(corner[1], apex), vec_sub(corner[2], apex))) /
	       6;
}

CCP_INLINE double ccp_mesh_cone(const struct ccp_mesh *mesh, size_t t, vec3 apex)
{
	return ccp_cone((vec3[]){ccp_mesh_corner(mesh, t, 0), ccp_mesh_corner(mesh, t, 1),
	                         ccp_mesh_corner(mesh, t, 2)},
	                apex);
}

CCP_INLINE void ccp_triangle_flip(struct ccp_triangle *triangle)
{
	*triangle =
		(struct ccp_triangle){{triangle->vertex[0], triangle->vertex[2], triangle->vertex[1]}};
}
