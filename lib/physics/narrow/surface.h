/* A convex piece against a surface of many pieces, such as a mesh.
 *
 * Taken one by one, the pieces would catch a sliding body on the edges between them. So the nearest
 * piece sets up a plane, and all that lie behind that plane bear on the body across it, with no
 * normal of their own. That is repeated with the pieces that are left. It needs no adjacency. */
#pragma once

#include "physics/narrow/encounter.h"
#include "physics/narrow/pieces.h"

/* A sphere that may go farther than its radius gets the most, since it could slip between fewer. */
enum { MOST_SHIELDS = 40, USUAL_SHIELDS = 16, NEAREST_SHIELDS = 6 };

/* In the body's size: how far a piece may stand out of a plane that it counts as behind. */
#define SHIELD_SLACK 1e-3

struct shields {
	struct ccp_plane plane[MOST_SHIELDS];
	double gap[MOST_SHIELDS];
	int count;
	bool pierced; /* whether the body is deep in the face of the nearest piece */
};

/* The first plane that the piece is behind, or their count. */
CCP_INLINE int shield_of(const struct shields *s, const struct convex *piece, double size)
{
	int k = 0;
	while (k < s->count &&
	       extent_along(piece, s->plane[k].normal) > s->plane[k].offset + SHIELD_SLACK * size)
		k++;
	return k;
}

/* Whether a sphere that keeps to the planes so far would keep to this one too, within the slack. */
CCP_INLINE bool is_implied(const struct shields *s, const struct separation *next,
                           const struct course *course)
{
	for (int k = 0; k < s->count; k++) {
		const vec3 tilt = vec_sub(next->normal, s->plane[k].normal);
		const double spare = next->gap - s->gap[k] + real_min(vec_dot(tilt, course->travel), 0) -
		                     vec_length(tilt) * course->reach;
		/* Two planes that the sphere touches hold it in a groove, however shallow. */
		if (spare > -SHIELD_SLACK * course->size &&
		    vec_length(tilt) < 0.05 + next->gap / course->size)
			return true;
	}
	return false;
}

/* The lowest comes next. A finely curved surface has more planes than there is room for, so after
 * the nearest few come, by turns, the one most in the way and the one most unlike the rest. */
CCP_INLINE double rank_of(const struct shields *s, const struct separation *next,
                          const struct course *course)
{
	if (s->count < NEAREST_SHIELDS)
		return next->gap;
	if (s->count % 2)
		return next->gap + vec_dot(next->normal, course->travel);
	double likeness = -1;
	for (int k = 0; k < s->count; k++)
		likeness = real_max(likeness, vec_dot(next->normal, s->plane[k].normal));
	return likeness;
}

struct choice {
	struct convex piece;
	struct separation start;
	uint32_t row;
};

/* False if no piece is left. Round pieces are met on their own, in the first walk. */
CCP_ROUTINE bool choose_piece(struct choice *choice, struct encounter *e,
                              const struct pieces *pieces, const struct shields *shields)
{
	const double widest = widest_reach(&e->course);
	double best = HUGE_VAL;
	struct convex piece;
	struct walk walk;
	for (walk_start(&walk, pieces); next_piece(&piece, &walk, pieces);) {
		if (!is_polytope(&piece) && shields->count == 0)
			meet_piece(e, &piece, ids_joined(walk.row, 0));
		if (!is_polytope(&piece) || shield_of(shields, &piece, e->course.size) < shields->count)
			continue;
		const double limit = shields->count < NEAREST_SHIELDS ? real_min(best, widest) : widest;
		const struct separation s = separate(&piece, &e->b, limit);
		if (s.gap >= limit || !is_in_reach(s.gap, s.normal, &e->course) ||
		    (e->b.kind == CCP_SPHERE && is_implied(shields, &s, &e->course)))
			continue;
		const double rank = rank_of(shields, &s, &e->course);
		if (rank < best)
			*choice = (struct choice){piece, s, walk.row};
		best = real_min(rank, best);
	}
	return best < HUGE_VAL;
}

/* Whether another piece joins the chosen one where that is met, and rises by more than `rise`
 * towards the body. */
CCP_ROUTINE bool surface_goes_on(const struct choice *c, const struct separation *at,
                                 const struct pieces *pieces, double rise, double size)
{
	const double level = extent_along(&c->piece, at->normal) + rise;
	struct convex piece;
	struct walk walk;
	for (walk_start(&walk, pieces); next_piece(&piece, &walk, pieces);)
		if (walk.row != c->row && extent_along(&piece, at->normal) > level &&
		    flat_to_point(&piece, at->on_a).gap < 1e-6 * size)
			return true;
	return false;
}

/* A flat piece's own plane serves if the body is clear of it, unless it is more in the way: a body
 * that comes to a shallow groove must climb the next face, not strike its edge.
 *
 * Nor may an inner edge stop a body, or hold one that has pierced the surface. Where some far
 * corner is under the face's plane, that plane bears only on the point that meets the edge. */
CCP_ROUTINE struct barrier barrier_at_flat(const struct choice *c, const struct encounter *e,
                                           const struct pieces *pieces,
                                           const struct shields *shields, struct barrier edge)
{
	const struct course *course = &e->course;
	const vec3 z = c->piece.axes.z;
	const vec3 normal = vec_dot(z, vec_sub(e->b.centre, c->piece.centre)) < 0 ? vec_negated(z) : z;
	const double agreement = vec_dot(normal, edge.at.normal);
	if (agreement >= 1 - 1e-8)
		return edge;
	const double gap = gap_along(&c->piece, &e->b, normal);
	const struct barrier face = {
		{normal, vec_add_scaled(support(&e->b, vec_negated(normal)), normal, -gap), gap}, 0};
	const double slack = SHIELD_SLACK * course->size;
	const bool is_clear = gap > real_min(c->start.gap, 0) - slack;
	const double end_gap = barrier_end_gap(&edge, course);
	/* Where an edge just touches the piece's, the normal could be any between theirs. */
	const bool is_as_near = gap > c->start.gap - 1e-6 * course->size;
	if (is_as_near || (is_clear && barrier_end_gap(&face, course) > end_gap - 1e-9 * course->size))
		return face;
	if (e->b.kind == CCP_SPHERE)
		return edge;
	/* The shortest way out must not take the centre through the surface. */
	if (c->start.gap < 0 && vec_dot(edge.at.normal, vec_sub(e->b.centre, edge.at.on_a)) < 0 &&
	    surface_goes_on(c, &edge.at, pieces, -HUGE_VAL, course->size))
		return face;
	/* A body that skims the surface is lifted off its free path, into edges that the path misses.
	 */
	const bool skims = real_min(gap, barrier_end_gap(&face, course)) > -20 * slack;
	const bool may_catch = shields->pierced || real_min(end_gap, c->start.gap) < 0 ||
	                       (skims && end_gap < c->start.gap / 2);
	if (!may_catch || !surface_goes_on(c, &edge.at, pieces, slack, course->size))
		return edge;
	if (is_clear || c->start.gap < (shields->count == 0 && gap > -50 * slack ? 0 : -10 * slack))
		return face;
	return (struct barrier){{normal, edge.at.on_a, edge.at.gap * fabs(agreement)}, edge.share};
}

/* The pieces that the newest plane is the first to shield. */
CCP_ROUTINE void add_shielded(struct manifold *m, const struct patch *of_b,
                              const struct pieces *pieces, const struct shields *shields,
                              uint32_t chosen)
{
	const double lowest = -vec_dot(
		m->normal,
		of_b->point[farthest_along(of_b->point, (uint32_t)of_b->count, vec_negated(m->normal))]);
	struct convex piece;
	struct walk walk;
	for (walk_start(&walk, pieces); next_piece(&piece, &walk, pieces);) {
		if (walk.row == chosen || !is_polytope(&piece) ||
		    shield_of(shields, &piece, m->size) != shields->count - 1 ||
		    -lowest - extent_along(&piece, m->normal) >= m->widest_gap)
			continue;
		struct patch of_a;
		patch_of(&of_a, &piece, m->normal, piece.centre);
		manifold_add_overlap(m, &of_a, of_b, walk.row);
	}
}

/* A plane is known by its direction, roughly, so a contact lasts across a flat mesh. */
CCP_INLINE uint32_t tag_of(vec3 normal)
{
	const vec3 cell = vec_add_scaled(vec_of(8.3, 8.3, 8.3), normal, 7);
	return ids_joined((uint32_t)cell.x << 8 | (uint32_t)cell.y << 4 | (uint32_t)cell.z, 1);
}

CCP_ROUTINE void meet_surface(struct encounter *e, const struct pieces *pieces)
{
	struct shields shields;
	struct choice c;
	const bool is_fast_ball = e->b.kind == CCP_SPHERE && widest_reach(&e->course) > e->b.radius;
	const int most = is_fast_ball ? MOST_SHIELDS : USUAL_SHIELDS;
	shields.pierced = false;
	for (shields.count = 0; shields.count < most && choose_piece(&c, e, pieces, &shields);) {
		struct barrier barrier = barrier_on_course(&c.piece, &e->b, c.start, &e->course);
		struct manifold m;
		struct patch of_b;
		if (c.piece.kind == CONVEX_FLAT)
			barrier = barrier_at_flat(&c, e, pieces, &shields, barrier);
		manifold_across(&m, &of_b, e, &c.piece, barrier, c.row);
		shields.gap[shields.count] = barrier_start_gap(&barrier, &e->course);
		if (shields.count == 0 && c.piece.kind == CONVEX_FLAT)
			shields.pierced = shields.gap[0] < -10 * SHIELD_SLACK * e->course.size &&
			                  fabs(vec_dot(m.normal, c.piece.axes.z)) > 1 - 1e-8;
		shields.plane[shields.count++] =
			(struct ccp_plane){m.normal, extent_along(&c.piece, m.normal)};
		if (!is_pointed(&e->b))
			add_shielded(&m, &of_b, pieces, &shields, c.row);
		report_manifold(e, &m, tag_of(m.normal));
	}
}
