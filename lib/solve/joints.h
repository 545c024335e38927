/* The part that the direct solve of mechanisms plays in a job. */
#pragma once

#include "backend/kernels/mechanism.h"
#include "solve/driver.h"

struct ccp_direct_joints {
	struct ccp_mechanisms k;
	size_t count;
	bool is_whole, may_stall;
	int32_t contradicted; /* a joint that asks for what others forbid, or -1 */
};

/* Factors the job's mechanisms, and makes their redundant rows agree, whatever the solver. The site
 * holds the arrays. */
bool ccp_joints_factor(struct ccp_direct_joints *joints, struct ccp_job *job);

/* ccp_job_run. For auto, sweeps take turns with the direct solve, which has the last word. */
bool ccp_solve_with_joints(struct ccp_job *job, struct ccp_solution *solution,
                           struct ccp_outcome *outcome, struct ccp_error *err);

/* A motor that drives into a wall or a limit makes a problem with no solution. After a solve that
 * has ended far from one, this starts the job's rows again with motors that can stall. Returns
 * whether it has, and so whether to solve again. */
bool ccp_joints_let_motors_stall(struct ccp_direct_joints *joints, struct ccp_job *job,
                                 const struct ccp_outcome *outcome);

/* Records any joint that has had to give way. */
void ccp_joints_report(const struct ccp_direct_joints *joints, const struct ccp_job *job,
                       struct ccp_outcome *outcome);
