/* The distance between two cores, after Gilbert, Johnson and Keerthi: a simplex of points of a − b
 * closes in on the origin. */
#pragma once

#include "physics/narrow/convex.h"

/* A point of a − b, and the point of a in it. */
struct corner {
	vec3 at, of_a;
};

struct simplex {
	struct corner corner[4];
	int count;
};

/* A point in a simplex. The corners that it does not need have no weight. */
struct nearest {
	vec3 at;
	double square, weight[4];
};

CCP_INLINE struct corner corner_towards(const struct convex *a, const struct convex *b, vec3 normal)
{
	const vec3 of_a = core_support(a, normal);
	return (struct corner){vec_sub(of_a, core_support(b, vec_negated(normal))), of_a};
}

/* Lengths below this are rounding. */
CCP_INLINE double pair_noise(const struct convex *a, const struct convex *b)
{
	return 1e-13 *
	       (a->radius + b->radius + fabs(b->centre.x) + fabs(b->centre.y) + fabs(b->centre.z));
}

CCP_INLINE void try_edge(const struct simplex *s, int i, int j, struct nearest *best)
{
	const vec3 from = s->corner[i].at;
	const vec3 along = vec_sub(s->corner[j].at, from);
	const double length = vec_dot(along, along);
	const double share = length > 0 ? real_clamp(-vec_dot(from, along) / length, 0, 1) : 0;
	const vec3 at = vec_add_scaled(from, along, share);
	if (vec_dot(at, at) >= best->square)
		return;
	*best = (struct nearest){at, vec_dot(at, at), {0, 0, 0, 0}};
	best->weight[i] = 1 - share;
	best->weight[j] = share;
}

/* The weights, not yet divided by their sum, of the origin's foot in the plane of three points. */
CCP_INLINE vec3 foot_weights(vec3 p, vec3 q, vec3 r, vec3 normal)
{
	return vec_of(vec_dot(normal, vec_cross(q, vec_sub(r, q))),
	              vec_dot(normal, vec_cross(r, vec_sub(p, r))),
	              vec_dot(normal, vec_cross(p, vec_sub(q, p))));
}

CCP_INLINE vec3 point_of_a(const struct corner *i, const struct corner *j, const struct corner *k,
                           vec3 weights)
{
	const double sum = weights.x + weights.y + weights.z;
	if (!(sum > 0))
		return i->of_a;
	return vec_add_scaled(vec_add_scaled(i->of_a, vec_sub(j->of_a, i->of_a), weights.y / sum),
	                      vec_sub(k->of_a, i->of_a), weights.z / sum);
}

/* Corner k is the newest, so the nearest point is not on the edge without it. */
CCP_ROUTINE void try_triangle(const struct simplex *s, int i, int j, int k, struct nearest *best)
{
	const vec3 p = s->corner[i].at;
	const vec3 normal = vec_cross(vec_sub(s->corner[j].at, p), vec_sub(s->corner[k].at, p));
	const vec3 w = foot_weights(p, s->corner[j].at, s->corner[k].at, normal);
	if (!(w.x > 0 && w.y > 0 && w.z > 0)) {
		try_edge(s, i, k, best);
		try_edge(s, j, k, best);
		return;
	}
	/* Along the normal, which stays exact however near the origin is. */
	const vec3 at = vec_scale(normal, vec_dot(normal, p) / vec_dot(normal, normal));
	if (vec_dot(at, at) >= best->square)
		return;
	const double share = 1 / (w.x + w.y + w.z);
	*best = (struct nearest){at, vec_dot(at, at), {0, 0, 0, 0}};
	best->weight[i] = w.x * share;
	best->weight[j] = w.y * share;
	best->weight[k] = w.z * share;
}

/* Returns whether the origin is inside. */
CCP_ROUTINE bool try_tetrahedron(const struct simplex *s, struct nearest *best)
{
	const vec3 top = s->corner[3].at;
	bool inside = true;
	for (int i = 0; i < 3; i++) {
		const int j = (i + 1) % 3;
		const vec3 normal = vec_cross(vec_sub(s->corner[i].at, top), vec_sub(s->corner[j].at, top));
		if (vec_dot(normal, top) * vec_dot(normal, vec_sub(s->corner[(i + 2) % 3].at, top)) < 0)
			continue;
		inside = false;
		try_triangle(s, i, j, 3, best);
	}
	return inside;
}

/* Drops the corners that have no weight, and returns the point of a. */
CCP_INLINE vec3 simplex_reduce(struct simplex *s, const struct nearest *nearest)
{
	vec3 of_a = vec_of(0, 0, 0);
	int kept = 0;
	for (int k = 0; k < s->count; k++) {
		of_a = vec_add_scaled(of_a, s->corner[k].of_a, nearest->weight[k]);
		s->corner[kept] = s->corner[k];
		kept += nearest->weight[k] > 0;
	}
	s->count = kept;
	return of_a;
}

/* From a simplex whose nearest point gave `found`. False if the cores touch or overlap; the simplex
 * then holds the origin. A gap of `limit` or more is only a bound. */
CCP_ROUTINE bool close_in(const struct convex *a, const struct convex *b, double limit,
                          struct simplex *s, struct separation *found)
{
	enum { MOST_STEPS = 96 };
	const double noise = pair_noise(a, b);
	for (int step = 0; step < MOST_STEPS; step++) {
		const struct corner next = corner_towards(a, b, found->normal);
		const double room = -vec_dot(next.at, found->normal);
		if (room >= limit)
			*found = (struct separation){found->normal, next.of_a, room};
		if (found->gap - room <= noise)
			return true;
		s->corner[s->count++] = next;
		struct nearest nearest = {next.at, vec_dot(next.at, next.at), {0, 0, 0, 0}};
		nearest.weight[s->count - 1] = 1;
		if (s->count == 2)
			try_edge(s, 0, 1, &nearest);
		else if (s->count == 3)
			try_triangle(s, 0, 1, 2, &nearest);
		else if (s->count == 4 && try_tetrahedron(s, &nearest) && room <= 0)
			return false;
		const double distance = sqrt(nearest.square);
		if (distance >= found->gap) {
			s->count--;
			return room > 0;
		}
		found->on_a = simplex_reduce(s, &nearest);
		if (distance <= 100 * noise)
			return false;
		*found = (struct separation){vec_scale(nearest.at, -1 / distance), found->on_a, distance};
	}
	return true;
}

/* The same from a guess at the normal. */
CCP_INLINE bool cores_apart(const struct convex *a, const struct convex *b, vec3 normal,
                            double limit, struct simplex *s, struct separation *found)
{
	*found = (struct separation){normal, a->centre, HUGE_VAL};
	s->count = 0;
	return close_in(a, b, limit, s, found);
}

/* The same from the edges of a triangle that is clear of the origin. */
CCP_INLINE bool cores_apart_from_rim(const struct convex *a, const struct convex *b, double limit,
                                     struct simplex *s, struct separation *found)
{
	struct nearest nearest = {{0, 0, 0}, HUGE_VAL, {0, 0, 0, 0}};
	for (int k = 0; k < 3; k++)
		try_edge(s, k, (k + 1) % 3, &nearest);
	const double distance = sqrt(nearest.square);
	*found = (struct separation){vec_scale(nearest.at, -1 / distance), simplex_reduce(s, &nearest),
	                             distance};
	return close_in(a, b, limit, s, found);
}
