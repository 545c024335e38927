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
	struct ccp_scope *next;   /* the following copy of a repeat, or NULL */
	bool repeated;            /* its joints are a repeat's, and may name `this` and `next` */
	struct ccp_params params;
	struct ccp_pose pose;
	const char *prefix;                     /* of the names made here, as in "truck3." */
	const struct ccp_yaml *joints, *motors; /* read once every body is there */
};

/* Chains a new scope after `last`, with its parent's pose and params. Its prefix is the parent's,
 * followed by `name` and a dot unless that is NULL. NULL if memory is short. */
struct ccp_scope *ccp_scope_add(struct ccp_scope *last, struct ccp_scope *parent, const char *name);

/* Those of the whole chain. The scene's own scope is the caller's memory. */
void ccp_scopes_free(struct ccp_scope *scene);

vec3 ccp_pose_point(const struct ccp_pose *pose, vec3 point);

/* `inner` is relative to `outer`, and in its axes. */
struct ccp_pose ccp_pose_within(const struct ccp_pose *outer, struct ccp_pose inner);
