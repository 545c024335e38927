/* One body over one step. */
#pragma once

#include "base/vec.h"

/* The velocity that a body would reach without contacts. */
CCP_INLINE vec3 free_velocity(vec3 velocity, vec3 gravity, double time_step)
{
	return vec_add_scaled(velocity, gravity, time_step);
}

/* The exponential map: the rotation about `angle` by its length. */
CCP_INLINE quat quat_exponential(vec3 angle)
{
	/* Up to this squared half angle the series are exact to rounding, and far quicker. */
	const double small = 0.01;
	const double s = vec_dot(angle, angle) / 4;
	double cosine =
		1 + s * (-1. / 2 + s * (1. / 24 + s * (-1. / 720 + s * (1. / 40320 - s * (1. / 3628800)))));
	double sinc = 1 + s * (-1. / 6 + s * (1. / 120 + s * (-1. / 5040 + s * (1. / 362880))));
	if (s > small) {
		cosine = cos(sqrt(s));
		sinc = sin(sqrt(s)) / sqrt(s);
	}
	const quat turn = {cosine, angle.x * sinc / 2, angle.y * sinc / 2, angle.z * sinc / 2};
	return turn;
}

/* `spin` is in the world frame. One Newton step towards unit length stops rounding from adding up.
 */
CCP_INLINE quat turned(quat orientation, vec3 spin, double time_step)
{
	const quat q = quat_multiply(quat_exponential(vec_scale(spin, time_step)), orientation);
	const double fix = 1.5 - 0.5 * quat_norm_squared(q);
	const quat unit = {q.w * fix, q.x * fix, q.y * fix, q.z * fix};
	return unit;
}
