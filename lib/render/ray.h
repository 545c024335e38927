/* Where a line meets an item, in the item's own axes. */
#pragma once

#include "render/item.h"
#include "solid/chord.h"

/* The line passes through `from`, along the unit vector `along`. */
bool ccp_ray_hit(const struct ccp_item *item, const struct ccp_shapes *shapes, vec3 from,
                 vec3 along, struct ccp_hit *hit);
