/* One convex piece of body b against thing a, in a's axes, and the contacts that come of it. */
#pragma once

#include "physics/found.h"
#include "physics/narrow/clip.h"

struct encounter {
	struct findings findings;
	uint32_t item, found;
	double least_gap;

	struct ccp_pair rows;
	struct pose a;
	/* Where a contact's point is: at 0 on b, and at 1 on a. It is on a sphere, whose normal impulse
	 * then has no torque, and on a body that meets a wall. */
	double towards_a;
	struct course course;
	struct convex b;
	uint32_t part; /* of b, counted from its first */
};

/* A sphere's feature is the tag, if that is under 8. */
CCP_ROUTINE void report_manifold(struct encounter *e, struct manifold *m, uint32_t tag)
{
	manifold_reduce(m, MANIFOLD_POINTS, 0.08);
	if (m->count == 0)
		return;
	const uint32_t first = ccp_count_on(e->findings.used, (uint32_t)m->count);
	const vec3 normal = quat_rotate(e->a.orientation, m->normal);
	for (uint32_t k = 0; k < (uint32_t)m->count; k++, e->found++) {
		const struct spot *spot = &m->spot[k];
		const vec3 on_a = vec_add_scaled(spot->on_b, m->normal, -spot->gap);
		const vec3 on_b = vec_add_scaled(spot->on_b, e->course.travel, -m->share);
		const vec3 point = vec_add_scaled(on_b, vec_sub(on_a, on_b), e->towards_a);
		const double gap = spot->gap - m->share * vec_dot(m->normal, e->course.travel);
		const uint32_t feature = tag + 8 * (spot->id + 0x10001U * e->part);
		e->least_gap = real_min(e->least_gap, gap);
		if (first + k < e->findings.room)
			e->findings.list[first + k] =
				(struct found_contact){e->item,
			                           e->found,
			                           e->rows,
			                           (int32_t)(feature & INT32_MAX),
			                           vec_add(e->a.position, quat_rotate(e->a.orientation, point)),
			                           normal,
			                           gap};
	}
}

/* The half-space that ends `offset` along the normal. */
CCP_ROUTINE void meet_plane(struct encounter *e, vec3 normal, double offset, uint32_t tag)
{
	if (!is_in_reach(vec_dot(normal, e->b.centre) - offset - e->b.radius, normal, &e->course))
		return;
	struct manifold m;
	manifold_open(&m, &e->b, normal, 0, &e->course);
	manifold_add_plane(&m, &e->b, offset);
	report_manifold(e, &m, tag);
}

CCP_INLINE double widest_reach(const struct course *course)
{
	return course->reach + vec_length(course->travel);
}

CCP_INLINE bool is_pointed(const struct convex *c)
{
	return c->kind == CCP_SPHERE || c->kind == CCP_ELLIPSOID;
}

/* Iteration leaves the normal of a curved piece on a flat face a little out, so it would creep. */
CCP_INLINE void snap_to_face(struct separation *s, const struct convex *a, const struct convex *b,
                             vec3 face_normal, double size)
{
	const double agreement = vec_dot(s->normal, face_normal);
	if (agreement < 1 - 1e-8 || (is_polytope(a) && is_polytope(b)))
		return;
	const double gap = gap_along(a, b, face_normal);
	if (gap < s->gap - 1e-9 * size)
		return;
	s->normal = face_normal;
	s->gap = gap;
}

/* On b. A pointed piece's own farthest point fits the normal exactly, so it rests without a torque.
 * But where the piece is nearly flat, the normal's rounding can move that point off a small one. */
CCP_INLINE vec3 point_of_touch(const struct convex *a, const struct convex *b,
                               const struct separation *s, double size)
{
	const bool of_b = is_pointed(b) && a->kind != CCP_SPHERE;
	const vec3 found = vec_add_scaled(s->on_a, s->normal, s->gap);
	const vec3 own = of_b ? support(b, vec_negated(s->normal))
	                      : vec_add_scaled(support(a, s->normal), s->normal, s->gap);
	return (of_b ? b : a)->kind == CCP_SPHERE || vec_length(vec_sub(own, found)) < 1e-4 * size
	           ? own
	           : found;
}

/* Opens the manifold of a piece across a barrier, and leaves b's patch in `of_b`. */
CCP_ROUTINE void manifold_across(struct manifold *m, struct patch *of_b, const struct encounter *e,
                                 const struct convex *a, struct barrier barrier, uint32_t salt)
{
	struct separation s = barrier.at;
	struct convex b = e->b;
	struct patch of_a;
	b.centre = vec_add_scaled(b.centre, e->course.travel, barrier.share);
	patch_of(&of_a, a, s.normal, s.on_a);
	patch_of(of_b, &b, vec_negated(s.normal), vec_add_scaled(s.on_a, s.normal, s.gap));
	if (of_a.count > 2 || of_b->count > 2)
		snap_to_face(&s, a, &b, of_a.count > 2 ? of_a.normal : vec_negated(of_b->normal),
		             e->course.size);
	manifold_open(m, &b, s.normal, barrier.share, &e->course);
	if (is_pointed(a) || is_pointed(&b)) {
		manifold_add(m, point_of_touch(a, &b, &s, e->course.size), s.gap, 0);
	} else {
		manifold_add_overlap(m, &of_a, of_b, salt);
		/* A point that the slack kept beyond a sloping edge would seem deeper than any is. */
		for (int k = 0; k < m->count; k++)
			m->spot[k].gap = real_max(m->spot[k].gap, s.gap);
		manifold_add_nearest(m, &s);
	}
}

CCP_ROUTINE void meet_across(struct encounter *e, const struct convex *a, struct separation start,
                             uint32_t tag)
{
	if (!is_in_reach(start.gap, start.normal, &e->course))
		return;
	struct manifold m;
	struct patch of_b;
	manifold_across(&m, &of_b, e, a, barrier_on_course(a, &e->b, start, &e->course), 0);
	report_manifold(e, &m, tag);
}

CCP_INLINE void meet_piece(struct encounter *e, const struct convex *a, uint32_t tag)
{
	meet_across(e, a, separate(a, &e->b, widest_reach(&e->course)), tag);
}
