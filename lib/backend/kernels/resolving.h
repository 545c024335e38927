/* What follows a step's own solve: the bounce, the solve for positions, and the new velocities.
 *
 * The step's solve is inelastic, and its velocities move the bodies: one that hits something ends
 * the step just touching it. The bounce is Moreau's impact law over the contacts that have closed,
 * and gives the velocities that the bodies keep. */
#pragma once

#include "backend/kernels/kernel.h"
#include "physics/relative.h"

struct ccp_resolving {
	struct ccp_view v;
	struct ccp_motions step, bounce, position; /* the changes that each solve makes */
	const vec3 *step_r;
	vec3 *step_impulse;
	vec3 *r, *impulse; /* of the solve at hand */
	const struct ccp_coupling *step_coupling;
	struct ccp_coupling *coupling; /* of the position solve, if there are joints */
	const struct ccp_pair *rows;
	const vec3 *normal;
	double share; /* of the way from the step's velocities to the bounce's */
};

CCP_KERNEL(relax_impulse, ccp_resolving)
{
	k->impulse[i] = vec_scale(k->impulse[i], k->share);
}

struct impact {
	double free;   /* the normal velocity that the contact would reach */
	double speed;  /* at which it hits; negative if it was parting, and 0 if it was at rest */
	double offset; /* what to add to a rebound, since a step's velocity is that of its middle */
};

/* The speed is that of a parabola, so a ball with a restitution of 1 keeps its height. */
CCP_INLINE struct impact impact_at(const struct ccp_view *v, size_t c)
{
	const double h = v->world.time_step;
	const double start = vec_dot(starting_relative_velocity(v, c), v->contacts.normal[c]);
	const double gain = -vec_dot(forced_relative_velocity(v, c), v->contacts.normal[c]);
	const double now = gain / 2 - start;
	const double speed =
		now > 0 ? sqrt(real_max(now * now + 2 * gain * real_max(v->contacts.gap[c], 0) / h, 0))
				: now;
	const double resting = 2 * real_max(h * vec_length(v->world.gravity), fabs(gain)) +
	                       1e-9 * smaller_radius(v, c) / h;
	const bool bounces = fabs(speed) > resting && v->contacts.restitution[c] > 0;
	return (struct impact){start - gain, bounces ? speed : 0, gain / 2};
}

CCP_INLINE bool has_closed(const struct ccp_resolving *k, size_t c)
{
	return vec_dot(k->step_impulse[c], k->v.contacts.normal[c]) > 0;
}

/* Counts the contacts that bounce. One that is still open gets room for any speed. */
CCP_KERNEL(pose_bounce, ccp_resolving)
{
	const struct ccp_view *v = &k->v;
	k->r[i] = k->step_r[i];
	k->impulse[i] = k->step_impulse[i];
	if (i >= v->contacts.count)
		return;
	const vec3 normal = v->contacts.normal[i];
	if (!has_closed(k, i)) {
		k->r[i] = vec_add_scaled(k->r[i], normal, 100 * smaller_radius(v, i) / v->world.time_step);
		return;
	}
	const struct impact impact = impact_at(v, i);
	const double change = impact.free -
	                      (v->contacts.restitution[i] * impact.speed + impact.offset) -
	                      vec_dot(k->r[i], normal);
	if (impact.speed != 0)
		k->r[i] = vec_add_scaled(k->r[i], normal, impact.speed > 0 ? real_min(change, 0) : change);
	totals->sum[0] += impact.speed > 0;
}

/* Twice the work of the impulses is sum[0] + sum[1] × share + sum[2] × share². Sum 3 is what it
 * would be with no friction and no loss. */
CCP_KERNEL(weigh_bounce, ccp_resolving)
{
	const struct ccp_view *v = &k->v;
	const vec3 normal = v->contacts.normal[i];
	const vec3 free = vec_add(starting_relative_velocity(v, i), forced_relative_velocity(v, i));
	const vec3 step = relative_velocity(v, i, k->step);
	const vec3 more = vec_sub(relative_velocity(v, i, k->bounce), step);
	const vec3 through = vec_add_scaled(step, free, 2);
	const vec3 added = vec_sub(k->impulse[i], k->step_impulse[i]);
	const struct impact impact = impact_at(v, i);
	const double lossless = impact.speed != 0 ? impact.free + impact.speed + impact.offset
	                                          : vec_dot(vec_add(through, more), normal);
	totals->sum[0] += vec_dot(k->step_impulse[i], through);
	totals->sum[1] += vec_dot(added, through) + vec_dot(k->step_impulse[i], more);
	totals->sum[2] += vec_dot(added, more);
	totals->sum[3] += vec_dot(k->impulse[i], normal) * lossless;
}

CCP_INLINE vec3 part_way(vec3 from, vec3 to, double share)
{
	return vec_add_scaled(from, vec_sub(to, from), share);
}

CCP_KERNEL(temper_bounce, ccp_resolving)
{
	k->step_impulse[i] = part_way(k->step_impulse[i], k->impulse[i], k->share);
}

/* In the position solve a joint holds what it has, and a limit keeps its room. Whatever has a force
 * of its own, such as a spring, lets go. */
CCP_INLINE void pose_joint_position(const struct ccp_resolving *k, size_t row)
{
	struct ccp_coupling *c = &k->coupling[row];
	const bool low = c->lower > -CCP_BOUNDLESS;
	const bool high = c->upper < CCP_BOUNDLESS;
	const double room = vec_dot(
		k->normal[row],
		vec_add(k->step_r[row], coupled_velocity(c, k->rows[row], k->v.bodies.count, k->step)));
	k->r[row] = vec_scale(k->normal[row], low == high ? 0
	                                      : low       ? real_max(room, 0)
	                                                  : real_min(room, 0));
	if ((low && high) || c->softness > 0)
		c->lower = c->upper = c->softness = 0;
}

/* Tasora's position solve: its r is a contact's gap at the step's end, over h. */
CCP_KERNEL(pose_position, ccp_resolving)
{
	const struct ccp_contacts *c = &k->v.contacts;
	if (k->coupling)
		k->coupling[i] = k->step_coupling[i];
	if (k->coupling && i >= c->count) {
		pose_joint_position(k, i);
		return;
	}
	const vec3 velocity = vec_add(c->r[i], relative_velocity(&k->v, i, k->step));
	k->r[i] = vec_scale(c->normal[i], vec_dot(velocity, c->normal[i]) + c->post_r[i]);
}

/* The old velocities are kept, so that the frame can be solved again. */
CCP_KERNEL(take_velocity, ccp_resolving)
{
	const struct ccp_bodies *b = &k->v.bodies;
	const double h = k->v.world.time_step;
	const vec3 step_velocity = or_zero(k->step.velocity, i);
	const vec3 step_spin = or_zero(k->step.spin, i);
	const vec3 velocity = k->bounce.velocity
	                          ? part_way(step_velocity, k->bounce.velocity[i], k->share)
	                          : step_velocity;
	const vec3 spin = k->bounce.spin ? part_way(step_spin, k->bounce.spin[i], k->share) : step_spin;
	b->start_velocity[i] = b->velocity[i];
	b->start_spin[i] = b->spin[i];
	b->velocity[i] = vec_add(free_velocity_at(&k->v, i), velocity);
	b->spin[i] = vec_add(free_spin_at(&k->v, i), spin);
	if (b->correction)
		b->correction[i] = vec_scale(
			vec_add(vec_sub(step_velocity, velocity), or_zero(k->position.velocity, i)), h);
	if (b->turn)
		b->turn[i] = vec_scale(vec_add(vec_sub(step_spin, spin), or_zero(k->position.spin, i)), h);
}
