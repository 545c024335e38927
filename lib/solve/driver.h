/* Runs any solver to its tolerance: the workspace, residual, stopping rule and history. */
#pragma once

#include "solve/job.h"

/* Starts from `solution->impulse` unless the job is cold. Free the velocities in any case. */
bool ccp_job_run(struct ccp_job *job, struct ccp_solution *solution, struct ccp_outcome *outcome,
                 struct ccp_error *err);
