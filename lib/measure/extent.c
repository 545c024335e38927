#include "measure/extent.h"

#define NOWHERE                                                                                    \
	((struct ccp_box){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}})

void ccp_body_part(const struct ccp_view *v, size_t body, uint32_t k, struct convex *part)
{
	const struct pose pose = {.orientation = v->bodies.orientation[body],
	                          .scale = body_scale(v, body)};
	convex_of_part(part, &v->shapes, v->shapes.parts[v->bodies.shape_row[body]].first + k, &pose);
}

static void cover(struct ccp_box *box, vec3 low, vec3 high)
{
	*box = (struct ccp_box){vec_min(box->low, low), vec_max(box->high, high)};
}

static vec3 extents(const struct convex *part, double sign)
{
	return vec_of(sign * extent_along(part, vec_of(sign, 0, 0)),
	              sign * extent_along(part, vec_of(0, sign, 0)),
	              sign * extent_along(part, vec_of(0, 0, sign)));
}

struct ccp_box ccp_body_box(const struct ccp_view *v, size_t body)
{
	struct ccp_box box = NOWHERE;
	for (uint32_t k = 0; k < ccp_body_parts(v, body); k++) {
		struct convex part = {0};
		ccp_body_part(v, body, k, &part);
		cover(&box, extents(&part, -1), extents(&part, 1));
	}
	return box;
}

static bool holds(const struct ccp_box *box, const struct ccp_box *other)
{
	return box->low.x <= other->low.x && box->low.y <= other->low.y && box->low.z <= other->low.z &&
	       box->high.x >= other->high.x && box->high.y >= other->high.y &&
	       box->high.z >= other->high.z;
}

/* A body holds its centre, so the box around the centres spares most bodies a closer look. */
struct ccp_box ccp_box_of_bodies(const struct ccp_view *v)
{
	const vec3 *position = v->bodies.position;
	struct ccp_box box = NOWHERE;
	for (size_t i = 0; v->bodies.shape_row && i < v->bodies.count; i++)
		cover(&box, position[i], position[i]);
	for (size_t i = 0; i < v->bodies.count; i++) {
		const struct ccp_box around = box_around(position[i], v->bodies.radius[i]);
		if (ccp_is_sphere(&v->bodies, i)) {
			cover(&box, around.low, around.high);
		} else if (!holds(&box, &around)) {
			const struct ccp_box own = ccp_body_box(v, i);
			cover(&box, vec_add(position[i], own.low), vec_add(position[i], own.high));
		}
	}
	return box;
}

static vec3 outward(vec3 point, vec3 axis)
{
	return vec_of(point.x - axis.x, point.y - axis.y, 0);
}

/* The support point along a point's own direction is never nearer than that point. */
static double climb(const struct convex *part, vec3 axis, vec3 direction)
{
	enum { MOST_STEPS = 64 };
	double reach = 0;
	for (int step = 0; step < MOST_STEPS; step++) {
		direction = outward(core_support(part, direction), axis);
		const double distance = vec_length(direction);
		if (!(distance > reach))
			break;
		reach = distance;
	}
	return reach;
}

/* A curved part's outline has at most four summits, so eight starts find the highest. */
static double reach_of_part(const struct convex *part, vec3 axis)
{
	double reach = 0;
	for (uint32_t k = 0; k < part->vertices; k++)
		reach = real_max(reach, vec_length(outward(convex_vertex(part, k), axis)));
	for (int k = 0; !is_polytope(part) && k < 9; k++) {
		const int row = k / 3;
		if (k != 4)
			reach = real_max(reach, climb(part, axis, vec_of(k % 3 - 1, row - 1, 0)));
	}
	return reach + part->skin;
}

double ccp_reach_of_bodies(const struct ccp_view *v, vec3 axis)
{
	const vec3 *position = v->bodies.position;
	double reach = 0;
	for (size_t i = 0; v->bodies.shape_row && i < v->bodies.count; i++)
		reach = real_max(reach, vec_length(outward(position[i], axis)));
	for (size_t i = 0; i < v->bodies.count; i++) {
		const double most = vec_length(outward(position[i], axis)) + v->bodies.radius[i];
		if (ccp_is_sphere(&v->bodies, i)) {
			reach = real_max(reach, most);
			continue;
		}
		for (uint32_t k = 0; most > reach && k < ccp_body_parts(v, i); k++) {
			struct convex part = {0};
			ccp_body_part(v, i, k, &part);
			reach = real_max(reach, reach_of_part(&part, vec_sub(axis, position[i])));
		}
	}
	return reach;
}
