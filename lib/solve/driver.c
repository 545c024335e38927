/* The phases of a run: floats before doubles, and Newton's method where auto's sweeps stall. */
#include "solve/driver.h"

#include "solve/stacks.h"

/* Floats reach this residual with room to spare, and hold this ratio of masses. */
static const double SINGLE_TOLERANCE = 1e-4, SINGLE_MASS_RATIO = 1e5;

/* A problem that floats have not solved by now goes on in double. */
enum { MOST_IN_SINGLE = 1000 };

bool ccp_run_need_system(struct ccp_run *run, struct ccp_error *err)
{
	struct ccp_problem *problem = &run->job->problem;
	if (!problem->general.system && ccp_workspace_system(run->job->workspace, run->job, err))
		problem->general.system = &run->job->workspace->system;
	return problem->general.system != NULL;
}

static bool is_done(const struct ccp_run *run, const struct ccp_solution *solution)
{
	return run->iterations == run->job->config.max_iter ||
	       ccp_residual_of(&solution->measure, &run->scales) <= run->job->config.tol;
}

static int64_t limit_after(const struct ccp_run *run, int64_t more)
{
	const int64_t most = run->job->config.max_iter;
	return more < most - run->iterations ? run->iterations + more : most;
}

static bool starts_in_single(const struct ccp_run *run)
{
	const struct ccp_solve_config *config = &run->job->config;
	return config->precision == CCP_PRECISION_AUTO && run->job->backend != &ccp_general_backend &&
	       config->tol >= SINGLE_TOLERANCE * run->scales.speed_range &&
	       run->scales.mass_ratio <= SINGLE_MASS_RATIO;
}

/* Newton's method gets the host, whatever the device. */
static bool hand_over(struct ccp_run *run, struct ccp_solution *solution, struct ccp_error *err)
{
	struct ccp_problem *problem = &run->job->problem;
	const struct ccp_problem before = *problem;
	run->may_hand_over = false;
	problem->general.machine = &ccp_host_machine;
	const bool ok = ccp_run_phase(run, &ccp_smoothed_newton, &ccp_general_backend, false,
	                              limit_after(run, run->newton_allowance), solution, err);
	*problem = before;
	return ok;
}

static bool run_phases(struct ccp_run *run, struct ccp_solution *solution, struct ccp_error *err)
{
	const struct ccp_job *job = run->job;
	const struct ccp_solver *solver = ccp_solver_of(&job->config);
	const bool single = job->config.precision == CCP_PRECISION_SINGLE;
	const int64_t most = job->config.max_iter;
	run->may_hand_over = solver == &ccp_accelerated && !single && !job->keeps_to_sweeps &&
	                     job->config.linear != CCP_LINEAR_CG && !job->problem.resident &&
	                     !job->problem.team;
	ccp_stack_relax(run, solution);
	if (starts_in_single(run)) {
		if (!ccp_run_phase(run, solver, job->backend, true, limit_after(run, MOST_IN_SINGLE),
		                   solution, err))
			return false;
		if (is_done(run, solution))
			return true;
	}
	if (!run->newton_allowance &&
	    !ccp_run_phase(run, solver, job->backend, single, most, solution, err))
		return false;
	if (!run->newton_allowance || is_done(run, solution))
		return true;
	return hand_over(run, solution, err) &&
	       (is_done(run, solution) ||
	        ccp_run_phase(run, solver, job->backend, false, most, solution, err));
}

bool ccp_job_run(struct ccp_job *job, struct ccp_solution *solution, struct ccp_outcome *outcome,
                 struct ccp_error *err)
{
	*outcome = (struct ccp_outcome){.converged = true};
	const struct ccp_problem *p = &job->problem;
	struct ccp_run run = {.job = job,
	                      .all = {(double)p->contacts, (double)(p->contacts - p->cones),
	                              (double)p->joint_rows, p->coupling != NULL}};
	ccp_team_reduce(p->team, (double *)&run.all, sizeof run.all / sizeof(double), 0);
	if (run.all.rows == 0)
		return true;
	const bool ok = ccp_observer_open(&run.observer, job, &run.scales, solution->impulse, err) &&
	                (job->backend != &ccp_general_backend || ccp_run_need_system(&run, err)) &&
	                (ccp_scales_choose(job, &run.scales) || CCP_FAIL_MEMORY(err)) &&
	                run_phases(&run, solution, err);
	if (ok) {
		const double residual = ccp_residual_of(&solution->measure, &run.scales);
		*outcome = (struct ccp_outcome){
			.iterations = run.iterations,
			.residual = residual,
			.objective = ccp_objective(&solution->measure, &job->problem),
			.converged = residual <= job->config.tol,
			.shortfall = ccp_run_diagnosis(&run),
		};
	}
	ccp_tally_add(job->tally, run.iterations, run.products);
	ccp_observer_close(&run.observer);
	job->problem.general.system = NULL;
	return ok;
}
