/* Runs any solver to its tolerance: the workspace, residual, stopping rule and history. */
#pragma once

#include "backend/backend.h"
#include "frame/views.h"
#include "solve/solve.h"

struct ccp_job {
	const struct ccp_backend *backend;
	struct ccp_problem problem; /* the driver sets its units */
	struct ccp_solve_config config;
	double gravity_speed; /* h |g| */
	double time_step;
	struct ccp_sink *history; /* or NULL */
	int64_t step;
};

/* Starts from `solution->impulse` unless the job is cold. Free the velocities in any case. */
bool ccp_job_run(struct ccp_job *job, struct ccp_solution *solution, struct ccp_outcome *outcome,
                 struct ccp_error *err);
