/* The constraints that hold an impulse within its set, and the directions that they leave free. */
#pragma once

#include "physics/friction.h"

/* A projected point misses its boundary by rounding, which stays below this share of its size. */
#define FACE_SLACK 1e-12

/* The first and the last are the normal part's lower and upper bounds. */
enum { FACE_OPEN = 1, FACE_SLIDING = 2, FACE_CORNER = 4, FACE_FULL = 8 };

struct face {
	unsigned holds;     /* FACE_ bits */
	bool apex;          /* of a cone with friction */
	bool pinned;        /* the section is a point */
	vec3 first, second; /* outward normals: of a sliding contact, and of its corner's other facet */
	struct bearing bearing;
	double size;
};

CCP_INLINE struct face face_of(const struct friction_set *set, vec3 impulse)
{
	const struct section *s = &set->law.section;
	const double slope = set->law.kind == FRICTION_FIXED ? 0 : set->friction * s->apothem;
	struct face f;
	f.bearing = bearing_of(s, impulse);
	f.size = set_size(set, impulse.x);
	f.holds = impulse.x <= set->lower + FACE_SLACK * fabs(set->lower) ? FACE_OPEN : 0;
	if (is_bound(set->upper) && impulse.x >= set->upper - FACE_SLACK * fabs(set->upper))
		f.holds |= FACE_FULL;
	f.apex = impulse.x <= 0 && slope > 0;
	f.pinned = !(f.size > 0);
	f.first = vec_add(vec_of(-slope, 0, 0), f.bearing.out);
	f.second =
		vec_add(vec_of(-slope, 0, 0), next_facet(s, f.bearing.out, copysign(1.0, f.bearing.aside)));
	if (!f.pinned && f.bearing.reach >= s->apothem * f.size * (1 - FACE_SLACK)) {
		f.holds |= FACE_SLIDING;
		if (s->facets && fabs(f.bearing.aside) >= (s->half_edge - FACE_SLACK) * f.size)
			f.holds |= FACE_CORNER;
	}
	return f;
}

CCP_INLINE vec3 without(vec3 v, vec3 direction)
{
	return vec_add_scaled(v, direction, -vec_dot(v, direction) / vec_dot(direction, direction));
}

/* The nearest direction to v in which the impulse can move. */
CCP_INLINE vec3 face_tangent(const struct friction_set *set, const struct face *f, vec3 v)
{
	if (f->apex)
		return set_nearest(set, v);
	if (f->holds & FACE_OPEN)
		v.x = real_max(v.x, 0);
	if (f->holds & FACE_FULL)
		v.x = real_min(v.x, 0);
	if (f->pinned)
		return vec_of(v.x, 0, 0);
	const bool past_first = (f->holds & FACE_SLIDING) && vec_dot(v, f->first) > 0;
	if (!(f->holds & FACE_CORNER))
		return past_first ? without(v, f->first) : v;
	const bool past_second = vec_dot(v, f->second) > 0;
	if (!past_first && !past_second)
		return v;
	if (past_first && vec_dot(without(v, f->first), f->second) <= 0)
		return without(v, f->first);
	if (past_second && vec_dot(without(v, f->second), f->first) <= 0)
		return without(v, f->second);
	const vec3 edge = vec_cross(f->first, f->second);
	return vec_scale(edge, vec_dot(v, edge) / vec_dot(edge, edge));
}

CCP_INLINE bool face_is_curved(const struct friction_set *set, const struct face *f)
{
	return (f->holds & FACE_SLIDING) && set->law.section.facets == 0;
}

/* Projects on the directions that keep every constraint as it is: to first order, or if `straight`
 * exactly. */
CCP_INLINE mat3 face_projector(const struct friction_set *set, const struct face *f, bool straight)
{
	const double normal = f->holds & (FACE_OPEN | FACE_FULL) ? 0 : 1;
	if (f->pinned || !(f->holds & FACE_SLIDING))
		return mat_diagonal(normal, !f->pinned, !f->pinned);
	const bool stays = (f->holds & FACE_CORNER) || (straight && face_is_curved(set, f));
	const vec3 ray = vec_cross(f->first, f->holds & FACE_CORNER ? f->second : f->bearing.along);
	const mat3 on_ray = mat_scale(mat_outer(ray, ray), normal / vec_dot(ray, ray));
	return stays ? on_ray : mat_add(on_ray, mat_outer(f->bearing.along, f->bearing.along));
}

/* What a round boundary adds to the objective's second derivative along it. */
CCP_INLINE double face_curvature(const struct friction_set *set, const struct face *f,
                                 vec3 gradient)
{
	if (!face_is_curved(set, f))
		return 0;
	return real_max(-vec_dot(gradient, f->first), 0) / (vec_dot(f->first, f->first) * f->size);
}

/* The end of a step. One that runs along a facet stops at its corner: the nearest point of the set
 * would lie on the next facet, so that a search could close in on the corner for ever. One along a
 * round boundary is shortened as a step of `lead` times the whole gradient would be. */
CCP_INLINE vec3 face_advance(const struct friction_set *set, vec3 impulse, vec3 step, vec3 gradient,
                             double lead)
{
	const struct section *s = &set->law.section;
	const struct face f = face_of(set, impulse);
	const double level = 1e-9 * vec_length(step);
	const bool on_first = (f.holds & FACE_SLIDING) && fabs(vec_dot(step, f.first)) <= level;
	const bool on_second = (f.holds & FACE_CORNER) && fabs(vec_dot(step, f.second)) <= level;
	vec3 end = vec_add(impulse, step);
	if (on_first && s->facets == 0) {
		const double bend = lead * face_curvature(set, &f, gradient);
		end = vec_add_scaled(end, f.bearing.along,
		                     -vec_dot(step, f.bearing.along) * bend / (1 + bend));
	}
	if (s->facets == 0 || !(on_first || on_second))
		return set_nearest(set, end);
	const vec3 out = tangent_part(on_first ? f.first : f.second);
	const struct bearing b = {out, quarter_turn(out), vec_dot(out, end),
	                          vec_dot(quarter_turn(out), end)};
	return set->law.kind == FRICTION_FIXED ? section_on_facet(s, &b, real_max(end.x, 0), f.size)
	                                       : cone_on_facet(s, set->friction, &b, end.x, 1);
}

/* gradient · step, for a step to another point of the set. Where the step stays on the boundary,
 * the rounding of its normal part would swamp the rest, so the curvature gives that part. */
CCP_INLINE double face_slope(const struct friction_set *set, vec3 impulse, vec3 gradient, vec3 step)
{
	const struct face f = face_of(set, impulse);
	const vec3 downhill = face_tangent(set, &f, vec_scale(gradient, -1));
	const vec3 held = vec_add(gradient, downhill);
	const double climb = vec_dot(held, step);
	const double aside = vec_dot(step, f.bearing.along);
	const bool stays = climb <= 10 * FACE_SLACK * vec_length(held) * vec_length(impulse);
	return (stays ? face_curvature(set, &f, gradient) * aside * aside / 2 : climb) -
	       vec_dot(downhill, step);
}

/* One over the longest step that keeps impulse + step × direction in the set, or 0 if there is no
 * limit. The direction lies in the straight face. */
CCP_INLINE double face_crowding(const struct friction_set *set, vec3 impulse, vec3 direction)
{
	const struct section *s = &set->law.section;
	const struct face f = face_of(set, impulse);
	const double ahead = direction.x > 0 ? set->upper : set->lower;
	const bool meets = is_bound(ahead) && !(f.holds & (FACE_OPEN | FACE_FULL));
	double most = meets ? direction.x / (ahead - impulse.x) : 0;
	if (f.pinned || !is_bound(f.size) || face_is_curved(set, &f))
		return most;
	const double growth = set->law.kind == FRICTION_FIXED ? 0 : set->friction * direction.x;
	if (s->facets == 0) {
		const vec3 slip = tangent_part(direction);
		const double room = (f.size - f.bearing.reach) * (f.size + f.bearing.reach);
		const double half = vec_dot(impulse, slip) - f.size * growth;
		const double square = half * half + room * (vec_dot(slip, slip) - growth * growth);
		return real_max(most, (half + sqrt(real_max(square, 0))) / room);
	}
	vec3 facet = s->first;
	for (int k = 0; k < s->facets; k++, facet = next_facet(s, facet, 1)) {
		const double room = s->apothem * f.size - vec_dot(facet, impulse);
		if (room > 4 * FACE_SLACK * f.size)
			most = real_max(most, (vec_dot(facet, direction) - s->apothem * growth) / room);
	}
	return most;
}
