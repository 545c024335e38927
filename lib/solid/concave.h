/* Two ways to make a moving body of a closed mesh. Both refuse one that encloses no volume, with
 * the cause but no place. Start from zeros, and free the result in any case. */
#pragma once

#include "solid/hull.h"
#include "solid/mesh.h"

/* Winds every triangle anticlockwise as seen from outside. Refuses a mesh that is not closed. */
bool ccp_mesh_orient(struct ccp_mesh *mesh, size_t *shell_count, struct ccp_error *err);

struct ccp_pieces {
	struct ccp_hull *hull;
	size_t count;
	double error;        /* the deepest hollow that a hull covers, over the mesh's diagonal */
	bool fills_features; /* though they were to be kept */
	double narrowing;    /* the greatest share of a hole's width that is then filled */
};

struct ccp_aim {
	double error;
	bool keeps_features; /* the holes and grooves of solid/features.h */
	size_t most;
	size_t most_for_error; /* any further pieces are for features alone */
};

/* Tasora's convex decomposition of an oriented mesh. */
bool ccp_mesh_decompose(struct ccp_pieces *pieces, const struct ccp_mesh *mesh, struct ccp_aim aim,
                        struct ccp_error *err);
void ccp_pieces_free(struct ccp_pieces *pieces);

/* Use free() on both arrays. */
struct ccp_padding {
	vec3 *centre;
	double *radius;
	size_t count;
	double error; /* the farthest that the two surfaces are apart, over the mesh's diagonal */
};

/* Negrut's padding of an oriented mesh with spheres. It stops at that error, or at `most`. */
bool ccp_mesh_pad(struct ccp_padding *padding, const struct ccp_mesh *mesh, double error,
                  size_t most, struct ccp_error *err);
