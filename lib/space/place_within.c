/* The insides of shapes: how deep a point is in a solid, and how many surfaces lie around it. */
#include "base/block.h"
#include "space/place_shape.h"

#include <stdlib.h>

static struct touch shallower(struct touch a, struct touch b)
{
	return b.gap < a.gap ? b : a;
}

static struct touch depth_in_slab(vec3 half, unsigned axis, vec3 p)
{
	const double at = vec_at(p, axis);
	return (struct touch){vec_scale(vec_axis(axis), at < 0 ? 1 : -1),
	                      vec_at(half, axis) - fabs(at)};
}

static struct touch depth_about(vec3 core, double radius, vec3 p)
{
	const struct touch touch = touch_from(p, core, 0, vec_of(1, 0, 0));
	return (struct touch){touch.normal, radius - touch.gap};
}

/* The depth in the unit ball that it is stretched from, times the least stretch. */
static struct touch depth_in_ellipsoid(vec3 r, vec3 p)
{
	const vec3 u = {p.x / r.x, p.y / r.y, p.z / r.z};
	return (struct touch){unit_or(vec_of(-u.x / r.x, -u.y / r.y, -u.z / r.z), vec_of(1, 0, 0)),
	                      (1 - vec_length(u)) * real_min(r.x, real_min(r.y, r.z))};
}

static struct touch depth_in_hull(const struct ccp_shapes *s, struct ccp_slice faces, vec3 p)
{
	struct touch depth = {.gap = (double)INFINITY};
	for (uint32_t f = faces.first; f < faces.first + faces.count; f++)
		depth =
			shallower(depth, (struct touch){vec_scale(s->plane[f].normal, -1),
		                                    s->plane[f].offset - vec_dot(s->plane[f].normal, p)});
	return depth;
}

static struct touch depth_in_part(const struct ccp_shapes *s, uint32_t part, vec3 p)
{
	const vec3 size = s->part.size[part];
	switch (s->part.kind[part]) {
	case CCP_SPHERE:
		return depth_about(vec_of(0, 0, 0), size.x, p);
	case CCP_CAPSULE:
		return depth_about(vec_of(0, 0, real_clamp(p.z, -size.z, size.z)), size.x, p);
	case CCP_BOX:
		return shallower(shallower(depth_in_slab(size, 0, p), depth_in_slab(size, 1, p)),
		                 depth_in_slab(size, 2, p));
	case CCP_CYLINDER:
		return shallower(depth_about(vec_of(0, 0, p.z), size.x, p), depth_in_slab(size, 2, p));
	case CCP_ELLIPSOID:
		return depth_in_ellipsoid(size, p);
	default:
		return depth_in_hull(s, s->part.faces[part], p);
	}
}

struct touch place_shape_touch_within(const struct ccp_shapes *shapes, int32_t row, vec3 centre,
                                      double radius)
{
	const struct ccp_slice parts = shapes->parts[row];
	struct touch deepest = {.gap = -(double)INFINITY};
	for (uint32_t part = parts.first; part < parts.first + parts.count; part++) {
		const quat turn = shapes->part.orientation[part];
		const vec3 offset = vec_sub(centre, shapes->part.position[part]);
		if (shapes->part.radius[part] - vec_length(offset) <= deepest.gap)
			continue;
		const struct touch depth =
			depth_in_part(shapes, part, quat_rotate(quat_inverse(turn), offset));
		if (depth.gap > deepest.gap)
			deepest = (struct touch){quat_rotate(turn, depth.normal), depth.gap};
	}
	return (struct touch){deepest.normal, deepest.gap - radius};
}

/* It does if it lies within the three planes through its start and the edges. */
static bool meets_triangle(const struct ccp_shapes *s, uint32_t row, vec3 from, vec3 along)
{
	vec3 to[3];
	for (int k = 0; k < 3; k++)
		to[k] = vec_sub(s->vertex[s->triangle[row].vertex[k]], from);
	const double side = copysign(1, vec_dot(vec_cross(to[0], to[1]), to[2]));
	for (int k = 0; k < 3; k++)
		if (side * vec_dot(vec_cross(to[k], to[(k + 1) % 3]), along) <= 0)
			return false;
	return true;
}

struct ray {
	const struct ccp_shapes *shapes;
	vec3 from, along;
	int64_t above;
	struct place_crossings found;
};

static void note_crossing(struct ray *ray, int32_t label)
{
	struct place_crossings *found = &ray->found;
	const int64_t shell = llabs(label);
	found->all++;
	if (shell <= ray->above || (found->count > 0 && shell > llabs(found->shell)))
		return;
	found->count = shell == llabs(found->shell) ? found->count + 1 : 1;
	found->shell = label;
}

static void count_crossings(struct ray *ray, uint32_t begin, uint32_t end)
{
	const struct ccp_shapes *s = ray->shapes;
	if (end - begin <= 1) {
		if (end > begin && meets_triangle(s, begin, ray->from, ray->along))
			note_crossing(ray, s->shell ? s->shell[begin] : 0);
		return;
	}
	const uint32_t split = ccp_tree_split(begin, end);
	if (!ccp_line_meets_box(&s->triangle_node[split], ray->from, ray->along, 0, (double)INFINITY,
	                        0))
		return;
	count_crossings(ray, begin, split);
	count_crossings(ray, split, end);
}

struct place_crossings place_shape_crossings(const struct ccp_shapes *shapes, int32_t row,
                                             vec3 from, vec3 along, int64_t above)
{
	const struct ccp_slice triangles = shapes->triangles[row];
	struct ray ray = {shapes, from, along, above};
	count_crossings(&ray, triangles.first, triangles.first + triangles.count);
	return ray.found;
}

/* The smallest shell that a line crosses an odd number of times on each side of the point. It is
 * skewed to miss edges, but too little to leave by the open end of a tube across it. */
static int32_t shell_across(const struct ccp_shapes *shapes, int32_t row, vec3 point, unsigned axis,
                            int64_t above)
{
	const vec3 along = vec_add_scaled(vec_axis(axis), place_skewed_axis(2 * axis), 1e-3);
	for (;;) {
		const struct place_crossings ahead =
			place_shape_crossings(shapes, row, point, along, above);
		if (ahead.count == 0)
			return 0;
		above = llabs(ahead.shell);
		if (ahead.count % 2 == 0)
			continue;
		const struct place_crossings behind =
			place_shape_crossings(shapes, row, point, vec_scale(along, -1), above - 1);
		if (behind.shell == ahead.shell && behind.count % 2)
			return ahead.shell;
	}
}

/* A line may pass through a crack or a stopped opening, so any of three will do. */
int32_t place_shell_around(const struct ccp_shapes *shapes, int32_t row, vec3 point, int64_t above)
{
	const struct ccp_slice triangles = shapes->triangles[row];
	if (!shapes->shell || triangles.count < 4 ||
	    !boxes_overlap(&(struct ccp_box){point, point},
	                   &shapes->triangle_node[ccp_tree_split(triangles.first,
	                                                         triangles.first + triangles.count)]))
		return 0;
	int32_t smallest = 0;
	for (unsigned axis = 0; axis < 3 && llabs(smallest) != above + 1; axis++) {
		const int32_t shell = shell_across(shapes, row, point, axis, above);
		if (shell != 0 && (smallest == 0 || llabs(shell) < llabs(smallest)))
			smallest = shell;
	}
	return smallest;
}
