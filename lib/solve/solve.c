/* The solve stage: from a frame to a problem, and from its solution back. */
#include "solve/solve.h"

#include "base/memory.h"
#include "base/threads.h"
#include "frame/runaway.h"
#include "frame/settings.h"
#include "frame/stage.h"
#include "physics/inertia.h"
#include "physics/motion.h"
#include "solve/bounds.h"
#include "solve/driver.h"
#include "solve/model.h"
#include "solve/post.h"
#include "sparse/pose.h"

#include <inttypes.h>
#include <stdlib.h>

/* The old column is kept under another name, so that the frame can be solved again. */
static bool replace(struct ccp_frame *frame, enum ccp_field field, enum ccp_field kept_as,
                    vec3 **values, struct ccp_error *err)
{
	if (!ccp_adopt(frame, kept_as, ccp_release(frame, field), err))
		return false;
	vec3 *taken = *values;
	*values = NULL;
	return ccp_adopt(frame, field, taken, err);
}

static bool apply(struct ccp_frame *frame, struct ccp_solution *solution, struct ccp_error *err)
{
	const struct ccp_world world = ccp_world_of(frame);
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	vec3 *velocity = solution->velocity;
	vec3 *spin = solution->spin;
	CCP_PARALLEL_FOR(bodies.count)
	for (size_t i = 0; i < bodies.count; i++) {
		velocity[i] =
			vec_add(free_velocity(bodies.velocity[i], world.gravity, world.time_step), velocity[i]);
		spin[i] = vec_add(bodies.spin[i], spin[i]);
	}
	return replace(frame, CCP_BODY_VELOCITY, CCP_BODY_START_VELOCITY, &solution->velocity, err) &&
	       replace(frame, CCP_BODY_SPIN, CCP_BODY_START_SPIN, &solution->spin, err);
}

static bool store_velocities(const struct ccp_job *job, struct ccp_error *err)
{
	struct ccp_system system;
	vec3 *velocity = ccp_add(job->frame, CCP_PROBLEM_VELOCITY, err);
	const bool ok = ccp_job_system(job, &system, err) && velocity;
	if (ok)
		ccp_system_apply(&system, velocity, ccp_impulses_of(job->frame), system.r);
	ccp_system_free(&system);
	return ok;
}

static bool solve_on_host(struct ccp_frame *frame, struct ccp_job *job, struct ccp_outcome *outcome,
                          struct ccp_error *err)
{
	struct ccp_solution solution = {.impulse = ccp_impulses_of(frame)};
	const bool ok = ccp_job_pose(job, err) && ccp_fix_bounds(job, err) &&
	                ccp_job_run(job, &solution, outcome, err) &&
	                ccp_post_stabilise(frame, job, solution.velocity, outcome, err) &&
	                apply(frame, &solution, err) &&
	                (!ccp_is_imported(frame) || store_velocities(job, err));
	free(solution.velocity);
	free(solution.spin);
	return ok;
}

static bool solve_on_device(struct ccp_frame *frame, struct ccp_device *device, struct ccp_job *job,
                            struct ccp_outcome *outcome, struct ccp_error *err)
{
	if (!ccp_device_hold(device, frame))
		return false;
	job->backend = &device->module->solver;
	job->problem = (struct ccp_problem){
		.bodies = ccp_rows(frame, CCP_BODIES),
		.walls = ccp_rows(frame, CCP_WALLS),
		.contacts = ccp_device_contacts(device, frame),
		.coulomb = ccp_model_law(&job->config).kind == FRICTION_COUPLED,
		.resident = {device->state, job->config.model == CCP_MODEL_FRICTIONLESS},
	};
	struct ccp_solution solution = {0};
	return ccp_job_run(job, &solution, outcome, err) &&
	       device->module->take_velocities(device->state) &&
	       (!ccp_device_has(device, frame, CCP_CONTACT_POST_R) ||
	        ccp_post_stabilise_on(device, job, outcome, err));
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
	return ccp_model_check(&job->config, err) && ccp_solver_check(&job->config, job->device, err) &&
	       (job->config.precision != CCP_PRECISION_SINGLE || !ccp_job_is_general(job) ||
	        CCP_FAIL_USAGE(err,
	                       "--precision single is only for auto, jacobi, pgs and apgd, on spheres "
	                       "with round cones, the scaled residual and no explicit N"));
}

bool ccp_solve(struct ccp_frame *frame, struct ccp_device *device,
               const struct ccp_solve_config *config, struct ccp_history *history,
               struct ccp_error *err)
{
	struct ccp_job job = {frame, device, .config = *config, .history = history};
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
	const bool solved = resident ? solve_on_device(frame, device, &job, &outcome, err)
	                             : solve_on_host(frame, &job, &outcome, err);
	if (!solved || !check_finite(frame, device, &outcome, err) ||
	    !ccp_outcome_record(frame, &outcome, err))
		return false;
	*(double *)ccp_get(frame, CCP_WORLD_IMPULSE_STEP) = world.time_step;
	ccp_frame_set_stage(frame, CCP_SOLVED);
	return true;
}
