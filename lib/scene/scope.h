/* Where a part of a scene stands: in the scene itself, or in a copy of an assembly or a body. */
#pragma once

#include "base/vec.h"
#include "scene/params.h"

/* Of a set of axes, in the world. */
struct ccp_pose {
	vec3 position;
	quat orientation;
	vec3 velocity, spin;
};

struct ccp_scope {
	struct ccp_scope *parent; /* NULL in the scene itself */
	struct ccp_scope *later;  /* in the chain of them all, which starts at the scene */
	struct ccp_params params;
	struct ccp_pose pose;
	const char *prefix;                     /* of the names made here, as in "truck3." */
	const struct ccp_yaml *joints, *motors; /* read once every body is there */
};

static inline vec3 ccp_pose_point(const struct ccp_pose *pose, vec3 point)
{
	return vec_add(pose->position, quat_rotate(pose->orientation, point));
}
