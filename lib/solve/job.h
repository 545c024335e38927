/* One problem to solve, and all that is known of it. */
#pragma once

#include "frame/views.h"
#include "solve/solver.h"

struct ccp_job {
	struct ccp_frame *frame;
	const struct ccp_device *device;
	const struct ccp_backend *backend;
	struct ccp_problem problem; /* the driver sets its units */
	struct ccp_solve_config config;
	const double *bound;  /* of each fixed friction set */
	bool keeps_to_sweeps; /* auto may not hand over to Newton's method */
	double gravity_speed; /* h |g| */
	double time_step;
	struct ccp_history *history; /* or NULL */
};

/* Whether the tuned back ends cannot take it. */
bool ccp_job_is_general(const struct ccp_job *job);

/* Sets the back end and the problem, for a frame that is on the host. */
bool ccp_job_pose(struct ccp_job *job, struct ccp_error *err);

/* The job's problem as a system, with its law and its own r. Free the system in any case. */
bool ccp_job_system(const struct ccp_job *job, struct ccp_system *system, struct ccp_error *err);
