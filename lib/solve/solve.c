/* The solve stage: from a frame to a problem, and from its solution back. */
#include "solve/solve.h"

#include "frame/runaway.h"
#include "frame/settings.h"
#include "frame/stage.h"
#include "solve/bounds.h"
#include "solve/history.h"
#include "solve/joints.h"
#include "solve/model.h"
#include "solve/resolve.h"
#include "solve/rolling.h"
#include "sparse/pose.h"

#include <inttypes.h>

static bool store_velocities(const struct ccp_job *job, struct ccp_error *err)
{
	struct ccp_system system;
	vec3 *velocity = ccp_add(job->frame, CCP_PROBLEM_VELOCITY, err);
	const bool ok = ccp_job_system(job, &system, err) && velocity;
	if (ok)
		ccp_system_apply(&system, velocity, job->rows.impulse, system.r);
	ccp_system_free(&system);
	return ok;
}

static bool solve_velocities(struct ccp_job *job, struct ccp_direct_joints *joints,
                             struct ccp_solution *solution, struct ccp_outcome *outcome,
                             struct ccp_error *err)
{
	if (!ccp_solve_with_rolling(job, solution, outcome, err))
		return false;
	if (!ccp_joints_let_motors_stall(joints, job, outcome))
		return true;
	const int64_t spent = outcome->iterations;
	const bool ok = ccp_solve_with_rolling(job, solution, outcome, err);
	outcome->iterations += spent;
	return ok;
}

static bool solve_job(struct ccp_job *job, struct ccp_outcome *outcome, struct ccp_error *err)
{
	struct ccp_site site = ccp_site_open(job->frame, job->device, err);
	struct ccp_workspace workspace = {0};
	job->site = &site;
	job->workspace = &workspace;
	struct ccp_solution solution;
	struct ccp_direct_joints joints;
	const bool ok = ccp_job_pose(job) && ccp_joints_factor(&joints, job) &&
	                ccp_job_solution(job, job->rows.impulse, &solution) &&
	                ccp_fix_bounds(job, err) &&
	                solve_velocities(job, &joints, &solution, outcome, err) &&
	                ccp_resolve(job, &solution, outcome, err) &&
	                (!ccp_is_imported(job->frame) || store_velocities(job, err));
	if (ok)
		ccp_joints_report(&joints, job, outcome);
	ccp_workspace_free(&workspace);
	job->workspace = NULL;
	job->site = NULL;
	job->joints = NULL;
	return ccp_site_close(&site) && ok;
}

static bool check_finite(struct ccp_frame *frame, struct ccp_device *device,
                         const struct ccp_outcome *outcome, struct ccp_error *err)
{
	return (isfinite(outcome->residual) && isfinite(outcome->objective)) ||
	       (ccp_device_fetch(device, frame) && ccp_check_runaway(frame, err) &&
	        CCP_FAIL(err, "step %" PRId64 ": the solver has blown up: its numbers overflow",
	                 frame->step + 1));
}

static bool check_config(const struct ccp_job *job, struct ccp_error *err)
{
	if (!ccp_model_check(&job->config, err) || !ccp_solver_check(&job->config, job->device, err))
		return false;
	if (job->config.precision == CCP_PRECISION_SINGLE && ccp_job_is_general(job))
		return CCP_FAIL_USAGE(err, "--precision single is only for auto, jacobi, pgs and apgd, "
		                           "with round cones, the scaled residual and no explicit N");
	return true;
}

bool ccp_solve(struct ccp_frame *frame, struct ccp_device *device,
               const struct ccp_solve_config *config, struct ccp_history *history,
               struct ccp_error *err)
{
	struct ccp_tally tally = {0};
	struct ccp_job job = {frame, device, .config = *config, .history = history, .tally = &tally};
	if (!ccp_frame_rewind(frame, CCP_ASSEMBLED, err) ||
	    !ccp_settings_apply(frame, ccp_solve_options, &job.config, config->given, err) ||
	    !check_config(&job, err))
		return false;
	const struct ccp_world world = ccp_world_of(frame);
	job.time_step = world.time_step;
	job.gravity_speed = world.time_step * vec_length(world.gravity);

	struct ccp_outcome outcome = {0};
	const bool resident = device->module && !ccp_job_is_general(&job);
	if ((!resident || history) && !ccp_device_fetch(device, frame))
		return false;
	device->holds &= resident;
	if ((resident && !ccp_device_hold(device, frame)) || !solve_job(&job, &outcome, err) ||
	    !check_finite(frame, device, &outcome, err) || !ccp_outcome_record(frame, &outcome, err))
		return false;
	*(double *)ccp_get(frame, CCP_WORLD_IMPULSE_STEP) = world.time_step;
	ccp_frame_set_stage(frame, CCP_SOLVED);
	return true;
}
