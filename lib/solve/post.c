/* Tasora's position solve is the frictionless problem whose r is the gap at the step's end, over h.
 * Its velocities move the bodies once and are then forgotten, so they add no energy. */
#include "solve/post.h"

#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

static void set_end_gaps(const struct ccp_problem *p, const double *post_r, const vec3 *change,
                         vec3 *r)
{
	CCP_PARALLEL_FOR(p->contacts)
	for (size_t c = 0; c < p->contacts; c++) {
		const struct ccp_pair rows = p->rows[c];
		const vec3 relative =
			rows.a < p->bodies ? vec_sub(change[rows.b], change[rows.a]) : change[rows.b];
		r[c] =
			vec_scale(p->normal[c], vec_dot(vec_add(p->r[c], relative), p->normal[c]) + post_r[c]);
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
	job.problem.friction = NULL;
	job.problem.coulomb = false;
	job.history = NULL;
	job.config.cold = true;

	struct ccp_outcome own = {0};
	if (!pool.failed)
		set_end_gaps(&solved->problem, post_r, change, r);
	const bool ok = (!pool.failed || CCP_FAIL_MEMORY(err)) &&
	                ccp_job_run(&job, &solution, &own, err) &&
	                store_correction(frame, &job, solution.velocity, err);
	outcome->iterations += own.iterations;
	outcome->converged &= own.converged;
	outcome->residual = real_max(outcome->residual, own.residual);
	free(solution.velocity);
	free(solution.spin);
	ccp_pool_release(&pool);
	return ok;
}
