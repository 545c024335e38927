/* One body over one step. */
#pragma once

#include "base/vec.h"

/* The velocity that a body would reach without contacts. */
CCP_INLINE vec3 free_velocity(vec3 velocity, vec3 gravity, double time_step)
{
	return vec_add_scaled(velocity, gravity, time_step);
}

/* The r of Tasora's position solve: a contact's gap at the step's end, over h. `change` is what the
 * impulses did to the relative velocity of the centres. */
CCP_INLINE vec3 end_gap_speed(vec3 normal, vec3 r, vec3 change, double overlap_speed)
{
	return vec_scale(normal, vec_dot(vec_add(r, change), normal) + overlap_speed);
}
