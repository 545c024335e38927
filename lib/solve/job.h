/* One problem to solve, and all that is known of it. */
#pragma once

#include "backend/rows.h"
#include "solve/solver.h"
#include "solve/workspace.h"

struct ccp_tally;

/* A step's solves, in their order. */
enum ccp_purpose { CCP_FOR_STEP, CCP_FOR_BOUNCE, CCP_FOR_POSITIONS };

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
	struct ccp_tally *tally;     /* for the history */
	enum ccp_purpose purpose;
	struct ccp_site *site;
	struct ccp_workspace *workspace;
	const struct ccp_direct_joints *joints; /* or NULL */
	struct ccp_rows rows;                   /* as they were posed */
};

/* Whether the tuned back ends cannot take it. */
bool ccp_job_is_general(const struct ccp_job *job);

/* Whether it has rolling or spinning friction. */
bool ccp_job_rolls(const struct ccp_job *job);

/* Sets the back end and the problem. Both report to the site. */
bool ccp_job_pose(struct ccp_job *job);

/* Room for a solution around those impulses. With no contacts its velocities are NULL. */
bool ccp_job_solution(const struct ccp_job *job, vec3 *impulse, struct ccp_solution *solution);

/* An array with an item for each of the problem's rows: itself, or if it is on a device a copy from
 * the pool, which also takes any failure. */
const void *ccp_job_on_host(const struct ccp_job *job, const void *array, size_t size,
                            struct ccp_pool *pool);

/* The job's problem as a system, with its law and its own r. Free the system in any case. */
bool ccp_job_system(const struct ccp_job *job, struct ccp_system *system, struct ccp_error *err);

/* The same for a system that has the problem's rows already. */
bool ccp_job_update_system(const struct ccp_job *job, struct ccp_system *system,
                           struct ccp_error *err);

/* Whether its step may take several solves: it has joints, rolling, restitution or overlaps to
 * undo. */
bool ccp_job_solves_again(const struct ccp_job *job);
