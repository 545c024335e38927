/* Three-vectors over a lane type, for arithmetic without branches.
 *
 * Include this after defining `real`, `lane` (a vector of reals, or one real), `lane_mask`,
 * lane_of, lane_min, lane_max, lane_select, lane_sqrt, lane_rsqrt and LANE_TINY. */
#pragma once

#include "base/vec.h"

struct triple {
	lane x, y, z;
};

CCP_INLINE struct triple triple_add(struct triple a, struct triple b)
{
	return (struct triple){a.x + b.x, a.y + b.y, a.z + b.z};
}

CCP_INLINE struct triple triple_sub(struct triple a, struct triple b)
{
	return (struct triple){a.x - b.x, a.y - b.y, a.z - b.z};
}

CCP_INLINE struct triple triple_scale(struct triple a, lane s)
{
	return (struct triple){a.x * s, a.y * s, a.z * s};
}

/* a + s b */
CCP_INLINE struct triple triple_add_scaled(struct triple a, struct triple b, lane s)
{
	return (struct triple){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

CCP_INLINE lane triple_dot(struct triple a, struct triple b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

CCP_INLINE struct triple triple_cross(struct triple a, struct triple b)
{
	return (struct triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
