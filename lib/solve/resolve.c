#include "solve/resolve.h"

#include "backend/kernels/resolving.h"
#include "solve/history.h"
#include "solve/rolling.h"

static struct ccp_motions motions_of(const struct ccp_solution *solution)
{
	return (struct ccp_motions){solution->velocity, solution->spin};
}

/* Solves the job again with the r and from the impulses of `k`. */
static bool solve_again(struct ccp_job *job, const struct ccp_resolving *k,
                        struct ccp_motions *motions, struct ccp_outcome *outcome,
                        struct ccp_error *err)
{
	struct ccp_solution solution;
	struct ccp_outcome own = {0};
	job->problem.r = k->r;
	job->tally->worst_residual = outcome->residual;
	if (!ccp_job_solution(job, k->impulse, &solution) ||
	    !ccp_solve_with_rolling(job, &solution, &own, err))
		return false;
	*motions = motions_of(&solution);
	outcome->iterations += own.iterations;
	outcome->shortfall = outcome->converged ? own.shortfall : outcome->shortfall;
	outcome->converged &= own.converged;
	outcome->residual = real_max(outcome->residual, own.residual);
	return true;
}

/* Newton's law can add energy where friction reverses a slip, or where restitutions differ. The
 * bounce is then cut short, at the share that adds none. */
static double harmless_share(const struct ccp_totals *work)
{
	const double spare = real_max(work->sum[3] - work->sum[0], 0);
	const double slope = work->sum[1];
	const double curve = work->sum[2];
	if (slope + curve <= spare + 1e-12 * curve || !(curve > 0))
		return 1;
	return (sqrt(slope * slope + 4 * curve * spare) - slope) / (2 * curve);
}

static void take_rows(struct ccp_site *site, struct ccp_resolving *k, size_t rows)
{
	k->r = ccp_site_take(site, rows, sizeof *k->r);
	k->impulse = ccp_site_take(site, rows, sizeof *k->impulse);
}

static bool bounce(struct ccp_job job, struct ccp_resolving *k, struct ccp_outcome *outcome,
                   struct ccp_error *err)
{
	const size_t rows = job.problem.contacts;
	take_rows(job.site, k, rows);
	if (ccp_site_sum(job.site, CCP_KERNEL_pose_bounce, rows, k).sum[0] == 0)
		return true;
	job.config.cold = false;
	job.purpose = CCP_FOR_BOUNCE;
	if (!solve_again(&job, k, &k->bounce, outcome, err))
		return false;
	const struct ccp_totals work =
		ccp_site_sum(job.site, CCP_KERNEL_weigh_bounce, job.problem.cones, k);
	k->share = harmless_share(&work);
	ccp_site_run(job.site, CCP_KERNEL_temper_bounce, rows, k);
	return k->share == 1 || ccp_observe_cut_bounce(&job, k->step_impulse, outcome->residual, err);
}

/* It has no friction. Its velocities move the bodies once and are then forgotten, so they add no
 * energy. */
static bool solve_positions(struct ccp_job job, struct ccp_resolving *k,
                            struct ccp_outcome *outcome, struct ccp_error *err)
{
	job.problem.contacts = job.problem.cones + job.problem.joint_rows;
	job.problem.friction = NULL;
	job.problem.coulomb = false;
	job.config.model = CCP_MODEL_FRICTIONLESS;
	job.config.cold = true;
	job.purpose = CCP_FOR_POSITIONS;
	take_rows(job.site, k, job.problem.contacts);
	if (job.problem.joint_rows)
		job.problem.coupling = k->coupling =
			ccp_site_take(job.site, job.problem.contacts, sizeof *k->coupling);
	ccp_site_run(job.site, CCP_KERNEL_pose_position, job.problem.contacts, k);
	return solve_again(&job, k, &k->position, outcome, err);
}

static void take_velocities(const struct ccp_job *job, struct ccp_resolving *k)
{
	struct ccp_site *site = job->site;
	ccp_site_change(site, CCP_BODY_VELOCITY);
	ccp_site_change(site, CCP_BODY_SPIN);
	ccp_site_add(site, CCP_BODY_START_VELOCITY);
	ccp_site_add(site, CCP_BODY_START_SPIN);
	if (k->bounce.velocity || ccp_device_has(job->device, job->frame, CCP_CONTACT_POST_R))
		ccp_site_add(site, CCP_BODY_CORRECTION);
	if (k->bounce.velocity ||
	    (k->position.velocity && (k->v.bodies.shape_row || ccp_site_has_joints(site))))
		ccp_site_add(site, CCP_BODY_TURN);
	k->v = ccp_site_view(site);
	ccp_site_run(site, CCP_KERNEL_take_velocity, k->v.bodies.count, k);
}

bool ccp_resolve(const struct ccp_job *solved, const struct ccp_solution *step,
                 struct ccp_outcome *outcome, struct ccp_error *err)
{
	struct ccp_resolving k = {.v = ccp_site_view(solved->site),
	                          .step = motions_of(step),
	                          .step_r = solved->problem.r,
	                          .step_impulse = step->impulse,
	                          .step_coupling = solved->problem.coupling,
	                          .rows = solved->problem.rows,
	                          .normal = solved->problem.normal};
	/* A device's view has no address for an empty column, and a rank with no contacts must join in.
	 */
	const bool bounces = ccp_device_has(solved->device, solved->frame, CCP_CONTACT_RESTITUTION);
	const bool parts = ccp_device_has(solved->device, solved->frame, CCP_CONTACT_POST_R);
	if ((bounces && !bounce(*solved, &k, outcome, err)) ||
	    (parts && !solve_positions(*solved, &k, outcome, err)))
		return false;
	ccp_rows_store(&solved->rows, solved->site);
	take_velocities(solved, &k);
	return ccp_site_ok(solved->site);
}
