/* The points at which two pieces bear on each other across one plane. */
#pragma once

#include "physics/narrow/patch.h"
#include "physics/narrow/separation.h"

enum { MANIFOLD_ROOM = 24, MANIFOLD_POINTS = 8 };

struct spot {
	vec3 on_b;
	double gap;
	uint32_t id;
};

/* All is as when b has gone `share` of its travel. */
struct manifold {
	vec3 normal;
	double share, widest_gap, size;
	vec3 bearing; /* any direction that turns with b */
	int count;
	struct spot spot[MANIFOLD_ROOM];
};

CCP_INLINE void manifold_open(struct manifold *m, const struct convex *b, vec3 normal, double share,
                              const struct course *course)
{
	const double parting = vec_dot(normal, course->travel);
	m->normal = normal;
	m->share = share;
	m->widest_gap = course->reach + share * parting - real_min(parting, 0);
	m->size = course->size;
	m->bearing = mat_apply_transposed(b->axes, vec_of(0.8, 0.53, 0.28));
	m->count = 0;
}

/* Measures are skewed by this share, so that among the equal corners of a regular outline it is
 * not rounding that chooses, anew in each step. */
#define TIE_BREAK 2e-5

/* Its product with a point's place, taken from the start of one of the outline's edges, is twice
 * the area that the point would add outside that edge. */
CCP_INLINE vec3 area_gradient(const struct manifold *m, vec3 edge)
{
	const double skew = TIE_BREAK * (2 + vec_dot(edge, m->bearing) / (vec_length(edge) + m->size));
	return vec_add_scaled(vec_cross(edge, m->normal), edge, skew / 3);
}

/* Two points that are far apart, as seen along the normal. Returns their squared distance. */
CCP_INLINE double manifold_diameter(const struct manifold *m, int *outline)
{
	double most = -HUGE_VAL;
	for (int k = 0; k < m->count; k++) {
		const double along = vec_dot(vec_cross(m->spot[k].on_b, m->normal), m->bearing);
		outline[0] = along > most ? k : outline[0];
		most = real_max(along, most);
	}
	for (int end = 1; end >= 0; end--) {
		const vec3 from =
			vec_add_scaled(m->spot[outline[1 - end]].on_b, m->bearing, TIE_BREAK * m->size);
		most = -1;
		for (int k = 0; k < m->count; k++) {
			const vec3 across = vec_cross(vec_sub(m->spot[k].on_b, from), m->normal);
			outline[end] = vec_dot(across, across) > most ? k : outline[end];
			most = real_max(vec_dot(across, across), most);
		}
	}
	return most;
}

/* Grows the outline by the point that adds most area, while that is `gain` of what it has. */
CCP_ROUTINE int manifold_outline(const struct manifold *m, int *outline, int most, double gain)
{
	const double square = manifold_diameter(m, outline);
	if (square < 1e-8 * m->size * m->size)
		return 0;
	int count = 2;
	for (double area = 0; count < most && count < m->count; count++) {
		double best = real_max(gain * area, 1e-4 * square);
		int point = -1;
		int place = 0;
		for (int edge = 0; edge < count; edge++) {
			const vec3 start = m->spot[outline[edge]].on_b;
			const vec3 end = m->spot[outline[edge + 1 < count ? edge + 1 : 0]].on_b;
			const vec3 gradient = area_gradient(m, vec_sub(end, start));
			for (int k = 0; k < m->count; k++) {
				const double added = vec_dot(vec_sub(m->spot[k].on_b, start), gradient);
				point = added > best ? k : point;
				place = added > best ? edge + 1 : place;
				best = real_max(added, best);
			}
		}
		if (point < 0)
			break;
		for (int k = count; k > place; k--)
			outline[k] = outline[k - 1];
		outline[place] = point;
		area += best;
	}
	return count;
}

/* Whether the first two points are far enough apart to be an outline for certain. */
CCP_INLINE bool is_long_edge(const struct manifold *m)
{
	const vec3 across = vec_cross(vec_sub(m->spot[1].on_b, m->spot[0].on_b), m->normal);
	return vec_dot(across, across) > 1e-7 * m->size * m->size;
}

/* Keeps the outline, and the deepest point too if the outline has none as deep. */
CCP_ROUTINE void manifold_reduce(struct manifold *m, int most, double gain)
{
	if (m->count < 2 || (m->count == 2 && is_long_edge(m)))
		return;
	int outline[MANIFOLD_ROOM] = {0};
	const int count = manifold_outline(m, outline, most, gain);
	uint32_t kept = 0;
	double least = HUGE_VAL;
	for (int k = 0; k < count; k++) {
		kept |= 1U << outline[k];
		least = real_min(least, m->spot[outline[k]].gap);
	}
	int deepest = 0;
	for (int k = 1; k < m->count; k++)
		deepest = m->spot[k].gap < m->spot[deepest].gap ? k : deepest;
	if (m->spot[deepest].gap < least - 1e-7 * m->size)
		kept |= 1U << deepest;
	for (m->count = 0; kept; kept &= kept - 1)
		m->spot[m->count++] = m->spot[lowest_bit(kept)];
}

CCP_INLINE void manifold_add(struct manifold *m, vec3 on_b, double gap, uint32_t id)
{
	if (!(gap < m->widest_gap))
		return;
	if (m->count == MANIFOLD_ROOM)
		manifold_reduce(m, MANIFOLD_ROOM / 2, 0);
	m->spot[m->count++] = (struct spot){on_b, gap, id};
}

/* The point that the separation was found at, unless there is one as deep. */
CCP_INLINE void manifold_add_nearest(struct manifold *m, const struct separation *s)
{
	for (int k = 0; k < m->count; k++)
		if (m->spot[k].gap < s->gap + 1e-7 * m->size)
			return;
	manifold_add(m, vec_add_scaled(s->on_a, s->normal, s->gap), s->gap, 0);
}

/* b against the half-space that ends `offset` along the manifold's normal. */
CCP_ROUTINE void manifold_add_plane(struct manifold *m, const struct convex *b, double offset)
{
	for (uint32_t k = 0; k < b->vertices; k++) {
		const vec3 vertex = convex_vertex(b, k);
		manifold_add(m, vertex, vec_dot(m->normal, vertex) - offset, k + 1);
	}
	if (is_polytope(b))
		return;
	const vec3 back = vec_negated(m->normal);
	struct patch patch;
	patch_of(&patch, b, back, b->centre);
	for (int k = 0; k < patch.count; k++)
		manifold_add(m, patch.point[k], vec_dot(m->normal, patch.point[k]) - offset, patch.id[k]);
	const vec3 lowest = support(b, back);
	const double gap = vec_dot(m->normal, lowest) - offset;
	const struct separation nearest = {m->normal, vec_add_scaled(lowest, back, gap), gap};
	manifold_add_nearest(m, &nearest);
}
