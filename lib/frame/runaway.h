/* Catches a state that has blown up, before it is written or searched. */
#pragma once

#include "frame/frame.h"

/* Past this, squares and cubes overflow. */
#define CCP_RUNAWAY 1e100

/* Whether the vectors, also when multiplied by the time step, are within bounds all together. A sum
 * is quick, and a NaN spoils it. */
CCP_INLINE bool ccp_surely_tame(const vec3 *vectors, size_t count, double time_step)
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
