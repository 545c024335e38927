/* How far a sphere that is being placed is from a wall or a shape, in that one's own axes. */
#pragma once

#include "base/block.h"
#include "frame/views.h"
#include "physics/wall.h"

/* Of the radius: rounding must not refuse a sphere that exactly fits its region or its walls. */
#define PLACE_ROUNDING 1e-9

/* With the nearest part or triangle. A gap of `margin` stands for any that is no less. Inside a
 * part, the gap is negative but not the depth. */
struct touch place_shape_touch(const struct ccp_shapes *shapes, int32_t row, vec3 centre,
                               double radius, double margin);

/* With the surface of the part that the centre is deepest in, from within. The gap is never too
 * much, and is below -radius outside every part. */
struct touch place_shape_touch_within(const struct ccp_shapes *shapes, int32_t row, vec3 centre,
                                      double radius);

/* How many of a shape's triangles a ray meets: in all, and of the first shell after number `above`
 * that it meets at all. */
struct place_crossings {
	size_t all, count;
	int32_t shell;
};
struct place_crossings place_shape_crossings(const struct ccp_shapes *shapes, int32_t row,
                                             vec3 from, vec3 along, int64_t above);

/* The smallest shell after number `above` that the point is in, as the frame has it, or 0. */
int32_t place_shell_around(const struct ccp_shapes *shapes, int32_t row, vec3 point, int64_t above);

/* Six directions, in opposite pairs, that are skewed to miss the edges of regular meshes. */
static inline vec3 place_skewed_axis(unsigned side)
{
	return vec_add_scaled(vec_of(0.0123, 0.0271, 0.0419), vec_axis(side / 2), side % 2 ? 1 : -1);
}

/* As place_shape_touch, with the nearest face of any wall. */
struct touch place_wall_touch(const struct ccp_view *v, size_t wall, vec3 local, double radius,
                              double margin);

/* Of any wall. */
bool place_clears_wall(const struct ccp_view *v, size_t wall, vec3 local, double radius);

static inline vec3 place_in_wall_axes(const struct ccp_walls *walls, size_t wall, vec3 point)
{
	return quat_rotate(quat_inverse(walls->orientation[wall]),
	                   vec_sub(point, walls->position[wall]));
}
