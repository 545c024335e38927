/* The lane type of triple.h as one double. */
#pragma once

#include "base/vec.h"

typedef double real;
typedef double lane;
typedef bool lane_mask;

#define LANE_TINY 1e-280
#define lane_of(value) ((double)(value))
#define lane_select(chosen, yes, no) ((chosen) ? (yes) : (no))
#define lane_not(mask) (!(mask))
#define lane_any(mask) (mask)
#define lane_min real_min
#define lane_max real_max
#define lane_sqrt sqrt
#define lane_rsqrt(a) (1 / sqrt(a))

#include "physics/triple.h"

CCP_INLINE struct triple triple_of(vec3 v)
{
	return (struct triple){v.x, v.y, v.z};
}

CCP_INLINE vec3 vec_from(struct triple t)
{
	return vec_of(t.x, t.y, t.z);
}
