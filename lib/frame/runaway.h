/* Catches a state that has blown up, before it is written or searched. */
#pragma once

#include "frame/frame.h"

/* Past this, squares and cubes overflow. NaN counts too. */
CCP_INLINE bool ccp_is_runaway(vec3 value)
{
	return !(fabs(value.x) + fabs(value.y) + fabs(value.z) < 1e100);
}

/* Names the step and the first body whose position or motion has run away. */
bool ccp_check_runaway(const struct ccp_frame *frame, struct ccp_error *err);
