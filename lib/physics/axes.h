/* A contact's own axes: x is its normal, and y and z its tangents. */
#pragma once

#include "base/block.h"

/* The rows are the axes, by the formula of Duff et al. A floor's tangents are the world's x and y.
 * Turning the normal round keeps the first tangent and turns the second, so a friction set does not
 * depend on which body is a. */
CCP_INLINE mat3 contact_axes(vec3 n)
{
	const double lead = n.z != 0 ? n.z : n.y != 0 ? n.y : n.x;
	const double sign = lead < 0 ? -1 : 1;
	const double a = -1 / (sign + n.z);
	const double b = n.x * n.y * a;
	return mat_of(n, vec_of(1 + sign * n.x * n.x * a, sign * b, -sign * n.x),
	              vec_of(b, sign + n.y * n.y * a, -n.y));
}
