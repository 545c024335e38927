/* The arithmetic of a contact between spheres, over the lane type of triple.h.
 *
 * Everything is in the world frame, so no tangent basis is needed. A body's spin enters as its rim
 * velocity, radius × angular velocity. */
#pragma once

#include "physics/triple.h"

/* A motion or an impulse of a pair. The linear part is b's less a's, and the rim part their sum. */
struct twist {
	struct triple linear, rim;
};

struct pair_state {
	struct twist motion;
	lane linear, rim; /* the sums of 1 / mass, and of radius² / inertia */
};

struct contact {
	struct triple normal, r;
	lane arm, friction;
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

/* u = Dᵀv + r: the velocity of b's contact point relative to a's. */
CCP_INLINE struct triple contact_velocity(const struct contact *c, struct twist motion)
{
	return triple_add_scaled(triple_add(motion.linear, c->r), triple_cross(c->normal, motion.rim),
	                         c->arm);
}

/* D impulse */
CCP_INLINE struct twist contact_load(const struct contact *c, struct triple impulse)
{
	return (struct twist){impulse, triple_scale(triple_cross(impulse, c->normal), c->arm)};
}

/* The contact's own block of N, from the pair's sums of 1 / mass and radius² / inertia. */
CCP_INLINE struct metric contact_block(const struct contact *c, lane linear, lane rim)
{
	const lane normal = linear + LANE_TINY;
	return (struct metric){normal, normal + c->arm * c->arm * rim};
}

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
	const lane normal = lane_max(lane_max(trial.normal, lane_of(0)), trial.normal + lift * excess);
	const lane kept = lane_min(c->friction * normal * inverse, lane_of(1));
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
