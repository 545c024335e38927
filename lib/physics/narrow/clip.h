/* Where two patches lie over each other, as seen along a manifold's normal. */
#pragma once

#include "physics/narrow/manifold.h"

struct outline_point {
	vec3 at;
	uint32_t id, edge; /* the second names the edge that leaves it */
};

/* Each cut adds at most one point. */
struct outline {
	struct outline_point point[2 * PATCH_POINTS];
	int count;
};

CCP_INLINE uint32_t ids_joined(uint32_t first, uint32_t second)
{
	return first * 0x9e3779b1U + second * 0x85ebca6bU + 0x27d4eb2fU;
}

/* Sutherland and Hodgman's cut, which keeps what is behind the plane. A corner within the slack
 * stays, so that flush edges do not swap their points with every rounding. */
CCP_ROUTINE void outline_cut(struct outline *to, const struct outline *from, struct ccp_plane plane,
                             double slack, uint32_t edge)
{
	to->count = 0;
	for (int k = 0; k < from->count && to->count + 2 <= 2 * PATCH_POINTS; k++) {
		const struct outline_point *p = &from->point[k];
		const struct outline_point *q = &from->point[k + 1 < from->count ? k + 1 : 0];
		const double own = vec_dot(plane.normal, p->at) - plane.offset;
		const double next = vec_dot(plane.normal, q->at) - plane.offset;
		if (own <= slack)
			to->point[to->count++] = *p;
		if ((own <= slack) == (next <= slack) || real_min(own, next) > -slack ||
		    (from->count == 2 && k == 1))
			continue;
		to->point[to->count++] =
			(struct outline_point){vec_add_scaled(p->at, vec_sub(q->at, p->at), own / (own - next)),
		                           ids_joined(p->edge, edge), own <= slack ? edge : p->edge};
	}
}

/* The k-th side of the prism that a polygon sweeps along `facing`, or of the slab across a
 * segment. */
CCP_INLINE struct ccp_plane patch_side(const struct patch *p, int k, vec3 facing)
{
	const vec3 side =
		vec_cross(vec_sub(p->point[k + 1 < p->count ? k + 1 : 0], p->point[k]), facing);
	const vec3 normal = unit_or(p->count > 2 ? side : vec_cross(side, facing), side);
	return (struct ccp_plane){normal, vec_dot(normal, p->point[k])};
}

CCP_INLINE bool outline_is_behind(const struct outline *o, struct ccp_plane plane, double slack)
{
	double most = -HUGE_VAL;
	for (int k = 0; k < o->count; k++)
		most = real_max(vec_dot(plane.normal, o->point[k].at) - plane.offset, most);
	return most <= slack;
}

/* Cuts the first of two outlines to a patch, and returns the one that has the result. The sides
 * come first, so that their roots are taken side by side. */
CCP_INLINE const struct outline *outline_within(struct outline *outlines,
                                                const struct patch *cutter, vec3 facing,
                                                double slack, uint32_t salt)
{
	struct ccp_plane sides[PATCH_POINTS];
	for (int k = 0; k < cutter->count; k++)
		sides[k] = patch_side(cutter, k, facing);
	int now = 0;
	for (int k = 0; k < cutter->count; k++) {
		if (outline_is_behind(&outlines[now], sides[k], slack))
			continue;
		outline_cut(&outlines[1 - now], &outlines[now], sides[k], slack,
		            ids_joined(cutter->id[k], salt));
		now = 1 - now;
	}
	return &outlines[now];
}

/* How far a point is above a patch, along `facing`. Infinite beside a segment. */
CCP_INLINE double height_over(const struct patch *p, vec3 point, vec3 facing, double slack)
{
	const vec3 apart = vec_sub(point, p->point[0]);
	if (p->count > 2)
		return vec_dot(p->normal, apart) / vec_dot(p->normal, facing);
	const vec3 edge = vec_sub(p->point[1], p->point[0]);
	const vec3 side = vec_cross(edge, facing);
	const double square = vec_dot(side, side);
	if (!(square > 0.01 * vec_dot(edge, edge)) || fabs(vec_dot(apart, side)) > slack * sqrt(square))
		return HUGE_VAL;
	return vec_dot(vec_cross(side, edge), apart) / square;
}

/* The simpler patch is cut to the other. `salt` tells a's pieces apart. */
CCP_ROUTINE void manifold_add_overlap(struct manifold *m, const struct patch *of_a,
                                      const struct patch *of_b, uint32_t salt)
{
	const bool cuts_b = of_a->count > 2 || of_a->count >= of_b->count;
	const struct patch *cut = cuts_b ? of_b : of_a;
	const struct patch *cutter = cuts_b ? of_a : of_b;
	if (cutter->count < 2)
		return;
	const vec3 facing = cuts_b ? m->normal : vec_negated(m->normal);
	struct outline outlines[2];
	outlines[0].count = cut->count;
	for (int k = 0; k < cut->count; k++) {
		const uint32_t id = cuts_b ? cut->id[k] : ids_joined(salt, cut->id[k]);
		outlines[0].point[k] = (struct outline_point){cut->point[k], id, id};
	}
	const struct outline *left = outline_within(outlines, cutter, facing, 1e-4 * m->size, salt);
	for (int k = 0; k < left->count; k++) {
		const vec3 at = left->point[k].at;
		const double gap = height_over(cutter, at, facing, 2e-4 * m->size);
		if (gap < m->widest_gap)
			manifold_add(m, cuts_b ? at : vec_add_scaled(at, m->normal, gap), gap,
			             left->point[k].id);
	}
}
