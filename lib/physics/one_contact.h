/* The exact impulse of one contact, whose velocity is block × impulse + rest. The block is
 * symmetric and positive definite. The tangential solves are those of Preclik et al. */
#pragma once

#include "physics/friction.h"

/* The tangential velocity, for a block whose normal part has gone into `rest`. */
CCP_INLINE vec3 slip_at(const mat3 *block, vec3 rest, vec3 friction)
{
	return tangent_part(vec_add(mat_apply(*block, friction), rest));
}

CCP_INLINE vec3 sticking_friction(const mat3 *b, vec3 rest)
{
	const double determinant = b->y.y * b->z.z - b->y.z * b->z.y;
	return vec_of(0, (b->y.z * rest.z - b->z.z * rest.y) / determinant,
	              (b->z.y * rest.y - b->y.y * rest.z) / determinant);
}

CCP_INLINE vec3 unit_of(vec3 v)
{
	return vec_scale(v, 1 / vec_length(v));
}

/* Newton's method on the angle. The answer lies between the sticking impulse's direction and that
 * of −rest, and a step that leaves this bracket is replaced by a bisection. */
CCP_INLINE vec3 slide_on_circle(const mat3 *block, vec3 rest, vec3 sticking, double radius)
{
	enum { MOST_STEPS = 50 };
	vec3 out = unit_of(sticking);
	vec3 low = out;
	vec3 high = unit_of(vec_scale(tangent_part(rest), -1));
	const double way = vec_dot(quarter_turn(low), high) < 0 ? -1 : 1;
	for (int k = 0; k < MOST_STEPS; k++) {
		const vec3 along = vec_scale(quarter_turn(out), way);
		const vec3 slip = slip_at(block, rest, vec_scale(out, radius));
		const double curvature =
			radius * vec_dot(along, mat_apply(*block, along)) + real_max(-vec_dot(slip, out), 0);
		const double turn = -vec_dot(slip, along) / curvature;
		const vec3 next = unit_of(vec_add_scaled(out, along, turn));
		if (!(fabs(turn) > 1e-9))
			return vec_scale(next, radius);
		*(turn > 0 ? &low : &high) = out;
		const bool inside = way * vec_dot(quarter_turn(low), next) >= 0 &&
		                    way * vec_dot(quarter_turn(next), high) >= 0;
		out = inside ? next : unit_of(vec_add(low, high));
	}
	return vec_scale(out, radius);
}

/* Enumerates the facets. The winner is the one that best meets the conditions of a minimum, since
 * objectives near a corner differ by less than their rounding. */
CCP_INLINE vec3 slide_on_polygon(const struct section *s, const mat3 *block, vec3 rest, double size)
{
	vec3 best = vec_of(0, 0, 0);
	double least = (double)INFINITY;
	vec3 out = s->first;
	for (int k = 0; k < s->facets; k++, out = next_facet(s, out, 1)) {
		const vec3 along = quarter_turn(out);
		const vec3 middle = vec_scale(out, s->apothem * size);
		const double stiffness = vec_dot(along, mat_apply(*block, along));
		const double aside = -vec_dot(slip_at(block, rest, middle), along) / stiffness;
		const vec3 point = vec_add_scaled(
			middle, along, real_clamp(aside, -s->half_edge * size, s->half_edge * size));
		const vec3 trial =
			vec_add_scaled(point, slip_at(block, rest, point), -1 / (block->y.y + block->z.z));
		const vec3 error = vec_sub(section_return(s, trial, size), point);
		if (vec_dot(error, error) < least) {
			least = vec_dot(error, error);
			best = point;
		}
	}
	return best;
}

/* The impulse with that normal part whose friction dissipates most. */
CCP_INLINE vec3 with_friction(const struct friction_set *set, const mat3 *block, vec3 rest,
                              double normal)
{
	const struct section *s = &set->law.section;
	const double size = set_size(set, normal);
	const vec3 loaded = vec_add_scaled(rest, block->x, normal);
	vec3 impulse = size > 0 ? sticking_friction(block, loaded) : vec_of(0, 0, 0);
	if (bearing_of(s, impulse).reach > s->apothem * size)
		impulse = s->facets ? slide_on_polygon(s, block, loaded, size)
		                    : slide_on_circle(block, loaded, impulse, size);
	impulse.x = normal;
	return impulse;
}

/* The speed that must be 0 if the contact is loaded, and otherwise not negative. */
CCP_INLINE double parting_speed(const struct friction_set *set, const mat3 *block, vec3 rest,
                                vec3 impulse)
{
	const vec3 u = vec_add(mat_apply(*block, impulse), rest);
	const bool floats = set->law.kind == FRICTION_RELAXED;
	return floats ? u.x - set->friction * section_support(&set->law.section, u) : u.x;
}

/* For a set_of_limits. With the normal part eliminated, the problem is one of friction alone. It is
 * convex in that part, so a bound that its answer passes is the one that holds. */
CCP_INLINE vec3 solve_limited_row(const struct friction_set *set, const mat3 *block, vec3 rest)
{
	const vec3 share = vec_scale(block->x, 1 / block->x.x);
	const mat3 reduced = mat_add_scaled(*block, mat_outer(share, block->x), -1);
	const vec3 across = with_friction(set, &reduced, vec_add_scaled(rest, share, -rest.x), 0);
	const double normal = -rest.x / block->x.x - vec_dot(share, across);
	const double held = real_clamp(normal, set->lower, set->upper);
	return held == normal ? vec_of(normal, across.y, across.z)
	                      : with_friction(set, block, rest, held);
}

/* Finds the normal impulse by doubling until the contact parts, and then by false position. */
CCP_INLINE vec3 solve_one_contact(const struct friction_set *set, const mat3 *block, vec3 rest)
{
	enum { MOST_STEPS = 60 };
	vec3 impulse = with_friction(set, block, rest, 0);
	double low = 0;
	double at_low = parting_speed(set, block, rest, impulse);
	if (at_low >= 0)
		return impulse;
	const vec3 sticking = vec_scale(mat_apply(mat_inverse(*block), rest), -1);
	if (vec_is_zero(vec_sub(set_cut(set, sticking), sticking)))
		return sticking;
	double high = 0;
	double at_high = 0;
	double normal = -at_low / block->x.x;
	for (int k = 0, last = 0; k < MOST_STEPS; k++) {
		impulse = with_friction(set, block, rest, normal);
		const double speed = parting_speed(set, block, rest, impulse);
		if (!(fabs(speed) > 1e-15 * (vec_length(rest) + block->x.x * normal)))
			break;
		const int side = speed < 0 ? -1 : 1;
		*(side < 0 ? &low : &high) = normal;
		*(side < 0 ? &at_low : &at_high) = speed;
		/* The end that stays twice is drawn in (the Illinois rule). */
		*(side < 0 ? &at_high : &at_low) *= side == last ? 0.5 : 1;
		last = side;
		normal = high > 0 ? low + (high - low) * at_low / (at_low - at_high) : 2 * low;
	}
	return impulse;
}
