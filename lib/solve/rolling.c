#include "solve/rolling.h"

enum { MOST_ROUNDS = 32 };

/* The bounds start from the last step's impulses, so a pile at rest takes one round. */
bool ccp_solve_with_rolling(struct ccp_job *job, struct ccp_solution *solution,
                            struct ccp_outcome *outcome, struct ccp_error *err)
{
	const size_t cones = job->problem.cones;
	if (job->problem.contacts == cones)
		return ccp_job_run(job, solution, outcome, err);
	struct ccp_job round = *job;
	round.posing.impulse = solution->impulse;
	if (!job->config.cold)
		ccp_site_run(job->site, CCP_KERNEL_bound_rolling, cones, &round.posing);
	int64_t iterations = 0;
	bool settled = false;
	for (int k = 0; k < MOST_ROUNDS && !settled && (k == 0 || round.config.max_iter > 0); k++) {
		if (!ccp_site_ok(job->site) || !ccp_job_run(&round, solution, outcome, err))
			return false;
		const struct ccp_totals bounds =
			ccp_site_sum(job->site, CCP_KERNEL_bound_rolling, cones, &round.posing);
		/* The first round has not seen this step's loads at all. */
		const double slack = (k ? 1 : 0.02) * job->config.tol * round.problem.speed_unit;
		settled = bounds.sum[0] <= slack * slack * (double)cones;
		iterations += outcome->iterations;
		round.config.max_iter -= outcome->iterations;
		round.config.cold = false;
	}
	outcome->iterations = iterations;
	outcome->converged &= settled;
	return ccp_site_ok(job->site);
}

void ccp_store_rolling(const struct ccp_job *job)
{
	if (!job->posing.rows)
		return;
	struct ccp_posing posing = job->posing;
	ccp_site_add(job->site, CCP_CONTACT_MOMENT);
	posing.v = ccp_site_view(job->site);
	ccp_site_run(job->site, CCP_KERNEL_store_impulse, job->problem.cones, &posing);
}
