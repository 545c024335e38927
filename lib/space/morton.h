/* The Z-order curve: points that are close along it are close in space. */
#pragma once

#include "base/vec.h"

#include <stddef.h>
#include <stdint.h>

/* order[i] is the point that comes i-th; ties go by id. seam[i] grows with the size of the cell
 * boundary between places i − 1 and i. A crowded cell is ordered again within its own bounds, so a
 * stray point costs no resolution. False if memory runs out. */
bool ccp_morton_order(const vec3 *points, const int64_t *ids, size_t count, uint32_t *order,
                      uint32_t *seam);
