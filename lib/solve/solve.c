/* The solve stage: from a frame to a problem, and from its solution back. */
#include "solve/solve.h"

#include "base/memory.h"
#include "base/threads.h"
#include "frame/ids.h"
#include "frame/runaway.h"
#include "frame/settings.h"
#include "frame/stage.h"
#include "physics/motion.h"
#include "solve/driver.h"
#include "solve/post.h"

#include <inttypes.h>
#include <stdlib.h>

static struct ccp_problem problem_of(const struct ccp_frame *frame, const struct ccp_pair *rows,
                                     int model)
{
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	const struct ccp_contacts contacts = ccp_contacts_of(frame);
	return (struct ccp_problem){
		.bodies = bodies.count,
		.walls = ccp_rows(frame, CCP_WALLS),
		.contacts = contacts.count,
		.radius = bodies.radius,
		.mass = bodies.mass,
		.rows = rows,
		.normal = contacts.normal,
		.r = contacts.r,
		.arm = contacts.arm,
		.friction = model == CCP_MODEL_FRICTIONLESS ? NULL : contacts.friction,
		.coulomb = model == CCP_MODEL_COULOMB,
	};
}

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

static bool solve_on_host(struct ccp_frame *frame, struct ccp_job *job, struct ccp_outcome *outcome,
                          struct ccp_error *err)
{
	const struct ccp_pair *rows = ccp_contact_rows(frame, err);
	if (!rows)
		return false;
	job->backend = &ccp_cpu_backend;
	job->problem = problem_of(frame, rows, job->config.model);
	struct ccp_solution solution = {.impulse = ccp_get(frame, CCP_CONTACT_IMPULSE)};
	const bool ok = ccp_job_run(job, &solution, outcome, err) &&
	                ccp_post_stabilise(frame, job, solution.velocity, outcome, err) &&
	                apply(frame, &solution, err);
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
		.coulomb = job->config.model == CCP_MODEL_COULOMB,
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

bool ccp_solve(struct ccp_frame *frame, struct ccp_device *device,
               const struct ccp_solve_config *config, struct ccp_sink *history,
               struct ccp_error *err)
{
	struct ccp_job job = {.config = *config, .history = history, .step = frame->step};
	if (!ccp_frame_rewind(frame, CCP_ASSEMBLED, err) ||
	    !ccp_settings_apply(frame, ccp_solve_options, &job.config, config->given, err))
		return false;
	const struct ccp_world world = ccp_world_of(frame);
	job.time_step = world.time_step;
	job.gravity_speed = world.time_step * vec_length(world.gravity);

	struct ccp_outcome outcome = {0};
	const bool solved = device->module ? solve_on_device(frame, device, &job, &outcome, err)
	                                   : solve_on_host(frame, &job, &outcome, err);
	if (!solved || !check_finite(frame, device, &outcome, err) ||
	    !ccp_outcome_record(frame, &outcome, err))
		return false;
	*(double *)ccp_get(frame, CCP_WORLD_IMPULSE_STEP) = world.time_step;
	ccp_frame_set_stage(frame, CCP_SOLVED);
	return true;
}
