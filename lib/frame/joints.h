/* The tables of joints, and of all else that is driven by functions of time. */
#pragma once

#include "frame/frame.h"

/* In a joint, the id of the world. */
enum { CCP_WORLD_ID = -1 };

/* A function of time is a row of `functions`, or this for 0. */
enum { CCP_NO_FUNCTION = -1 };

/* The values of these enums are stored in frames. A spring holds nothing rigidly. */
enum ccp_joint_type {
	CCP_SPHERICAL,
	CCP_REVOLUTE,
	CCP_PRISMATIC,
	CCP_CYLINDRICAL,
	CCP_FIXED,
	CCP_DISTANCE,
	CCP_SPRING,
	CCP_JOINT_TYPES
};

enum ccp_motor_kind { CCP_NO_MOTOR, CCP_BY_POSITION, CCP_BY_SPEED, CCP_BY_EFFORT, CCP_MOTOR_KINDS };

/* A joint has two coordinates, of b relative to a.
 *
 * The slide is how far b's anchor is along a's axis, or in a distance joint or a spring how far it
 * is from a's anchor. The turn is the angle about the axis, counted over whole revolutions, or in a
 * spherical joint the angle between the two axes. */
enum { CCP_SLIDE, CCP_TURN, CCP_COORDINATES };

/* A limit or an effort that is this large is none. */
#define CCP_BOUNDLESS 1e300

/* What acts along a coordinate. A distance joint with no limits and no motor holds `rest`. */
struct ccp_freedom {
	double lower, upper;
	double most_effort;              /* of a motor by position or speed */
	double stiffness, damping, rest; /* of a spring and a damper */
};

CCP_INLINE bool ccp_has_limits(const struct ccp_freedom *f)
{
	return f->lower > -CCP_BOUNDLESS || f->upper < CCP_BOUNDLESS;
}

struct ccp_motor {
	int32_t kind, function;
};

/* A joint's rows. Each has three unknowns: along an axis, and across it. A row of the first kind
 * holds what the joint's type holds, and drives its motor. The role is the kind × CCP_COORDINATES +
 * the coordinate. */
enum ccp_row_kind { CCP_HOLDING, CCP_LIMITING, CCP_SPRINGING, CCP_ROW_KINDS };

/* How a row takes hold of bodies of any shape. Its velocity is that of b's lever less a's, or if
 * `turning` is a length, that times their relative angular velocity; its normal part also gains
 * `softness` times the normal impulse. That impulse lies between two bounds, and the rest within
 * `cap` + friction × the normal impulse. */
struct ccp_coupling {
	vec3 lever_a;
	double turning;
	vec3 lever_b;
	double cap, lower, upper, softness;
};

struct ccp_joints {
	size_t count;
	int32_t *name, *type;
	int32_t *collides; /* whether its two bodies still touch each other */
	int64_t *a, *b;    /* one of them may be the world */
	/* In each body's own axes, from its centre of mass. The joint's axis is z, and both coordinates
	 * are 0 where the two sides are one. */
	vec3 *anchor_a, *anchor_b;
	quat *axes_a, *axes_b;
	struct ccp_freedom (*freedom)[CCP_COORDINATES];
	struct ccp_motor (*motor)[CCP_COORDINATES];
	double *angle;         /* the turn as of the last step, which tells the revolution */
	struct ccp_pair *ends; /* derived: its bodies' rows. The world's follows the walls' */
};

/* Sorted by joint. Which rows a joint has never changes. */
struct ccp_joint_rows {
	size_t count;
	int32_t *joint, *role;
	vec3 *impulse; /* on b, in the world frame; an angular one if the coordinate is the turn */
	/* Once assembled. Here a and b change places if b is the world. */
	vec3 *normal, *r;
	struct ccp_coupling *coupling;
};

/* What a body gains for one solve, to keep a taut chain stable: see backend/kernels/forcing.h. */
struct ccp_steadying {
	double mass, inertia;
};

/* Three functions. */
struct ccp_driven {
	int32_t function[3];
};

/* A wall moves at `velocity` plus the rate of `shift`, and turns about its position. Its surface
 * also runs at `conveyor`, in the wall's own axes, which moves no part of it. */
struct ccp_drive {
	struct ccp_driven velocity, spin, shift, conveyor;
};

/* In the world's axes, but for the point, which is in the body's from its centre of mass. */
struct ccp_loads {
	size_t count;
	struct ccp_driven *force, *torque;
	vec3 *point;
};

/* A function's values at the start, the middle and the end of the step. */
struct ccp_samples {
	double start, middle, end;
};

/* Makes the table `joint_rows` from the joints, with no impulses. */
bool ccp_joint_rows_make(struct ccp_frame *frame, struct ccp_error *err);

/* Whether they are the ones that it would make. */
bool ccp_joint_rows_match(const struct ccp_joints *joints, const struct ccp_joint_rows *rows);
