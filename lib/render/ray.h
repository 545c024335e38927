/* Where a line meets an item, in the item's own axes. */
#pragma once

#include "render/item.h"

/* The line is inside from `enter` to `leave`. For a surface the two are equal. */
struct ccp_hit {
	double enter, leave;
	vec3 normal; /* where it enters; of any length */
};

/* The line passes through `from`, along the unit vector `along`. */
bool ccp_ray_hit(const struct ccp_item *item, const struct ccp_shapes *shapes, vec3 from,
                 vec3 along, struct ccp_hit *hit);
