/* A row between bodies of any shape, for contact.h to include: see struct ccp_coupling.
 *
 * A body's rim velocity is its angular velocity in its principal axes, scaled so that it answers a
 * load as a sphere's does. So only the rows know of shapes. */
#pragma once

/* A bound beyond this is none. */
#define LANE_BOUNDLESS lane_of(1e30F)

/* A motion or an impulse of a pair. The linear part is b's less a's. */
struct twist {
	struct triple linear, rim_a, rim_b;
};

struct pair_state {
	struct twist motion;
	lane linear, rim_a, rim_b; /* the sum of 1 / mass, and each body's coefficient */
};

/* The velocity that each component of a rim velocity gives the row. */
struct arms {
	struct triple x, y, z;
};

struct contact {
	struct triple normal, r;
	lane friction, linear; /* the second is 0 in a row that only turns, and otherwise 1 */
	struct arms a, b;
	struct metric block;
	lane lower, upper, cap, softness;
};

CCP_INLINE struct triple arms_apply(const struct arms *arms, struct triple rim, struct triple sum)
{
	return triple_add_scaled(
		triple_add_scaled(triple_add_scaled(sum, arms->x, rim.x), arms->y, rim.y), arms->z, rim.z);
}

CCP_INLINE struct triple arms_load(const struct arms *arms, struct triple impulse)
{
	return (struct triple){triple_dot(arms->x, impulse), triple_dot(arms->y, impulse),
	                       triple_dot(arms->z, impulse)};
}

/* `root` is the angular velocity of each component. For body a, negate the other two. */
CCP_INLINE struct arms arms_of(struct arms root, struct triple lever, lane turning)
{
	return (struct arms){triple_add_scaled(triple_cross(root.x, lever), root.x, turning),
	                     triple_add_scaled(triple_cross(root.y, lever), root.y, turning),
	                     triple_add_scaled(triple_cross(root.z, lever), root.z, turning)};
}

CCP_INLINE struct pair_state pair_state_of(struct body_state a, struct body_state b)
{
	return (struct pair_state){{triple_sub(b.linear, a.linear), a.rim, b.rim},
	                           a.lightness + b.lightness,
	                           a.rim_lightness,
	                           b.rim_lightness};
}

CCP_INLINE struct triple twist_rim(struct twist load, bool is_b)
{
	return is_b ? load.rim_b : load.rim_a;
}

CCP_INLINE struct triple contact_velocity(const struct contact *c, struct twist motion)
{
	const struct triple own = triple_add_scaled(c->r, motion.linear, c->linear);
	return arms_apply(&c->b, motion.rim_b, arms_apply(&c->a, motion.rim_a, own));
}

/* With what the row's own impulse adds, if it is soft. */
CCP_INLINE struct triple contact_softened(const struct contact *c, struct triple velocity,
                                          struct triple impulse)
{
	return triple_add_scaled(velocity, c->normal, c->softness * triple_dot(impulse, c->normal));
}

CCP_INLINE struct twist contact_load(const struct contact *c, struct triple impulse)
{
	return (struct twist){triple_scale(impulse, c->linear), arms_load(&c->a, impulse),
	                      arms_load(&c->b, impulse)};
}

CCP_INLINE struct metric contact_block(const struct contact *c, struct pair_state state)
{
	(void)state;
	return c->block;
}

/* The row's own block of N, times an impulse. */
CCP_INLINE struct triple own_response(const struct contact *c, const struct pair_state *state,
                                      struct triple impulse)
{
	const struct triple linear = triple_scale(impulse, c->linear * state->linear);
	return arms_apply(
		&c->b, triple_scale(arms_load(&c->b, impulse), state->rim_b),
		arms_apply(&c->a, triple_scale(arms_load(&c->a, impulse), state->rim_a), linear));
}

/* Finds a diagonal metric that the block does not exceed: its normal entry and its greatest
 * tangential eigenvalue, raised for the coupling between the two. */
CCP_INLINE void contact_weigh(struct contact *c, struct pair_state state)
{
	const struct triple n = c->normal;
	const lane_mask steep = n.z * n.z > (real)0.5;
	const struct triple across = {lane_select(steep, n.z, -n.y),
	                              lane_select(steep, lane_of(0), n.x),
	                              lane_select(steep, -n.x, lane_of(0))};
	const struct triple s =
		triple_scale(across, lane_rsqrt(triple_dot(across, across) + LANE_TINY));
	const struct triple t = triple_cross(n, s);
	const struct triple of_n = own_response(c, &state, n);
	const struct triple of_s = own_response(c, &state, s);
	const lane ss = triple_dot(of_s, s);
	const lane st = triple_dot(of_s, t);
	const lane tt = triple_dot(own_response(c, &state, t), t);
	const lane normal = triple_dot(of_n, n) + c->softness + LANE_TINY;
	const lane tangent = (ss + tt) / 2 + lane_sqrt((ss - tt) * (ss - tt) / 4 + st * st) + LANE_TINY;
	const lane ns = triple_dot(of_n, s);
	const lane nt = triple_dot(of_n, t);
	const lane coupling = lane_sqrt((ns * ns + nt * nt) / normal / tangent);
	const lane raised = 1 + lane_select(c->friction + c->cap > 0, coupling, lane_of(0));
	c->block = (struct metric){normal * raised, tangent * raised};
}

CCP_INLINE lane contact_normal_bounded(const struct contact *c, lane trial, lane lifted)
{
	return lane_min(lane_max(lane_max(trial, c->lower), lifted), c->upper);
}

CCP_INLINE lane contact_radius(const struct contact *c, lane normal)
{
	return c->friction * normal + c->cap;
}

CCP_INLINE lane finite_or_zero(lane bound)
{
	return lane_select(lane_max(bound, -bound) < LANE_BOUNDLESS, bound, lane_of(0));
}

/* The power that a row takes out at its fixed bounds. With γᵀu it makes 0 at a solution. */
CCP_INLINE lane contact_bound_power(const struct contact *c, struct triple velocity)
{
	const struct parts u = parts_of(velocity, c->normal);
	return finite_or_zero(c->cap) * lane_sqrt(triple_dot(u.tangent, u.tangent)) -
	       finite_or_zero(lane_select(u.normal > 0, c->lower, c->upper)) * u.normal;
}

CCP_INLINE lane_mask is_loaded(struct triple normal, struct triple impulse)
{
	(void)normal;
	return triple_dot(impulse, impulse) > 0;
}
