/* One body over one step. */
#pragma once

#include "base/vec.h"

/* The velocity that a body would reach without contacts. */
CCP_INLINE vec3 free_velocity(vec3 velocity, vec3 gravity, double time_step)
{
	return vec_add_scaled(velocity, gravity, time_step);
}

/* Up to this squared angle the series in small_turn are exact to rounding. */
#define SMALL_TURN 0.25

/* The exponential map, the rotation about `angle` by its length, from cos and sin(x) / x of half
 * that. */
CCP_INLINE quat turn_of(vec3 angle, double cosine, double sinc)
{
	const quat turn = {cosine, angle.x * sinc / 2, angle.y * sinc / 2, angle.z * sinc / 2};
	return turn;
}

CCP_INLINE quat small_turn(vec3 angle)
{
	const double s = vec_dot(angle, angle) / 4;
	return turn_of(
		angle,
		1 + s * (-1. / 2 +
	             s * (1. / 24 + s * (-1. / 720 + s * (1. / 40320 + s * (-1. / 3628800 +
	                                                                    s * (1. / 479001600)))))),
		1 + s * (-1. / 6 +
	             s * (1. / 120 + s * (-1. / 5040 + s * (1. / 362880 + s * (-1. / 39916800))))));
}

CCP_INLINE quat large_turn(vec3 angle)
{
	const double half = vec_length(angle) / 2;
	return turn_of(angle, cos(half), sin(half) / half);
}

/* The turn is in the world frame. One Newton step towards unit length stops rounding from adding
 * up. */
CCP_INLINE quat turned(quat orientation, quat turn)
{
	const quat q = quat_multiply(turn, orientation);
	const double fix = 1.5 - 0.5 * quat_norm_squared(q);
	const quat unit = {q.w * fix, q.x * fix, q.y * fix, q.z * fix};
	return unit;
}
