/* How far a sphere that is being placed is from a funnel or a shape, in that one's own axes. */
#pragma once

#include "frame/shapes.h"
#include "physics/wall.h"

struct touch place_funnel_touch(const union ccp_wall_size *size, vec3 centre, double radius);

/* With the nearest part or triangle. A gap of `margin` stands for any that is no less. Inside a
 * part, the gap is negative but not the depth. */
struct touch place_shape_touch(const struct ccp_shapes *shapes, int32_t row, vec3 centre,
                               double radius, double margin);
