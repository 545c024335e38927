#include "scene/scope.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ccp_scope *ccp_scope_add(struct ccp_scope *last, struct ccp_scope *parent, const char *name)
{
	const size_t size = name ? strlen(parent->prefix) + strlen(name) + 2 : 0;
	struct ccp_scope *scope = malloc(sizeof *scope + size);
	if (!scope)
		return NULL;
	char *prefix = (char *)(scope + 1);
	if (name)
		snprintf(prefix, size, "%s%s.", parent->prefix, name);
	*scope = (struct ccp_scope){.parent = parent,
	                            .params.outer = &parent->params,
	                            .pose = parent->pose,
	                            .prefix = name ? prefix : parent->prefix};
	last->later = scope;
	return scope;
}

void ccp_scopes_free(struct ccp_scope *scene)
{
	while (scene->later) {
		struct ccp_scope *scope = scene->later;
		scene->later = scope->later;
		ccp_params_free(&scope->params);
		free(scope);
	}
	ccp_params_free(&scene->params);
}

vec3 ccp_pose_point(const struct ccp_pose *pose, vec3 point)
{
	return vec_add(pose->position, quat_rotate(pose->orientation, point));
}

struct ccp_pose ccp_pose_within(const struct ccp_pose *outer, struct ccp_pose inner)
{
	const vec3 arm = quat_rotate(outer->orientation, inner.position);
	const vec3 carried = vec_add(outer->velocity, vec_cross(outer->spin, arm));
	return (struct ccp_pose){vec_add(outer->position, arm),
	                         quat_multiply(outer->orientation, inner.orientation),
	                         vec_add(carried, quat_rotate(outer->orientation, inner.velocity)),
	                         vec_add(outer->spin, quat_rotate(outer->orientation, inner.spin))};
}
