/* Catches a state that has blown up, before it is written or searched. */
#pragma once

#include "frame/frame.h"

/* Past this, squares and cubes overflow. */
#define CCP_RUNAWAY 1e100

CCP_INLINE bool ccp_is_tame(vec3 v, double time_step)
{
	return (fabs(v.x) + fabs(v.y) + fabs(v.z)) * real_max(time_step, 1) < CCP_RUNAWAY;
}

CCP_INLINE bool ccp_body_is_tame(vec3 position, vec3 velocity, vec3 spin, double time_step)
{
	return ccp_is_tame(position, 1) && ccp_is_tame(velocity, time_step) &&
	       ccp_is_tame(spin, time_step);
}

/* Whether the vectors, also when multiplied by the time step, are within bounds all together. A sum
 * is quick, and a NaN spoils it. */
static inline bool ccp_surely_tame(const vec3 *vectors, size_t count, double time_step)
{
	const double *values = (const double *)vectors;
	double sum = 0;
#pragma omp simd reduction(+ : sum)
	for (size_t i = 0; i < 3 * count; i++)
		sum += fabs(values[i]);
	return sum * real_max(time_step, 1) < CCP_RUNAWAY;
}

/* Names the step and the first body whose position or motion has run away. */
bool ccp_check_runaway(const struct ccp_frame *frame, struct ccp_error *err);
