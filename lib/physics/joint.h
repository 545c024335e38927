/* Where a joint stands: its coordinates, and how far it is from holding. */
#pragma once

#include "frame/views.h"

struct placement {
	vec3 position;
	quat orientation;
};

struct joint_pose {
	vec3 anchor[2];             /* of a and b, in the world */
	vec3 axis[CCP_COORDINATES]; /* along which each coordinate grows */
	double value[CCP_COORDINATES];
	vec3 error[CCP_COORDINATES]; /* b's anchor less a's, and b's rotation from a */
};

/* Of a body, or of the world. */
CCP_INLINE struct placement placement_at(const struct ccp_view *v, size_t row)
{
	if (row >= v->bodies.count)
		return (struct placement){{0, 0, 0}, {1, 0, 0, 0}};
	return (struct placement){v->bodies.position[row], v->bodies.orientation[row]};
}

CCP_INLINE bool spans_a_distance(int type)
{
	return type == CCP_DISTANCE || type == CCP_SPRING;
}

/* Whether a joint's type leaves a coordinate free, and whether it holds the two directions across
 * it. */
CCP_INLINE bool is_free_along(int type, int coordinate)
{
	if (coordinate == CCP_SLIDE)
		return type == CCP_PRISMATIC || type == CCP_CYLINDRICAL || spans_a_distance(type);
	return type != CCP_PRISMATIC && type != CCP_FIXED;
}

CCP_INLINE bool is_held_across(int type, int coordinate)
{
	return !spans_a_distance(type) && (coordinate == CCP_SLIDE || type != CCP_SPHERICAL);
}

/* Whether the coordinate itself is held, at `held_at`. */
CCP_INLINE bool is_held_along(const struct ccp_joints *joints, size_t j, int coordinate)
{
	return !is_free_along(joints->type[j], coordinate) ||
	       (joints->type[j] == CCP_DISTANCE && coordinate == CCP_SLIDE &&
	        !ccp_has_limits(&joints->freedom[j][CCP_SLIDE]) &&
	        joints->motor[j][CCP_SLIDE].kind == CCP_NO_MOTOR);
}

CCP_INLINE double held_at(const struct ccp_joints *joints, size_t j)
{
	return joints->type[j] == CCP_DISTANCE ? joints->freedom[j][CCP_SLIDE].rest : 0;
}

/* The turn is taken in the revolution nearest to `near`. Errors are given only across the axes. */
CCP_INLINE struct joint_pose joint_pose_of(const struct ccp_joints *joints, size_t j,
                                           struct placement a, struct placement b, double near)
{
	const int type = joints->type[j];
	const quat of_a = quat_multiply(a.orientation, joints->axes_a[j]);
	const quat of_b = quat_multiply(b.orientation, joints->axes_b[j]);
	const quat between = quat_multiply(quat_inverse(of_a), of_b);
	const vec3 axis = quat_rotate(of_a, vec_of(0, 0, 1));
	const vec3 other = quat_rotate(of_b, vec_of(0, 0, 1));
	const vec3 swing = vec_cross(axis, other);
	struct joint_pose p;
	p.anchor[0] = vec_add(a.position, quat_rotate(a.orientation, joints->anchor_a[j]));
	p.anchor[1] = vec_add(b.position, quat_rotate(b.orientation, joints->anchor_b[j]));
	const vec3 apart = vec_sub(p.anchor[1], p.anchor[0]);
	p.axis[CCP_SLIDE] = spans_a_distance(type) ? unit_or(apart, axis) : axis;
	p.value[CCP_SLIDE] = vec_dot(apart, p.axis[CCP_SLIDE]);
	p.error[CCP_SLIDE] = part_across(apart, p.axis[CCP_SLIDE]);
	p.error[CCP_TURN] = swing;
	if (type == CCP_SPHERICAL) {
		p.axis[CCP_TURN] = unit_or(swing, any_perpendicular(axis));
		p.value[CCP_TURN] = atan2(vec_length(swing), vec_dot(axis, other));
	} else {
		const double angle = 2 * atan2(between.z, between.w);
		p.axis[CCP_TURN] = axis;
		p.value[CCP_TURN] = angle + 2 * CCP_PI * rint((near - angle) / (2 * CCP_PI));
	}
	return p;
}

CCP_INLINE struct joint_pose joint_pose_at(const struct ccp_view *v, size_t j)
{
	return joint_pose_of(&v->joints, j, placement_at(v, v->joints.ends[j].a),
	                     placement_at(v, v->joints.ends[j].b), v->joints.angle[j]);
}

/* By how much a joint is open or past its limits: a length for the slide, an angle for the turn. */
CCP_INLINE double joint_error(const struct ccp_joints *joints, size_t j, const struct joint_pose *p,
                              int coordinate)
{
	const struct ccp_freedom *f = &joints->freedom[j][coordinate];
	const double value = p->value[coordinate];
	const double along = is_held_along(joints, j, coordinate)
	                         ? value - held_at(joints, j)
	                         : value - real_clamp(value, f->lower, f->upper);
	const double across =
		is_held_across(joints->type[j], coordinate) ? vec_length(p->error[coordinate]) : 0;
	return sqrt(along * along + across * across);
}
