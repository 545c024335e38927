/* The cells behind the order of bodies, which is the same on every back end: see space/morton.h. */
#pragma once

#include "base/vec.h"

#include <stddef.h>
#include <stdint.h>

/* A cell with more points than ZORDER_CROWDED is ordered again within its own bounds. */
enum { ZORDER_AXIS_BITS = 10, ZORDER_CROWDED = 16 };

struct zorder {
	vec3 origin;
	double scale;  /* cells a unit of length; 0 if the points cannot be told apart */
	unsigned bits; /* of a code */
};

/* Few points get shorter codes, which take one pass less to sort. */
CCP_INLINE struct zorder zorder_around(vec3 low, vec3 high, size_t points)
{
	const vec3 edges = vec_sub(high, low);
	const unsigned bits = points <= 1U << 15 ? 7 : (unsigned)ZORDER_AXIS_BITS;
	const double scale = ((1 << bits) - 0.5) / real_max(edges.x, real_max(edges.y, edges.z));
	return (struct zorder){low, isfinite(scale) ? scale : 0, 3 * bits};
}

struct zorder_cell {
	uint32_t x, y, z;
};

/* The mask is for a state that has blown up. */
CCP_INLINE struct zorder_cell zorder_cell_of(const struct zorder *grid, vec3 point)
{
	const int64_t mask = (1 << ZORDER_AXIS_BITS) - 1;
	const vec3 at = vec_scale(vec_sub(point, grid->origin), grid->scale);
	return (struct zorder_cell){(uint32_t)((int64_t)at.x & mask), (uint32_t)((int64_t)at.y & mask),
	                            (uint32_t)((int64_t)at.z & mask)};
}
