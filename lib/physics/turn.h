/* The quaternion exponential map, over the lane type of triple.h. */
#pragma once

#include "physics/triple.h"

struct rotation {
	lane w;
	struct triple v;
};

/* cos x and sin(x) / x, where x is half the angle of a turn. */
struct half_angle {
	lane cosine, sinc;
};

/* Up to this x² the series are exact to rounding. */
#define SMALL_HALF_ANGLE 0.0625

CCP_INLINE struct half_angle small_half_angle(lane s)
{
	return (struct half_angle){
		1 + s * (-1. / 2 +
	             s * (1. / 24 + s * (-1. / 720 + s * (1. / 40320 + s * (-1. / 3628800 +
	                                                                    s * (1. / 479001600)))))),
		1 + s * (-1. / 6 +
	             s * (1. / 120 + s * (-1. / 5040 + s * (1. / 362880 + s * (-1. / 39916800)))))};
}

/* Turns about `half`, in the world frame, by twice its length. One Newton step towards unit length
 * stops rounding from adding up. */
CCP_INLINE struct rotation turned(struct rotation q, struct triple half, struct half_angle angle)
{
	const struct triple axis = triple_scale(half, angle.sinc);
	const lane w = angle.cosine * q.w - triple_dot(axis, q.v);
	const struct triple v =
		triple_add_scaled(triple_add_scaled(triple_cross(axis, q.v), axis, q.w), q.v, angle.cosine);
	const lane fix = 1.5 - 0.5 * (q.w * q.w + triple_dot(q.v, q.v));
	return (struct rotation){w * fix, triple_scale(v, fix)};
}
