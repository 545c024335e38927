/* The units that make a problem of order one, and the residual in those units. */
#pragma once

#include "solve/job.h"

struct ccp_scales {
	double total_mass; /* in the mass unit */
	double mass_ratio;
	double speed_range; /* the closing speed in the speed unit, or 1 */
	enum ccp_residual residual;
	double radius_a_step; /* in the speed unit; 0 without bodies */
};

/* Sets the problem's units. False if memory runs out. */
bool ccp_scales_choose(struct ccp_job *job, struct ccp_scales *scales);

/* The one that the tolerance applies to. */
double ccp_residual_of(const struct ccp_measure *measure, const struct ccp_scales *scales);

/* ½γᵀNγ + rᵀγ in the frame's units. */
double ccp_objective(const struct ccp_measure *measure, const struct ccp_problem *problem);
