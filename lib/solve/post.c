/* Tasora's position solve is the frictionless problem whose r is the gap at the step's end, over h.
 * Its velocities move the bodies once and are then forgotten, so they add no energy. */
#include "solve/post.h"

#include "base/memory.h"
#include "base/threads.h"
#include "physics/motion.h"

#include <stdlib.h>

static void set_end_gaps(const struct ccp_problem *p, const double *post_r, const vec3 *change,
                         vec3 *r)
{
	CCP_PARALLEL_FOR(p->contacts)
	for (size_t c = 0; c < p->contacts; c++) {
		const struct ccp_pair rows = p->rows[c];
		const vec3 relative =
			rows.a < p->bodies ? vec_sub(change[rows.b], change[rows.a]) : change[rows.b];
		r[c] = end_gap_speed(p->normal[c], p->r[c], relative, post_r[c]);
	}
}

static bool store_correction(struct ccp_frame *frame, const struct ccp_job *job,
                             const vec3 *velocity, struct ccp_error *err)
{
	vec3 *correction = ccp_add(frame, CCP_BODY_CORRECTION, err);
	if (!correction)
		return false;
	CCP_PARALLEL_FOR(job->problem.bodies)
	for (size_t i = 0; i < job->problem.bodies; i++)
		correction[i] = vec_scale(velocity[i], job->time_step);
	return true;
}

static bool solve_positions(struct ccp_job *job, struct ccp_solution *solution,
                            struct ccp_outcome *outcome, struct ccp_error *err)
{
	job->problem.friction = NULL;
	job->problem.resident.frictionless = job->problem.resident.positions = true;
	job->problem.coulomb = false;
	job->config.model = CCP_MODEL_FRICTIONLESS;
	job->history = NULL;
	job->config.cold = true;
	struct ccp_outcome own = {0};
	if (!ccp_job_run(job, solution, &own, err))
		return false;
	outcome->iterations += own.iterations;
	outcome->shortfall = outcome->converged ? own.shortfall : outcome->shortfall;
	outcome->converged &= own.converged;
	outcome->residual = real_max(outcome->residual, own.residual);
	return true;
}

bool ccp_post_stabilise_on(const struct ccp_device *device, const struct ccp_job *solved,
                           struct ccp_outcome *outcome, struct ccp_error *err)
{
	struct ccp_job job = *solved;
	struct ccp_solution solution = {0};
	return device->module->pose_positions(device->state) &&
	       solve_positions(&job, &solution, outcome, err) &&
	       device->module->take_correction(device->state);
}

bool ccp_post_stabilise(struct ccp_frame *frame, const struct ccp_job *solved, const vec3 *change,
                        struct ccp_outcome *outcome, struct ccp_error *err)
{
	const double *post_r = ccp_get(frame, CCP_CONTACT_POST_R);
	if (!post_r)
		return true;
	struct ccp_pool pool = {0};
	vec3 *r = ccp_pool_take(&pool, solved->problem.contacts, sizeof *r);
	struct ccp_solution solution = {
		.impulse = ccp_pool_take(&pool, solved->problem.contacts, sizeof(vec3))};
	struct ccp_job job = *solved;
	job.problem.r = r;
	if (!pool.failed)
		set_end_gaps(&solved->problem, post_r, change, r);
	const bool ok = (!pool.failed || CCP_FAIL_MEMORY(err)) &&
	                solve_positions(&job, &solution, outcome, err) &&
	                store_correction(frame, &job, solution.velocity, err);
	free(solution.velocity);
	free(solution.spin);
	ccp_pool_release(&pool);
	return ok;
}
