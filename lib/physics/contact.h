/* The arithmetic of a contact, over the lane type of triple.h: between bodies of any shape if the
 * file defines CCP_RIGID, and otherwise between spheres.
 *
 * Everything is in the world frame, so no tangent basis is needed. */
#pragma once

#include "physics/triple.h"

/* What a record holds. The two numbers say how the velocities answer a load. */
struct body_state {
	struct triple linear;
	lane lightness;
	struct triple rim;
	lane rim_lightness;
};

/* A diagonal metric on a contact's impulse. */
struct metric {
	lane normal, tangent;
};

/* A vector taken apart along a normal. */
struct parts {
	lane normal;
	struct triple tangent;
};

CCP_INLINE struct parts parts_of(struct triple vector, struct triple normal)
{
	const lane along = triple_dot(vector, normal);
	return (struct parts){along, triple_add_scaled(vector, normal, -along)};
}

#ifdef CCP_RIGID
#include "physics/rigid_contact.h"
#else
#include "physics/sphere_contact.h"
#endif

/* The squared length of an impulse in a metric. */
CCP_INLINE lane metric_square(struct metric metric, struct triple normal, struct triple impulse)
{
	const lane along = triple_dot(impulse, normal);
	return metric.tangent * triple_dot(impulse, impulse) +
	       (metric.normal - metric.tangent) * along * along;
}

/* The squared change of velocity that a metric makes of an impulse. */
CCP_INLINE lane correction_square(struct metric metric, struct triple normal, struct triple impulse)
{
	const struct metric square = {metric.normal * metric.normal, metric.tangent * metric.tangent};
	return metric_square(square, normal, impulse);
}

/* Brings a trial impulse into the friction cone. The tangential part is cut to the cone's radius,
 * after the normal part has gained `lift` times the excess. A lift of 0 is Coulomb's law. */
CCP_INLINE struct triple cone_return(const struct contact *c, struct parts trial, lane lift)
{
	const lane square = triple_dot(trial.tangent, trial.tangent) + LANE_TINY;
	const lane inverse = lane_rsqrt(square);
	const lane excess = square * inverse - c->friction * trial.normal;
	const lane normal = contact_normal_bounded(c, trial.normal, trial.normal + lift * excess);
	const lane kept = lane_min(contact_radius(c, normal) * inverse, lane_of(1));
	return triple_add_scaled(triple_scale(c->normal, normal), trial.tangent, kept);
}

/* impulse − step × metric⁻¹ velocity */
CCP_INLINE struct parts contact_trial(const struct contact *c, struct triple impulse,
                                      struct triple velocity, struct metric metric, lane step)
{
	const lane normal_step = step / metric.normal;
	const lane tangent_step = step / metric.tangent;
	const struct parts slid =
		parts_of(triple_add_scaled(impulse, velocity, -tangent_step), c->normal);
	const lane normal =
		slid.normal + (tangent_step - normal_step) * triple_dot(velocity, c->normal);
	return (struct parts){normal, slid.tangent};
}

/* The lift that makes cone_return the projection in the metric, where `convex` is 1. */
CCP_INLINE lane cone_lift(const struct contact *c, struct metric metric, lane convex)
{
	const lane pull = c->friction * metric.tangent;
	return convex * pull / (metric.normal + c->friction * pull);
}

/* De Saxcé's term, friction × slip speed: added to the normal velocity, it makes the convex
 * problem's solution obey Coulomb's law. */
CCP_INLINE lane contact_dilation(const struct contact *c, struct triple velocity)
{
	const struct triple slip = parts_of(velocity, c->normal).tangent;
	const lane square = triple_dot(slip, slip);
	return c->friction * square * lane_rsqrt(square + LANE_TINY);
}
