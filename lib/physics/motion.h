/* One body over one step. */
#pragma once

#include "base/vec.h"

/* The velocity that a body would reach under gravity alone. */
CCP_INLINE vec3 free_velocity(vec3 velocity, vec3 gravity, double time_step)
{
	return vec_add_scaled(velocity, gravity, time_step);
}
