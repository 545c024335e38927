/* A contact between spheres, for contact.h to include. A body's spin enters as its rim velocity,
 * radius × angular velocity. */
#pragma once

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

CCP_INLINE struct pair_state pair_state_of(struct body_state a, struct body_state b)
{
	return (struct pair_state){{triple_sub(b.linear, a.linear), triple_add(b.rim, a.rim)},
	                           a.lightness + b.lightness,
	                           a.rim_lightness + b.rim_lightness};
}

CCP_INLINE struct triple twist_rim(struct twist load, bool is_b)
{
	(void)is_b;
	return load.rim;
}

/* u = Dᵀv + r: the velocity of b's contact point relative to a's. */
CCP_INLINE struct triple contact_velocity(const struct contact *c, struct twist motion)
{
	return triple_add_scaled(triple_add(motion.linear, c->r), triple_cross(c->normal, motion.rim),
	                         c->arm);
}

CCP_INLINE struct triple contact_softened(const struct contact *c, struct triple velocity,
                                          struct triple impulse)
{
	(void)c, (void)impulse;
	return velocity;
}

/* D impulse */
CCP_INLINE struct twist contact_load(const struct contact *c, struct triple impulse)
{
	return (struct twist){impulse, triple_scale(triple_cross(impulse, c->normal), c->arm)};
}

/* The contact's own block of N. It is too cheap to keep. */
CCP_INLINE struct metric contact_block(const struct contact *c, struct pair_state state)
{
	const lane normal = state.linear + LANE_TINY;
	return (struct metric){normal, normal + c->arm * c->arm * state.rim};
}

CCP_INLINE void contact_weigh(struct contact *c, struct pair_state state)
{
	(void)c, (void)state;
}

/* The greater of two normal impulses, within the contact's bounds. */
CCP_INLINE lane contact_normal_bounded(const struct contact *c, lane trial, lane lifted)
{
	(void)c;
	return lane_max(lane_max(trial, lane_of(0)), lifted);
}

CCP_INLINE lane contact_radius(const struct contact *c, lane normal)
{
	return c->friction * normal;
}

CCP_INLINE lane contact_bound_power(const struct contact *c, struct triple velocity)
{
	(void)c, (void)velocity;
	return lane_of(0);
}

CCP_INLINE lane_mask is_loaded(struct triple normal, struct triple impulse)
{
	return triple_dot(impulse, normal) > 0;
}
