/* The assembly of joints.
 *
 * A row asks that its error be 0 at the step's end. The error there is found by moving the bodies
 * at the velocities that they have, so only the change of those is linearised. That is one Newton
 * step of SHAKE: a joint is open by O(h³), and takes no energy. */
#pragma once

#include "backend/kernels/assembling.h"
#include "backend/kernels/moving.h"
#include "physics/joint.h"

/* A joint, as one of its coordinates sees it. Angles count as lengths, times `unit`. */
struct joint_step {
	const struct ccp_view *v;
	size_t joint;
	struct ccp_pair ends;
	struct joint_pose now, next;
	double size, most_recovery;
	int coordinate;
	double unit;
	struct ccp_coupling coupling;
	vec3 start, forced; /* the row's velocity, and what forces add to it */
};

CCP_INLINE struct placement placement_ahead(const struct ccp_view *v, size_t row)
{
	struct placement p = placement_at(v, row);
	if (row < v->bodies.count) {
		vec3 spin = v->bodies.spin[row];
		p.position = vec_add_scaled(p.position, v->bodies.velocity[row], v->world.time_step);
		p.orientation = turned_freely(v, row, &spin);
	}
	return p;
}

/* `gain` is added to the velocity of every body. */
CCP_INLINE vec3 row_velocity(const struct joint_step *s, struct ccp_motions m, vec3 gain)
{
	vec3 sum = coupled_velocity(&s->coupling, s->ends, s->v->bodies.count, m);
	const double sides =
		(double)(s->ends.b < s->v->bodies.count) - (double)(s->ends.a < s->v->bodies.count);
	return s->coordinate == CCP_SLIDE ? vec_add_scaled(sum, gain, sides) : sum;
}

/* Both levers end at b's anchor, which keeps angular momentum, and lets b slide along a. */
CCP_INLINE void take_coordinate(struct joint_step *s, int coordinate)
{
	const struct ccp_view *v = s->v;
	const vec3 none = vec_of(0, 0, 0);
	s->coordinate = coordinate;
	s->unit = coordinate == CCP_TURN ? s->size : 1;
	s->coupling =
		(struct ccp_coupling){none, coordinate == CCP_TURN ? s->size : 0, none, 0, 0, 0, 0};
	if (coordinate == CCP_SLIDE) {
		const vec3 of_a = s->now.anchor[spans_a_distance(v->joints.type[s->joint]) ? 0 : 1];
		s->coupling.lever_a =
			s->ends.a < v->bodies.count ? vec_sub(of_a, v->bodies.position[s->ends.a]) : none;
		s->coupling.lever_b = s->ends.b < v->bodies.count
		                          ? vec_sub(s->now.anchor[1], v->bodies.position[s->ends.b])
		                          : none;
	}
	s->start = row_velocity(s, (struct ccp_motions){v->bodies.velocity, v->bodies.spin}, none);
	s->forced =
		row_velocity(s, (struct ccp_motions){v->bodies.extra_velocity, v->bodies.extra_spin},
	                 vec_scale(v->world.gravity, v->world.time_step));
}

/* The share of an error of that length that is left for later steps, so that a joint that starts
 * open is closed gently. */
CCP_INLINE double share_left(const struct joint_step *s, double error)
{
	const double length = fabs(error) * s->unit;
	return length > s->most_recovery ? 1 - s->most_recovery / length : 0;
}

/* The normal part of r that ends the step on `then`, for a coordinate that should be at `now`. */
CCP_INLINE double speed_to(const struct joint_step *s, double now, double then)
{
	const double error = s->now.value[s->coordinate] - now;
	return vec_dot(s->forced, s->now.axis[s->coordinate]) +
	       (s->next.value[s->coordinate] - then - error * share_left(s, error)) * s->unit /
	           s->v->world.time_step;
}

CCP_INLINE double free_speed(const struct joint_step *s)
{
	return vec_dot(vec_add(s->start, s->forced), s->now.axis[s->coordinate]);
}

CCP_INLINE double impulse_of(const struct joint_step *s, double effort)
{
	return fabs(effort) < CCP_BOUNDLESS ? effort * s->v->world.time_step / s->unit : effort;
}

/* These three set the row's bounds, and return the normal part of r. */
CCP_INLINE double hold_along(struct joint_step *s, struct ccp_coupling *c)
{
	const struct ccp_joints *joints = &s->v->joints;
	const struct ccp_motor motor = joints->motor[s->joint][s->coordinate];
	const struct ccp_samples f = samples_of(s->v, motor.function);
	if (is_held_along(joints, s->joint, s->coordinate)) {
		c->lower = -CCP_BOUNDLESS;
		c->upper = CCP_BOUNDLESS;
		return speed_to(s, held_at(joints, s->joint), held_at(joints, s->joint));
	}
	if (motor.kind == CCP_BY_POSITION || motor.kind == CCP_BY_SPEED) {
		c->upper = impulse_of(s, joints->freedom[s->joint][s->coordinate].most_effort);
		c->lower = -c->upper;
		return motor.kind == CCP_BY_SPEED ? free_speed(s) - f.middle * s->unit
		                                  : speed_to(s, f.start, f.end);
	}
	c->lower = c->upper = motor.kind == CCP_BY_EFFORT ? impulse_of(s, f.middle) : 0;
	return free_speed(s);
}

/* Only the nearer limit acts. */
CCP_INLINE double limit_along(struct joint_step *s, struct ccp_coupling *c)
{
	const struct ccp_freedom *f = &s->v->joints.freedom[s->joint][s->coordinate];
	const double now = s->now.value[s->coordinate];
	const double next =
		s->next.value[s->coordinate] +
		vec_dot(s->forced, s->now.axis[s->coordinate]) * s->v->world.time_step / s->unit;
	const bool at_lower = next - f->lower < f->upper - next;
	const bool locked = f->lower == f->upper;
	c->lower = at_lower && !locked ? 0 : -CCP_BOUNDLESS;
	c->upper = at_lower || locked ? CCP_BOUNDLESS : 0;
	return speed_to(s, real_clamp(now, f->lower, f->upper), at_lower ? f->lower : f->upper);
}

/* A spring that the step resolves is explicit, and keeps its energy. A stiffer one is implicit, as
 * a soft row, and so is stable. */
CCP_INLINE double spring_along(struct joint_step *s, struct ccp_coupling *c)
{
	const double resolved = 0.05;
	const struct ccp_freedom *f = &s->v->joints.freedom[s->joint][s->coordinate];
	const vec3 axis = s->now.axis[s->coordinate];
	const double h = s->v->world.time_step;
	const double stretch = s->now.value[s->coordinate] - f->rest;
	const double yielding = f->damping + h * f->stiffness;
	const double mobility = mobility_along(s->v, s->ends.a, c->lever_a, c->turning, axis) +
	                        mobility_along(s->v, s->ends.b, c->lever_b, c->turning, axis);
	if (h * yielding * mobility < resolved * s->unit * s->unit) {
		c->lower = c->upper =
			impulse_of(s, -f->stiffness * stretch - f->damping * vec_dot(s->start, axis) / s->unit);
		return free_speed(s);
	}
	c->lower = -CCP_BOUNDLESS;
	c->upper = CCP_BOUNDLESS;
	c->softness = s->unit * s->unit / (h * yielding);
	return free_speed(s) + s->unit * stretch * f->stiffness / yielding;
}

CCP_INLINE void assemble_joint_row(struct joint_step *s, size_t row)
{
	const struct ccp_joint_rows *rows = &s->v->joint_rows;
	const int kind = rows->role[row] / CCP_COORDINATES;
	take_coordinate(s, rows->role[row] % CCP_COORDINATES);
	const vec3 axis = s->now.axis[s->coordinate];
	struct ccp_coupling c = s->coupling;
	const double along = kind == CCP_HOLDING    ? hold_along(s, &c)
	                     : kind == CCP_LIMITING ? limit_along(s, &c)
	                                            : spring_along(s, &c);
	vec3 across = vec_add(s->start, s->forced);
	if (kind == CCP_HOLDING && is_held_across(s->v->joints.type[s->joint], s->coordinate)) {
		const vec3 now = s->now.error[s->coordinate];
		const vec3 error =
			vec_add_scaled(s->next.error[s->coordinate], now, -share_left(s, vec_length(now)));
		across = vec_add_scaled(s->forced, error, s->unit / s->v->world.time_step);
		c.cap = CCP_BOUNDLESS;
	}
	const bool swapped = s->ends.b >= s->v->bodies.count;
	const double sign = swapped ? -1 : 1;
	rows->normal[row] = vec_scale(axis, sign);
	rows->r[row] = vec_scale(vec_add_scaled(part_across(across, axis), axis, along), sign);
	rows->coupling[row] = (struct ccp_coupling){swapped ? c.lever_b : c.lever_a,
	                                            c.turning,
	                                            swapped ? c.lever_a : c.lever_b,
	                                            c.cap,
	                                            c.lower,
	                                            c.upper,
	                                            c.softness};
}

/* A joint's first row does all its rows. */
CCP_KERNEL(assemble_joint, ccp_assembling)
{
	const struct ccp_view *v = &k->v;
	const int32_t joint = v->joint_rows.joint[i];
	if (i > 0 && v->joint_rows.joint[i - 1] == joint)
		return;
	const double h = v->world.time_step;
	struct joint_step s;
	s.v = v;
	s.joint = (size_t)joint;
	s.ends = v->joints.ends[joint];
	s.size = v->bodies.radius[s.ends.b < v->bodies.count ? smaller_body(v, s.ends) : s.ends.a];
	s.most_recovery =
		real_max(1e-3 * s.size, h * sqrt(0.06 * vec_length(v->world.gravity) * s.size));
	s.now = joint_pose_at(v, s.joint);
	s.next = joint_pose_of(&v->joints, s.joint, placement_ahead(v, s.ends.a),
	                       placement_ahead(v, s.ends.b), s.now.value[CCP_TURN]);
	v->joints.angle[joint] = s.now.value[CCP_TURN];
	for (size_t row = i; row < v->joint_rows.count && v->joint_rows.joint[row] == joint; row++)
		assemble_joint_row(&s, row);
}
