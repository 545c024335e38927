#include "space/clearance.h"

#include "physics/inertia.h"
#include "space/place_shape.h"

bool ccp_clear_of_walls(const struct ccp_view *v, vec3 centre, double radius)
{
	for (size_t wall = 0; wall < v->walls.count; wall++) {
		const vec3 local = place_in_wall_axes(&v->walls, wall, centre);
		if (!place_clears_wall(v, wall, local, radius) ||
		    (v->walls.shape[wall] == CCP_SHAPED &&
		     place_shell_around(&v->shapes, v->walls.shape_row[wall], local, 0) > 0))
			return false;
	}
	return true;
}

bool ccp_clear_of_shape(const struct ccp_view *v, size_t body, vec3 apart, double radius)
{
	const double shrink = 1 / body_scale(v, body);
	const vec3 local = quat_rotate(quat_inverse(v->bodies.orientation[body]), apart);
	return place_shape_touch(&v->shapes, v->bodies.shape_row[body], vec_scale(local, shrink),
	                         radius * shrink, 0)
	           .gap >= 0;
}
