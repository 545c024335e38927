/* The sets that a row's impulse may lie in, in the axes of physics/axes.h. */
#pragma once

#include "base/block.h"
#include "frame/joints.h"

enum friction_kind {
	FRICTION_COUPLED, /* the section grows with the normal impulse, and contacts close exactly */
	FRICTION_RELAXED, /* the same cone as a convex problem */
	FRICTION_FIXED,   /* the section has a given size */
};

/* A cross section of size 1: the unit disc, or a polygon with an even number of facets. */
struct section {
	int facets;                /* 0 for the disc */
	double apothem, half_edge; /* 1 and 0 for the disc */
	vec3 first;                /* the outward normal of one facet */
	double cosine, sine;       /* of the angle from one facet to the next */
};

struct friction_law {
	enum friction_kind kind;
	struct section section;
};

struct friction_set {
	struct friction_law law;
	double friction;
	double bound;        /* the size of a fixed section */
	double lower, upper; /* of the normal part */
};

/* Of a row that is no contact: its normal part lies in a range, and the rest in a disc. */
struct row_limits {
	double lower, upper, cap;
};

CCP_INLINE bool is_bound(double bound)
{
	return fabs(bound) < CCP_BOUNDLESS;
}

CCP_INLINE struct friction_set set_of_contact(struct friction_law law, double friction,
                                              double bound)
{
	const struct friction_set set = {law, friction, bound, 0, CCP_BOUNDLESS};
	return set;
}

CCP_INLINE struct section section_disc(void)
{
	const struct section disc = {0, 1, 0, {0, 1, 0}, 1, 0};
	return disc;
}

CCP_INLINE struct friction_set set_of_limits(struct row_limits limits)
{
	const struct friction_set set = {
		{FRICTION_FIXED, section_disc()}, 0, limits.cap, limits.lower, limits.upper};
	return set;
}

/* Around the disc. */
CCP_INLINE struct section section_square(void)
{
	const struct section square = {4, 1, 1, {0, 1, 0}, 0, 1};
	return square;
}

/* Within the disc, with a corner on the first tangent. */
CCP_INLINE struct section section_polygon(int facets)
{
	const double half = CCP_PI / facets;
	const struct section polygon = {
		facets, cos(half), sin(half), {0, cos(half), sin(half)}, cos(2 * half), sin(2 * half)};
	return polygon;
}

CCP_INLINE vec3 tangent_part(vec3 v)
{
	return vec_of(0, v.y, v.z);
}

CCP_INLINE vec3 quarter_turn(vec3 v)
{
	return vec_of(0, -v.z, v.y);
}

/* `way` is 1 or −1. */
CCP_INLINE vec3 next_facet(const struct section *s, vec3 out, double way)
{
	return vec_add_scaled(vec_scale(out, s->cosine), quarter_turn(out), way * s->sine);
}

/* A vector's tangential part, as seen from the facet that it points at. */
struct bearing {
	vec3 out, along; /* unit vectors */
	double reach, aside;
};

CCP_INLINE struct bearing bearing_of(const struct section *s, vec3 v)
{
	vec3 out = s->first;
	double reach = 0;
	if (s->facets == 0) {
		reach = sqrt(v.y * v.y + v.z * v.z);
		out = reach > 0 ? vec_scale(tangent_part(v), 1 / reach) : out;
	}
	vec3 facet = s->first;
	for (int k = 0; k < s->facets / 2; k++, facet = next_facet(s, facet, 1)) {
		const double toward = vec_dot(facet, v);
		if (fabs(toward) > reach) {
			reach = fabs(toward);
			out = vec_scale(facet, toward < 0 ? -1 : 1);
		}
	}
	const struct bearing b = {out, quarter_turn(out), reach,
	                          s->facets ? vec_dot(quarter_turn(out), v) : 0};
	return b;
}

CCP_INLINE vec3 from_bearing(const struct bearing *b, double normal, double reach, double aside)
{
	return vec_add_scaled(vec_add_scaled(vec_of(normal, 0, 0), b->out, reach), b->along, aside);
}

/* The most power that the section takes from a slip; for the disc, the slip speed. */
CCP_INLINE double section_support(const struct section *s, vec3 slip)
{
	const struct bearing b = bearing_of(s, slip);
	return s->apothem * b.reach + s->half_edge * fabs(b.aside);
}

/* The nearest point of the bearing's facet, in a section of that size. */
CCP_INLINE vec3 section_on_facet(const struct section *s, const struct bearing *b, double normal,
                                 double size)
{
	const double half = s->half_edge * size;
	return from_bearing(b, normal, s->apothem * size, real_clamp(b->aside, -half, half));
}

/* Keeps the normal part, and brings the rest to the nearest point of the section at that size. */
CCP_INLINE vec3 section_return(const struct section *s, vec3 v, double size)
{
	const struct bearing b = bearing_of(s, v);
	return b.reach <= s->apothem * size ? v : section_on_facet(s, &b, v.x, size);
}

/* The nearest point of the bearing's facet in the cone, where tangential distances weigh `ratio`
 * times normal ones. */
CCP_INLINE vec3 cone_on_facet(const struct section *s, double friction, const struct bearing *b,
                              double normal, double ratio)
{
	const double slope = friction * s->apothem;
	const double spread = friction * s->half_edge;
	const double pull = normal + ratio * slope * b->reach;
	const double on_facet = pull / (1 + ratio * slope * slope);
	if (on_facet >= 0 && fabs(b->aside) <= spread * on_facet)
		return from_bearing(b, on_facet, slope * on_facet, b->aside);
	const double on_edge = real_max(pull + ratio * spread * fabs(b->aside), 0) /
	                       (1 + ratio * (slope * slope + spread * spread));
	return from_bearing(b, on_edge, slope * on_edge, copysign(spread * on_edge, b->aside));
}

CCP_INLINE vec3 cone_nearest(const struct section *s, double friction, vec3 v, double ratio)
{
	const struct bearing b = bearing_of(s, v);
	const bool inside = v.x >= 0 && b.reach <= friction * s->apothem * v.x;
	return inside ? v : cone_on_facet(s, friction, &b, v.x, ratio);
}

CCP_INLINE double set_size(const struct friction_set *set, double normal)
{
	return set->law.kind == FRICTION_FIXED ? set->bound : set->friction * normal;
}

/* 1 for each part of the impulse that has any room, and otherwise 0. */
CCP_INLINE vec3 set_freedoms(const struct friction_set *set)
{
	const double across = set_size(set, 1) > 0;
	return vec_of(set->lower < set->upper, across, across);
}

/* Brings a trial impulse into the set, leaving a normal part within its range as it is. */
CCP_INLINE vec3 set_cut(const struct friction_set *set, vec3 trial)
{
	trial.x = real_clamp(trial.x, set->lower, set->upper);
	return section_return(&set->law.section, trial, set_size(set, trial.x));
}

/* The map whose fixed points, with trial = impulse − step × velocity, obey the law. `ratio` is the
 * normal step over the tangential one. For the convex laws it is a projection. */
CCP_INLINE vec3 set_return(const struct friction_set *set, vec3 trial, double ratio)
{
	return set->law.kind == FRICTION_RELAXED
	           ? cone_nearest(&set->law.section, set->friction, trial, ratio)
	           : set_cut(set, trial);
}

/* The nearest point of the set, whatever the law. */
CCP_INLINE vec3 set_nearest(const struct friction_set *set, vec3 v)
{
	return set->law.kind == FRICTION_FIXED ? set_cut(set, v)
	                                       : cone_nearest(&set->law.section, set->friction, v, 1);
}

/* With De Saxcé's term, under which the relaxed cone's solution obeys the coupled law. */
CCP_INLINE vec3 set_dilated(const struct friction_set *set, vec3 velocity)
{
	if (set->law.kind == FRICTION_COUPLED)
		velocity.x += set->friction * section_support(&set->law.section, velocity);
	return velocity;
}

/* The power by which a row breaks complementarity: 0 at a solution. */
CCP_INLINE double set_gap(const struct friction_set *set, vec3 impulse, vec3 velocity)
{
	const double size = set->law.kind == FRICTION_RELAXED ? 0 : set_size(set, impulse.x);
	const double pressed = velocity.x > 0 ? set->lower : set->upper;
	return vec_dot(impulse, velocity) - (is_bound(pressed) ? pressed * velocity.x : 0) +
	       (is_bound(size) ? size * section_support(&set->law.section, velocity) : 0);
}
