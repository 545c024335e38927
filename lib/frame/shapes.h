/* The tables of shapes. A shape is a set of convex parts, or for a wall a set of triangles.
 *
 * A body's shape has its centre of mass at the origin, and is scaled by the body's radius over its
 * own. A wall's is used as it is. */
#pragma once

#include "frame/frame.h"

/* The values are stored in frames. A part's size is its half extents along its own axes, but a
 * capsule's z is half the length of its straight piece. Capsules and cylinders lie along z. */
enum ccp_part_kind {
	CCP_SPHERE,
	CCP_BOX,
	CCP_ELLIPSOID,
	CCP_CAPSULE,
	CCP_CYLINDER,
	CCP_HULL, /* its size is not used */
	CCP_PART_KINDS
};

/* Consecutive rows of another table. */
struct ccp_slice {
	uint32_t first, count;
};

/* The points x with normal · x = offset. */
struct ccp_plane {
	vec3 normal;
	double offset;
};

struct ccp_triangle {
	uint32_t vertex[3];
};

struct ccp_box {
	vec3 low, high;
};

CCP_INLINE bool boxes_overlap(const struct ccp_box *a, const struct ccp_box *b)
{
	return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
	       b->low.y <= a->high.y && a->low.z <= b->high.z && b->low.z <= a->high.z;
}

CCP_INLINE struct ccp_box box_around(vec3 centre, double radius)
{
	const vec3 reach = vec_of(radius, radius, radius);
	return (struct ccp_box){vec_sub(centre, reach), vec_add(centre, reach)};
}

/* Whether from + t along is in the box for some t between `start` and `end`, give or take `slack`.
 */
CCP_INLINE bool ccp_line_meets_box(const struct ccp_box *box, vec3 from, vec3 along, double start,
                                   double end, double slack)
{
	const vec3 inverse = vec_of(1 / along.x, 1 / along.y, 1 / along.z);
	const vec3 a = vec_times(vec_sub(box->low, from), inverse);
	const vec3 b = vec_times(vec_sub(box->high, from), inverse);
	const vec3 in = vec_min(a, b), out = vec_max(a, b);
	return real_max(real_max(in.x, in.y), real_max(in.z, start)) <=
	       real_min(real_min(out.x, out.y), real_min(out.z, end)) + slack;
}

/* A shape's parts or triangles are the leaves of a tree, in which the node over rows `begin` up to
 * `end` splits them here, and keeps its box in that row. Any order of the rows is right; it is fast
 * if each split parts them in space. */
CCP_INLINE uint32_t ccp_tree_split(uint32_t begin, uint32_t end)
{
	return begin + (end - begin) / 2;
}

struct ccp_shapes {
	struct ccp_slice *parts, *triangles; /* just one of the two is empty */
	double *radius;                      /* of a sphere around the shape, about its origin */
	double *volume;
	vec3 *inertia; /* the principal moments over the mass; a wall's may be 0 */
	quat *axes;    /* turns the principal axes into the shape's */

	struct {
		int32_t *kind;
		vec3 *size;
		double *radius; /* of a sphere around the part, about its position */
		vec3 *position; /* inside the part */
		quat *orientation;
		struct ccp_slice *vertices, *faces; /* of a hull, in the part's axes */
		struct ccp_box *node;               /* derived */
	} part;

	vec3 *vertex;
	struct ccp_plane *plane;   /* of each face, with a unit normal that points outwards */
	struct ccp_slice *corners; /* of each face, anticlockwise as seen from outside */
	uint32_t *corner;          /* a vertex, counted from its hull's first */
	struct ccp_triangle *triangle;
	/* May be NULL. The closed surface that a triangle is in, counted in its shape from 1 by rising
	 * volume, or 0. It is negative if inlets take the surface for a vessel. */
	int32_t *shell;
	struct ccp_box *triangle_node; /* derived */
};

/* For a frame whose shapes have been checked: derives the boxes of the trees. */
bool ccp_shapes_fit_trees(struct ccp_frame *frame, struct ccp_error *err);
