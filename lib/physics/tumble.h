/* A body with unequal moments, turning freely through a step.
 *
 * The implicit midpoint rule on Euler's equations keeps the energy. It turns the angular momentum
 * within the body by a Cayley rotation, so turning the body by the opposite one keeps the angular
 * momentum in the world too. Both hold to rounding. */
#pragma once

#include "physics/inertia.h"

/* In the principal axes. Returns how the body turns, in its own axes. */
CCP_INLINE quat tumble_once(vec3 moments, vec3 *spin, double h)
{
	enum { MOST_ROUNDS = 40 };
	/* Cayley's angle is 2 atan(x), so the step is stretched by tan(x) / x. */
	const double square = real_min(h * h * vec_dot(*spin, *spin) / 4, 1);
	const double half =
		h / 2 * (1 + square * (1.0 / 3 + square * (2.0 / 15 + square * (17.0 / 315))));
	const vec3 gain =
		vec_of((moments.y - moments.z) / moments.x, (moments.z - moments.x) / moments.y,
	           (moments.x - moments.y) / moments.z);
	vec3 middle = *spin;
	for (int round = 0; round < MOST_ROUNDS; round++) {
		const vec3 last = middle;
		middle = vec_add_scaled(
			*spin, vec_times(gain, vec_of(last.y * last.z, last.z * last.x, last.x * last.y)),
			half);
		const vec3 change = vec_sub(middle, last);
		if (vec_dot(change, change) <= 1e-32 * vec_dot(middle, middle))
			break;
	}
	*spin = vec_sub(vec_scale(middle, 2), *spin);
	return quat_normalise((quat){1, half * middle.x, half * middle.y, half * middle.z});
}

/* Changes the angular velocity, and returns the turn; both are in the world's axes. A body that
 * spins absurdly fast turns less than it should. */
CCP_INLINE quat tumble(struct inertia inertia, vec3 *spin, double h)
{
	const double widest_angle = 0.25, most_parts = 1024;
	const double angle = h * vec_length(*spin);
	const int parts = (int)real_min(1 + angle / widest_angle, most_parts);
	const double part = h / real_max(parts, angle / widest_angle);
	const quat start = quat_normalise(inertia.axes);
	vec3 own = quat_rotate(quat_inverse(start), *spin);
	quat axes = start;
	for (int k = 0; k < parts; k++)
		axes = quat_multiply(axes, tumble_once(inertia.moments, &own, part));
	axes = quat_normalise(axes);
	*spin = quat_rotate(axes, own);
	return quat_multiply(axes, quat_inverse(start));
}
