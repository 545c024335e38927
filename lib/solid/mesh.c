#include "solid/mesh.h"

#include <stdlib.h>

void ccp_mesh_free(struct ccp_mesh *mesh)
{
	free(mesh->vertex);
	free(mesh->triangle);
	*mesh = (struct ccp_mesh){0};
}

struct ccp_box ccp_mesh_bounds(const struct ccp_mesh *mesh)
{
	struct ccp_box box = {0};
	if (mesh->triangles)
		box.low = box.high = ccp_mesh_corner(mesh, 0, 0);
	for (size_t t = 0; t < mesh->triangles; t++)
		for (int i = 0; i < 3; i++) {
			box.low = vec_min(box.low, ccp_mesh_corner(mesh, t, i));
			box.high = vec_max(box.high, ccp_mesh_corner(mesh, t, i));
		}
	return box;
}
