/* A solid, uniform sphere. */
#pragma once

#include "base/vec.h"

/* The moment of inertia over mass × radius². */
#define SPHERE_INERTIA 0.4

CCP_INLINE double sphere_volume(double radius)
{
	return 4.0 / 3 * CCP_PI * radius * radius * radius;
}

/* Both lever arms of a contact, as a multiple of the radii. They meet at one point between the
 * centres, so that angular momentum is kept whatever the gap. */
CCP_INLINE double sphere_pair_arm(double gap, double radii)
{
	return 1 + gap / radii;
}

/* How much room two spheres have during a step: b starts at `apart` from a and moves by `travel`
 * relative to it. Negative if they hit.
 *
 * A contact is a plane, which can stop a pair that would have passed by. The depth of that false
 * hit is added to the room, so a near miss is a contact only if the risk of a real hit is greater.
 */
CCP_INLINE double sphere_pair_room(vec3 apart, vec3 travel, double radii)
{
	/* Below this (travel / distance)², the path's curvature about a is under the least margin. */
	const double straight = 1e-3;
	const double square = vec_dot(apart, apart);
	const double speed_square = vec_dot(travel, travel);
	const double along = real_min(vec_dot(apart, travel), 0);
	if (square == 0)
		return -radii;
	const double plane_room = (square + along) / sqrt(square) - radii;
	if (speed_square <= straight * square)
		return plane_room;

	const double t = real_min(-along / speed_square, 1);
	const double room = vec_length(vec_add_scaled(apart, travel, t)) - radii;
	return room > 0 ? room + real_max(-plane_room, 0) : room;
}
