/* The part that the direct solve of mechanisms plays in a job. */
#pragma once

#include "backend/kernels/mechanism.h"
#include "solve/driver.h"

struct ccp_direct_joints {
	struct ccp_mechanisms k;
	size_t count;
	bool is_whole;
	int32_t contradicted; /* a joint that asks for what others forbid, or -1 */
};

/* Factors the job's mechanisms, and makes their redundant rows agree, whatever the solver. The site
 * holds the arrays. */
bool ccp_joints_factor(struct ccp_direct_joints *joints, struct ccp_job *job);

/* ccp_job_run. For auto, sweeps take turns with the direct solve, which has the last word. */
bool ccp_solve_with_joints(struct ccp_job *job, struct ccp_solution *solution,
                           struct ccp_outcome *outcome, struct ccp_error *err);
