/* A convex piece, placed in the axes that a pair is worked in. It is a core with a round skin: a
 * sphere's core is a point, and a capsule's a segment. */
#pragma once

#include "base/block.h"
#include "frame/shapes.h"

/* A triangle or a quadrilateral, of no thickness. */
enum { CONVEX_FLAT = CCP_PART_KINDS };

struct convex {
	int kind;
	vec3 centre;
	double radius, skin; /* the first is of a sphere around it all */
	mat3 axes;           /* by rows; of a flat piece only z, its normal */
	vec3 size;
	uint32_t vertices, faces;
	double scale; /* of a hull's tables */
	const vec3 *vertex;
	const struct ccp_plane *plane;
	const struct ccp_slice *corners;
	const uint32_t *corner;
	vec3 flat[4]; /* anticlockwise about z */
};

/* Where a shape stands. */
struct pose {
	vec3 position;
	quat orientation;
	double scale;
};

/* The least move along `normal`, from a to b, that would make them touch is −gap. */
struct separation {
	vec3 normal, on_a;
	double gap;
};

CCP_INLINE vec3 vec_negated(vec3 v)
{
	return vec_of(-v.x, -v.y, -v.z);
}

CCP_INLINE double with_sign_of(double size, double sign)
{
	return sign < 0 ? -size : size;
}

CCP_INLINE void convex_of_ball(struct convex *c, vec3 centre, double radius)
{
	c->kind = CCP_SPHERE;
	c->centre = centre;
	c->radius = c->skin = radius;
	c->axes = mat_scalar(1);
	c->size = vec_of(0, 0, 0);
	c->vertices = 0;
}

CCP_ROUTINE void convex_of_part(struct convex *c, const struct ccp_shapes *s, uint32_t part,
                                const struct pose *pose)
{
	c->kind = s->part.kind[part];
	c->centre = vec_add_scaled(pose->position,
	                           quat_rotate(pose->orientation, s->part.position[part]), pose->scale);
	c->radius = s->part.radius[part] * pose->scale;
	c->axes =
		mat_of_rotation(quat_inverse(quat_multiply(pose->orientation, s->part.orientation[part])));
	c->size = vec_scale(s->part.size[part], pose->scale);
	c->skin = c->kind == CCP_SPHERE || c->kind == CCP_CAPSULE ? c->size.x : 0;
	c->vertices = c->kind == CCP_BOX ? 8 : 0;
	if (c->kind != CCP_HULL)
		return;
	c->scale = pose->scale;
	c->vertices = s->part.vertices[part].count;
	c->vertex = s->vertex + s->part.vertices[part].first;
	c->faces = s->part.faces[part].count;
	c->plane = s->plane + s->part.faces[part].first;
	c->corners = s->corners + s->part.faces[part].first;
	c->corner = s->corner;
}

/* From the first `count` of its `flat`. */
CCP_ROUTINE void convex_of_flat(struct convex *c, uint32_t count)
{
	const vec3 *p = c->flat;
	c->kind = CONVEX_FLAT;
	c->vertices = count;
	c->skin = 0;
	c->centre = vec_scale(vec_add(vec_add(p[0], p[1]), p[2]), 1.0 / 3);
	double square = 0;
	for (uint32_t k = 0; k < count; k++)
		square = real_max(square, vec_dot(vec_sub(p[k], c->centre), vec_sub(p[k], c->centre)));
	c->radius = sqrt(square);
	c->axes.z =
		unit_or(vec_cross(vec_sub(p[2], p[0]), vec_sub(p[count - 1], p[1])), vec_of(0, 0, 1));
}

CCP_INLINE bool is_polytope(const struct convex *c)
{
	return c->vertices > 0;
}

/* Of the largest ball about its centre that a solid piece holds. */
CCP_INLINE double inner_radius(const struct convex *c)
{
	if (c->kind != CCP_HULL)
		return c->skin > 0 ? c->skin : real_min(c->size.x, real_min(c->size.y, c->size.z));
	double least = HUGE_VAL;
	for (uint32_t f = 0; f < c->faces; f++)
		least = real_min(least, c->plane[f].offset);
	return least * c->scale;
}

CCP_INLINE vec3 convex_placed(const struct convex *c, vec3 own)
{
	return vec_add(c->centre, mat_apply_transposed(c->axes, own));
}

CCP_INLINE vec3 convex_own(const struct convex *c, vec3 point)
{
	return mat_apply(c->axes, vec_sub(point, c->centre));
}

/* Of a polytope. A box's vertex has a bit for each axis on which it is high. */
CCP_INLINE vec3 convex_vertex(const struct convex *c, uint32_t k)
{
	if (c->kind == CONVEX_FLAT)
		return c->flat[k];
	if (c->kind == CCP_HULL)
		return convex_placed(c, vec_scale(c->vertex[k], c->scale));
	return convex_placed(c, vec_of(k & 1 ? c->size.x : -c->size.x, k & 2 ? c->size.y : -c->size.y,
	                               k & 4 ? c->size.z : -c->size.z));
}

CCP_INLINE uint32_t farthest_along(const vec3 *points, uint32_t count, vec3 direction)
{
	uint32_t best = 0;
	double most = vec_dot(points[0], direction);
	for (uint32_t k = 1; k < count; k++) {
		const double along = vec_dot(points[k], direction);
		best = along > most ? k : best;
		most = real_max(along, most);
	}
	return best;
}

/* The core's farthest point in a direction of any length but 0. */
CCP_ROUTINE vec3 core_support(const struct convex *c, vec3 direction)
{
	if (c->kind == CONVEX_FLAT)
		return c->flat[farthest_along(c->flat, c->vertices, direction)];
	const vec3 d = mat_apply(c->axes, direction);
	const vec3 s = c->size;
	switch (c->kind) {
	case CCP_HULL:
		return convex_placed(
			c, vec_scale(c->vertex[farthest_along(c->vertex, c->vertices, d)], c->scale));
	case CCP_BOX:
		return convex_placed(c, vec_of(copysign(s.x, d.x), copysign(s.y, d.y), copysign(s.z, d.z)));
	case CCP_CAPSULE:
		return convex_placed(c, vec_of(0, 0, copysign(s.z, d.z)));
	case CCP_CYLINDER: {
		const vec3 outward = unit_or(vec_of(d.x, d.y, 0), vec_of(0, 0, 0));
		return convex_placed(c, vec_of(s.x * outward.x, s.x * outward.y, copysign(s.z, d.z)));
	}
	case CCP_ELLIPSOID:
		return convex_placed(c, vec_times(s, unit_or(vec_times(s, d), d)));
	default:
		return c->centre;
	}
}

/* With the skin, in a unit direction. */
CCP_INLINE vec3 support(const struct convex *c, vec3 direction)
{
	return vec_add_scaled(core_support(c, direction), direction, c->skin);
}

CCP_INLINE double extent_along(const struct convex *c, vec3 direction)
{
	return vec_dot(core_support(c, direction), direction) + c->skin;
}

/* The room between them along a unit normal; never more than their gap. */
CCP_INLINE double gap_along(const struct convex *a, const struct convex *b, vec3 normal)
{
	return -extent_along(b, vec_negated(normal)) - extent_along(a, normal);
}
