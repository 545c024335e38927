/* The separation of any two convex pieces, and the plane that keeps them apart through a step. */
#pragma once

#include "physics/narrow/closed_forms.h"
#include "physics/narrow/epa.h"

/* On a curved surface the polytope runs out of corners first. So b is lifted just clear along the
 * best normal so far, where GJK finds a better one. */
CCP_ROUTINE void polish(const struct convex *a, const struct convex *b, struct separation *best)
{
	enum { MOST_ROUNDS = 16 };
	const double clearance = 1e-3 * real_min(a->radius, b->radius);
	struct convex lifted = *b;
	for (int round = 0; round < MOST_ROUNDS; round++) {
		struct simplex simplex;
		struct separation clear;
		lifted.centre = vec_add_scaled(b->centre, best->normal, clearance - best->gap);
		if (!cores_apart(a, &lifted, best->normal, HUGE_VAL, &simplex, &clear))
			return;
		clear.gap = -vec_dot(corner_towards(a, b, clear.normal).at, clear.normal);
		const double gain = clear.gap - best->gap;
		if (gain > -100 * pair_noise(a, b))
			*best = clear;
		if (gain < 100 * pair_noise(a, b))
			return;
	}
}

CCP_ROUTINE struct separation separate_cores(const struct convex *a, const struct convex *b,
                                             double limit)
{
	struct separation s;
	if (b->kind == CCP_SPHERE && core_to_point(a, b->centre, &s))
		return s;
	if (a->kind == CCP_SPHERE && core_to_point(b, a->centre, &s))
		return (struct separation){vec_negated(s.normal), a->centre, s.gap};
	const double touching = 1e6 * pair_noise(a, b);
	vec3 guess = unit_or(vec_sub(b->centre, a->centre), vec_of(0, 0, 1));
	if (a->kind == CCP_CAPSULE && b->kind == CCP_CAPSULE) {
		s = between_segments(a->centre, a->axes.z, a->size.z, b->centre, b->axes.z, b->size.z);
		if (s.gap > touching)
			return s;
	} else if (a->kind == CCP_BOX && b->kind == CCP_BOX) {
		s = between_boxes(a, b, limit);
		if (s.gap <= touching || s.gap >= limit)
			return s;
		guess = s.normal;
	}
	struct simplex simplex;
	if (!cores_apart(a, b, guess, limit, &simplex, &s) && !cores_overlap(a, b, &simplex, &s))
		polish(a, b, &s);
	return s;
}

/* A gap of `limit` or more is only a bound. b must not be flat. */
CCP_ROUTINE struct separation separate(const struct convex *a, const struct convex *b, double limit)
{
	/* The margin keeps rounding from making a bound of `limit` into a gap just under it. */
	const double skins = a->skin + b->skin;
	struct separation s = separate_cores(a, b, real_max(limit + skins, 0) + pair_noise(a, b));
	s.on_a = vec_add_scaled(s.on_a, s.normal, a->skin);
	s.gap -= skins;
	return s;
}

/* How b moves past a in the step. */
struct course {
	vec3 travel;
	double reach; /* how far they may stray from that, turning included */
	double size;  /* of the smaller: what tolerances are shares of */
};

/* A separation, as it is when b has gone a share of its travel. */
struct barrier {
	struct separation at;
	double share;
};

CCP_INLINE double barrier_start_gap(const struct barrier *p, const struct course *course)
{
	return p->at.gap - p->share * vec_dot(p->at.normal, course->travel);
}

CCP_INLINE double barrier_end_gap(const struct barrier *p, const struct course *course)
{
	return p->at.gap + (1 - p->share) * vec_dot(p->at.normal, course->travel);
}

CCP_INLINE bool is_in_reach(double start_gap, vec3 normal, const struct course *course)
{
	return start_gap + real_min(vec_dot(normal, course->travel), 0) < course->reach;
}

/* Any plane between two convex pieces keeps them apart, but the nearest one can stop a pair that
 * would have passed by. This follows the path to the plane where they hit, or to one that the path
 * never crosses. The distance is convex along it, so Newton's steps cannot jump over a hit. */
CCP_ROUTINE struct barrier barrier_on_course(const struct convex *a, const struct convex *b,
                                             struct separation start, const struct course *course)
{
	enum { MOST_STEPS = 16 };
	const double close = 1e-3 * course->size;
	const struct barrier first = {start, 0};
	if (start.gap <= close || barrier_end_gap(&first, course) >= 0 ||
	    vec_length(vec_cross(start.normal, course->travel)) <= close)
		return first;

	struct barrier closing = first;
	struct convex moved = *b;
	double past = HUGE_VAL; /* a share at which they are parting again */
	for (int step = 0; step < MOST_STEPS && closing.at.gap > close; step++) {
		const double newton = closing.share - (closing.at.gap - close / 2) /
		                                          vec_dot(closing.at.normal, course->travel);
		const double share = real_min(newton, (closing.share + past) / 2);
		moved.centre = vec_add_scaled(b->centre, course->travel, share);
		const struct barrier next = {separate(a, &moved, HUGE_VAL), share};
		if (barrier_start_gap(&next, course) < 0)
			past = share;
		else if (barrier_end_gap(&next, course) >= 0)
			return next;
		else
			closing = next;
	}
	return vec_dot(closing.at.normal, start.normal) > 1 - 1e-12 ? first : closing;
}
