/* The part of a piece's surface that faces a direction: a polygon, a segment or a point. */
#pragma once

#include "physics/narrow/convex.h"

enum { PATCH_POINTS = 16, RIM_POINTS = 8 };

/* An id stays with its point of the piece from step to step. */
struct patch {
	vec3 point[PATCH_POINTS]; /* anticlockwise about the normal */
	uint32_t id[PATCH_POINTS];
	int count;
	vec3 normal; /* of a polygon */
};

CCP_INLINE void patch_add(struct patch *p, vec3 point, uint32_t id)
{
	p->point[p->count] = point;
	p->id[p->count++] = id;
}

CCP_INLINE void box_patch(struct patch *p, const struct convex *c, vec3 direction)
{
	const vec3 d = mat_apply(c->axes, direction);
	const unsigned k = fabs(d.x) > real_max(fabs(d.y), fabs(d.z)) ? 0
	                   : fabs(d.y) > fabs(d.z)                    ? 1
	                                                              : 2;
	const bool high = vec_at(d, k) > 0;
	const uint32_t first = 1U << (k + (high ? 1 : 2)) % 3;
	const uint32_t second = 1U << (k + (high ? 2 : 1)) % 3;
	for (int i = 0; i < 4; i++) {
		const uint32_t id =
			(uint32_t)high << k | (i == 1 || i == 2 ? first : 0) | (i > 1 ? second : 0);
		patch_add(p, convex_vertex(c, id), id + 1);
	}
	p->normal = vec_scale(mat_row(c->axes, k), high ? 1 : -1);
}

/* The face most nearly turned that way need not hold the point that touches, so those that do come
 * first. Of a face with too many corners, evenly spaced ones are taken. */
CCP_INLINE void hull_patch(struct patch *p, const struct convex *c, vec3 direction, vec3 touching)
{
	const vec3 d = mat_apply(c->axes, direction);
	const vec3 at = vec_scale(convex_own(c, touching), 1 / c->scale);
	const double slack = 1e-5 * c->radius / c->scale;
	uint32_t face = 0;
	double best = -HUGE_VAL;
	for (uint32_t f = 0; f < c->faces; f++) {
		const bool holds = vec_dot(c->plane[f].normal, at) - c->plane[f].offset > -slack;
		const double merit = vec_dot(c->plane[f].normal, d) + (holds ? 2 : 0);
		face = merit > best ? f : face;
		best = real_max(merit, best);
	}
	const struct ccp_slice corners = c->corners[face];
	const uint32_t count = corners.count < PATCH_POINTS ? corners.count : (uint32_t)PATCH_POINTS;
	for (uint32_t k = 0; k < count; k++) {
		const uint32_t id =
			c->corner[corners.first +
		              (count == corners.count ? k : (uint64_t)k * corners.count / PATCH_POINTS)];
		patch_add(p, convex_vertex(c, id), id + 1);
	}
	p->normal = mat_apply_transposed(c->axes, c->plane[face].normal);
}

CCP_INLINE void flat_patch(struct patch *p, const struct convex *c, vec3 direction)
{
	const bool front = vec_dot(c->axes.z, direction) > 0;
	for (uint32_t k = 0; k < c->vertices; k++) {
		const uint32_t id = front ? k : c->vertices - 1 - k;
		patch_add(p, c->flat[id], id + 1);
	}
	p->normal = vec_scale(c->axes.z, front ? 1 : -1);
}

/* An end is an octagon, fixed to the cylinder while it lies flat and otherwise with a corner at the
 * rim's farthest point. The side is a segment. */
CCP_INLINE void cylinder_patch(struct patch *p, const struct convex *c, vec3 direction)
{
	const double root_half = 0.70710678118654752440;
	const vec3 d = mat_apply(c->axes, direction);
	const double tilt = sqrt(d.x * d.x + d.y * d.y);
	vec3 spoke = tilt > 1e-3 ? vec_of(d.x * c->size.x / tilt, d.y * c->size.x / tilt, 0)
	                         : vec_of(c->size.x, 0, 0);
	if (tilt > root_half) {
		patch_add(p, convex_placed(c, vec_of(spoke.x, spoke.y, -c->size.z)), 1);
		patch_add(p, convex_placed(c, vec_of(spoke.x, spoke.y, c->size.z)), 1 + RIM_POINTS);
		return;
	}
	const double end = with_sign_of(1, d.z);
	for (uint32_t k = 0; k < RIM_POINTS; k++) {
		patch_add(p, convex_placed(c, vec_of(spoke.x, spoke.y, end * c->size.z)),
		          1 + k + (end > 0 ? RIM_POINTS : 0));
		spoke = vec_scale(vec_of(spoke.x - end * spoke.y, spoke.y + end * spoke.x, 0), root_half);
	}
	p->normal = vec_scale(c->axes.z, end);
}

/* A polygon that is seen edge on is its farthest edge. */
CCP_INLINE void keep_farthest_edge(struct patch *p, vec3 direction)
{
	const int top = (int)farthest_along(p->point, (uint32_t)p->count, direction);
	const int before = (top + p->count - 1) % p->count;
	const int after = (top + 1) % p->count;
	const vec3 back = unit_or(vec_sub(p->point[before], p->point[top]), vec_negated(direction));
	const vec3 on = unit_or(vec_sub(p->point[after], p->point[top]), vec_negated(direction));
	const int other = vec_dot(back, direction) > vec_dot(on, direction) ? before : after;
	const vec3 point = p->point[other];
	const uint32_t id = p->id[other];
	p->count = 0;
	patch_add(p, p->point[top], p->id[top]);
	patch_add(p, point, id);
}

/* `touching` is its point nearest to the other piece, or its centre if that is not known. */
CCP_ROUTINE void patch_of(struct patch *p, const struct convex *c, vec3 direction, vec3 touching)
{
	p->count = 0;
	p->normal = direction;
	if (c->kind == CCP_BOX) {
		box_patch(p, c, direction);
	} else if (c->kind == CCP_HULL) {
		hull_patch(p, c, direction, touching);
	} else if (c->kind == CONVEX_FLAT) {
		flat_patch(p, c, direction);
	} else if (c->kind == CCP_CYLINDER) {
		cylinder_patch(p, c, direction);
	} else if (c->kind == CCP_CAPSULE) {
		const vec3 middle = vec_add_scaled(c->centre, direction, c->skin);
		patch_add(p, vec_add_scaled(middle, c->axes.z, -c->size.z), 1);
		patch_add(p, vec_add_scaled(middle, c->axes.z, c->size.z), 2);
	} else {
		patch_add(p, support(c, direction), 0);
	}
	if (p->count > 2 && vec_dot(p->normal, direction) < 0.05)
		keep_farthest_edge(p, direction);
}
