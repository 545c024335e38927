/* When auto leaves its sweeps for Newton's method. Costs are counted, never timed, so that the
 * choice is the same in every run. */
#include "solve/run.h"
#include "sparse/factor.h"

/* In multiplications of a factorisation: a tuned sweep a contact, a general one a block, and what
 * else a Newton iteration does a block. */
static const double TUNED_SWEEP = 12, GENERAL_SWEEP = 4, GENERAL_CONTACT = 40, ASSEMBLY = 80;

static const double USUAL_NEWTON_ITERATIONS = 12;

/* Newton's method may cost this many times the sweeps that --max-iter allows. */
static const double ALLOWANCE = 4;

enum { LEAST_TUNED_SWEEPS = 256 };

/* At the rate since the last milestone, which is trusted only so far ahead. */
static double sweeps_to_come(const struct ccp_run *run)
{
	const double done = (double)run->iterations;
	const double gained = log(run->earlier / run->milestone);
	const double needed = log(run->milestone / run->job->config.tol);
	const double left = (double)run->job->config.max_iter - done;
	if (!(run->earlier > 0 && needed > 0))
		return 0;
	return real_min(real_min(gained > 0 ? done / 2 * needed / gained : left, 16 * done), left);
}

static double sweep_cost(const struct ccp_run *run)
{
	const double contacts = (double)run->job->problem.contacts;
	return run->work.algebra
	           ? GENERAL_SWEEP * (double)ccp_system_blocks(run->job->problem.general.system) +
	                 GENERAL_CONTACT * contacts
	           : TUNED_SWEEP * contacts;
}

/* Infinite if it is too large to factor, or this build cannot. */
static double newton_cost(struct ccp_run *run)
{
	struct ccp_error ignored = {0};
	struct ccp_factor factor = {0};
	const bool possible = run->job->problem.contacts <= CCP_MOST_MODEST_CONTACTS &&
	                      ccp_run_need_system(run, &ignored) &&
	                      ccp_factor_open_if_modest(&factor, run->job->problem.general.system);
	const double cost =
		possible ? (factor.effort.multiplications +
	                ASSEMBLY * (double)ccp_system_blocks(run->job->problem.general.system)) /
					   sweep_cost(run)
				 : (double)INFINITY;
	ccp_factor_close(&factor);
	return cost;
}

/* Finding the true cost is itself worth hundreds of tuned sweeps. This guess, in sweeps, is below
 * that of any pile. */
static double least_newton_cost(const struct ccp_run *run)
{
	return run->work.algebra ? 10 : 40 + (double)run->job->problem.contacts / 25;
}

void ccp_consider_handing_over(struct ccp_run *run)
{
	const double ahead = sweeps_to_come(run);
	if (ahead < USUAL_NEWTON_ITERATIONS * least_newton_cost(run) ||
	    (!run->work.algebra && run->iterations < LEAST_TUNED_SWEEPS))
		return;
	if (run->newton_cost == 0)
		run->newton_cost = newton_cost(run);
	if (ahead > USUAL_NEWTON_ITERATIONS * run->newton_cost)
		run->newton_allowance = (int64_t)real_min(
			ALLOWANCE * (double)run->job->config.max_iter / run->newton_cost, 1e9);
}
