/* The separations of cores that need no iteration. */
#pragma once

#include "physics/narrow/gjk.h"

/* `inside` is the normal where the two points are one. */
CCP_INLINE struct separation between_points(vec3 on_a, vec3 on_b, vec3 inside)
{
	const vec3 apart = vec_sub(on_b, on_a);
	return (struct separation){unit_or(apart, inside), on_a, vec_length(apart)};
}

/* These two work in the piece's own axes. */
CCP_INLINE struct separation box_to_point(vec3 size, vec3 p)
{
	const vec3 beyond = vec_sub(vec_of(fabs(p.x), fabs(p.y), fabs(p.z)), size);
	const unsigned k = beyond.x > real_max(beyond.y, beyond.z) ? 0 : beyond.y > beyond.z ? 1 : 2;
	const double gap = vec_at(beyond, k);
	const vec3 outward = vec_scale(vec_axis(k), with_sign_of(1, vec_at(p, k)));
	if (gap > 0)
		return between_points(vec_min(vec_max(p, vec_negated(size)), size), p, outward);
	return (struct separation){outward, vec_add_scaled(p, outward, -gap), gap};
}

/* In the plane through its axis and the point, it is a box. */
CCP_INLINE struct separation cylinder_to_point(vec3 size, vec3 p)
{
	const vec3 outward = unit_or(vec_of(p.x, p.y, 0), vec_of(1, 0, 0));
	const struct separation cut =
		box_to_point(vec_of(size.x, 2 * size.x, size.z), vec_of(vec_dot(p, outward), 0, p.z));
	return (struct separation){
		vec_of(outward.x * cut.normal.x, outward.y * cut.normal.x, cut.normal.z),
		vec_of(outward.x * cut.on_a.x, outward.y * cut.on_a.x, cut.on_a.z), cut.gap};
}

CCP_ROUTINE struct separation flat_to_point(const struct convex *a, vec3 p)
{
	const double height = vec_dot(a->axes.z, vec_sub(p, a->flat[0]));
	const vec3 facing = vec_scale(a->axes.z, with_sign_of(1, height));
	struct separation best = {facing, vec_add_scaled(p, a->axes.z, -height), fabs(height)};
	bool over_face = true;
	for (uint32_t k = 0; k < a->vertices; k++) {
		const vec3 from = a->flat[k];
		const vec3 to = a->flat[k + 1 < a->vertices ? k + 1 : 0];
		if (vec_dot(vec_cross(vec_sub(to, from), vec_sub(p, from)), a->axes.z) >= 0)
			continue;
		const struct separation edge = between_points(nearest_on_segment(from, to, p), p, facing);
		if (over_face || edge.gap < best.gap)
			best = edge;
		over_face = false;
	}
	return best;
}

/* False for a kind that has no closed form. */
CCP_ROUTINE bool core_to_point(const struct convex *a, vec3 point, struct separation *found)
{
	if (a->kind == CCP_HULL || a->kind == CCP_ELLIPSOID)
		return false;
	if (a->kind == CONVEX_FLAT) {
		*found = flat_to_point(a, point);
		return true;
	}
	const vec3 p = convex_own(a, point);
	const double half = a->kind == CCP_CAPSULE ? a->size.z : 0;
	const struct separation own =
		a->kind == CCP_BOX ? box_to_point(a->size, p)
		: a->kind == CCP_CYLINDER
			? cylinder_to_point(a->size, p)
			: between_points(vec_of(0, 0, real_clamp(p.z, -half, half)), p, vec_of(1, 0, 0));
	*found = (struct separation){mat_apply_transposed(a->axes, own.normal),
	                             convex_placed(a, own.on_a), own.gap};
	return true;
}

/* Each is a centre, a unit direction and a half length. */
CCP_ROUTINE struct separation between_segments(vec3 a, vec3 u, double half_a, vec3 b, vec3 v,
                                               double half_b)
{
	const vec3 apart = vec_sub(b, a);
	const vec3 across = vec_cross(u, v);
	const double square = vec_dot(across, across);
	const double lines = square > 1e-24 ? vec_dot(vec_cross(apart, v), across) / square : 0;
	const vec3 first = vec_add_scaled(a, u, real_clamp(lines, -half_a, half_a));
	const vec3 on_b =
		vec_add_scaled(b, v, real_clamp(vec_dot(vec_sub(first, b), v), -half_b, half_b));
	const vec3 on_a =
		vec_add_scaled(a, u, real_clamp(vec_dot(vec_sub(on_b, a), u), -half_a, half_a));
	return between_points(on_a, on_b, any_perpendicular(u));
}

CCP_INLINE double box_extent(const struct convex *box, vec3 direction)
{
	const vec3 d = mat_apply(box->axes, direction);
	return vec_dot(box->size, vec_of(fabs(d.x), fabs(d.y), fabs(d.z)));
}

/* The middle of the edge along axis k that is farthest in a direction. */
CCP_INLINE vec3 box_edge(const struct convex *box, unsigned k, vec3 direction)
{
	const vec3 corner = core_support(box, direction);
	const vec3 axis = mat_row(box->axes, k);
	return vec_add_scaled(corner, axis, -vec_dot(axis, vec_sub(corner, box->centre)));
}

/* The best of the fifteen axes that can part two boxes: their depth if they overlap, and otherwise
 * a bound on their distance. It stops at a gap of `limit`. */
CCP_ROUTINE struct separation between_boxes(const struct convex *a, const struct convex *b,
                                            double limit)
{
	const vec3 apart = vec_sub(b->centre, a->centre);
	/* Edges must do clearly better than faces, or rounding would pick among parallel ones. */
	const double lead = 1e4 * pair_noise(a, b);
	struct separation best = {a->axes.x, a->centre, -HUGE_VAL};
	unsigned winner = 0;
	for (unsigned k = 0; k < 15 && best.gap < limit; k++) {
		const vec3 axis = k < 6 ? mat_row(k < 3 ? a->axes : b->axes, k % 3)
		                        : vec_cross(mat_row(a->axes, k / 3 - 2), mat_row(b->axes, k % 3));
		const double length = k < 6 ? 1 : vec_length(axis);
		const double along = vec_dot(axis, apart);
		const double room = fabs(along) - box_extent(a, axis) - box_extent(b, axis);
		if (length > 1e-6 && room > length * (best.gap + (k < 6 ? 0 : lead))) {
			best.normal = vec_scale(axis, with_sign_of(1 / length, along));
			best.gap = room / length;
			winner = k;
		}
	}
	const vec3 back = vec_negated(best.normal);
	const unsigned i = winner / 3 - 2;
	const unsigned j = winner % 3;
	if (winner < 3)
		best.on_a = vec_add_scaled(core_support(b, back), back, best.gap);
	else if (winner < 6)
		best.on_a = core_support(a, best.normal);
	else
		best.on_a =
			between_segments(box_edge(a, i, best.normal), mat_row(a->axes, i), vec_at(a->size, i),
		                     box_edge(b, j, back), mat_row(b->axes, j), vec_at(b->size, j))
				.on_a;
	return best;
}
