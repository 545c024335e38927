/* Bodies other than spheres: so far the solid cylinder, whose size is its radius and its length
 * along its own z. */
#pragma once

#include "frame/frame.h"
#include "physics/sphere.h"
#include "physics/wall.h"

CCP_INLINE double cylinder_volume(vec3 size)
{
	return CCP_PI * size.x * size.x * size.y;
}

CCP_INLINE double cylinder_bounding_radius(vec3 size)
{
	return sqrt(size.x * size.x + size.y * size.y / 4);
}

CCP_INLINE double cylinder_inner_radius(vec3 size)
{
	return real_min(size.x, size.y / 2);
}

/* The principal moments of inertia, over the mass. */
CCP_INLINE vec3 cylinder_inertia(vec3 size)
{
	const double across = (3 * size.x * size.x + size.y * size.y) / 12;
	return vec_of(across, across, size.x * size.x / 2);
}

/* With a sphere, in the cylinder's own axes. */
CCP_INLINE struct touch cylinder_touch(vec3 size, vec3 centre, double radius)
{
	const vec3 outward = radial_direction(centre);
	const vec3 endward = vec_of(0, 0, centre.z < 0 ? -1 : 1);
	const double beside = vec_dot(centre, outward) - size.x;
	const double beyond = fabs(centre.z) - size.y / 2;
	if (beside > 0 && beyond > 0)
		return touch_from(vec_of(0, 0, 0),
		                  vec_add_scaled(vec_scale(outward, beside), endward, beyond), radius,
		                  outward);
	const struct touch touch = {beside > beyond ? outward : endward,
	                            real_max(beside, beyond) - radius};
	return touch;
}

/* The angular velocity of a free cylinder after a time h. By Euler's equations it circles the
 * cylinder's axis, which keeps the energy exactly. */
CCP_INLINE vec3 cylinder_free_spin(vec3 size, quat orientation, vec3 spin, double h)
{
	const vec3 inertia = cylinder_inertia(size);
	const vec3 axis = quat_rotate(orientation, vec_of(0, 0, 1));
	const double angle = h * (inertia.z / inertia.x - 1) * vec_dot(spin, axis);
	const vec3 half = vec_scale(axis, sin(angle / 2));
	const quat turn = {cos(angle / 2), half.x, half.y, half.z};
	return quat_rotate(turn, spin);
}
