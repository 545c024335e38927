#include "solve/driver.h"

#include "solve/scales.h"
#include "solve/solver.h"

#include <inttypes.h>
#include <stdlib.h>

/* Floats reach this residual with room to spare, and hold this ratio of masses. */
static const double SINGLE_TOLERANCE = 1e-4, SINGLE_MASS_RATIO = 1e5;

/* The goal is this share of the first corrections, held between two shares of the tolerance. The
 * upper one allows for the difference when the residual is measured again in double. */
static const double GAIN = 0.15, FAR_INSIDE = 0.02, JUST_INSIDE = 0.98;

/* A goal finer than the tolerance is eased by itself again in every so many iterations. */
static const double PATIENCE = 32;

/* So few updates of contacts are lost in a step's fixed costs. They are spent on a finer goal, so
 * that a scene of a few bodies meets its closed form with any solver. */
static const double FREE_UPDATES = 200, FREE_GOAL = 1e-6;

enum {
	/* Iterations between rebuilds of the velocities, which drift from the impulses by rounding. */
	REFRESH = 50,
	/* A problem that floats have not solved by now goes on in double. */
	MOST_IN_SINGLE = 1000,
};

struct run {
	const struct ccp_job *job;
	const struct ccp_solver *solver;
	struct ccp_scales scales;
	struct ccp_work work;
	int64_t iterations;
	double goal;
	double active; /* as last measured */
};

bool ccp_history_header(struct ccp_sink *history, struct ccp_error *err)
{
	return ccp_sink_print(history, err, "step,iteration,residual,objective\n");
}

static bool record(const struct run *run, const struct ccp_measure *measure, struct ccp_error *err)
{
	return !run->job->history ||
	       ccp_sink_print(run->job->history, err, "%" PRId64 ",%" PRId64 ",%.17g,%.17g\n",
	                      run->job->step, run->iterations,
	                      ccp_scaled_residual(measure, &run->scales),
	                      ccp_objective(measure, &run->job->problem));
}

static struct ccp_measure measure_now(const struct run *run)
{
	return run->work.backend->measure(run->work.device, run->work.now);
}

static void refresh(const struct ccp_work *work)
{
	work->backend->respond(work->device, work->now);
	if (work->before != work->now)
		work->backend->respond(work->device, work->before);
}

/* A solve that stopped as soon as it was within the tolerance would leave a pile jittering at that
 * level for ever. So each must also gain on its first corrections, unless they are far inside. */
static void choose_goal(struct run *run)
{
	const double tol = run->job->config.tol;
	run->active = (double)run->job->problem.contacts;
	run->goal = real_clamp(GAIN * sqrt(run->work.correction / run->active), FAR_INSIDE * tol,
	                       JUST_INSIDE * tol);
}

static double goal_now(const struct run *run)
{
	const double iterations = (double)run->iterations;
	if (iterations * (double)run->job->problem.contacts < FREE_UPDATES)
		return real_min(run->goal, FREE_GOAL);
	return real_min(run->goal * (1 + iterations / PATIENCE), JUST_INSIDE * run->job->config.tol);
}

/* The last update's corrections cost nothing, and are a little above the residual that it leaves.
 */
static bool may_have_converged(const struct run *run)
{
	return run->work.correction <= 2 * goal_now(run) * goal_now(run) * run->active;
}

static bool has_converged(struct run *run)
{
	const struct ccp_measure measure = measure_now(run);
	run->active = measure.active;
	return ccp_scaled_residual(&measure, &run->scales) <= goal_now(run);
}

static bool iterate_until(struct run *run, int64_t limit, struct ccp_error *err)
{
	const int64_t first = run->iterations;
	for (int64_t next_check = 0; run->iterations < limit;) {
		run->work.unwatched =
			run->iterations > first && (run->iterations + 1) % run->work.backend->stride != 0;
		run->solver->iterate(&run->work);
		if (run->iterations == first)
			choose_goal(run);
		if (++run->iterations % REFRESH == 0)
			refresh(&run->work);
		if (isnan(run->work.correction))
			break;
		if (!run->work.unwatched && run->iterations >= next_check && may_have_converged(run)) {
			if (has_converged(run))
				break;
			next_check = run->iterations + 2 + run->iterations / 16;
		}
		/* The last iteration's row comes from the finished solution. */
		if (run->job->history && run->iterations < limit) {
			const struct ccp_measure measure = measure_now(run);
			if (!record(run, &measure, err))
				return false;
		}
	}
	return true;
}

static bool solve_in(struct run *run, bool single, int64_t limit, struct ccp_solution *solution,
                     struct ccp_error *err)
{
	const struct ccp_job *job = run->job;
	const struct ccp_request request = {
		.single = single,
		.iterates = run->solver->iterates,
		.descends = run->solver->descends,
		.shifts = run->solver->shifts && job->problem.coulomb,
		.warm = !job->config.cold || run->iterations > 0,
		.start = solution->impulse,
	};
	struct ccp_work *work = &run->work;
	work->now = work->before = 0;
	work->correction = (double)INFINITY;
	work->wary = false;
	work->state = calloc(1, run->solver->state_size + 1);
	work->device = work->state ? work->backend->open(&job->problem, &request) : NULL;

	const bool ok =
		(work->device || CCP_FAIL_MEMORY(err)) && iterate_until(run, limit, err) &&
		(work->backend->finish(work->device, work->now, solution) || CCP_FAIL_MEMORY(err)) &&
		record(run, &solution->measure, err);
	if (work->device)
		work->backend->close(work->device);
	free(work->state);
	return ok;
}

static bool solve_in_any_precision(struct run *run, struct ccp_solution *solution,
                                   struct ccp_error *err)
{
	const struct ccp_solve_config *config = &run->job->config;
	if (config->precision != CCP_PRECISION_AUTO)
		return solve_in(run, config->precision == CCP_PRECISION_SINGLE, config->max_iter, solution,
		                err);
	if (config->tol < SINGLE_TOLERANCE * run->scales.speed_range ||
	    run->scales.mass_ratio > SINGLE_MASS_RATIO)
		return solve_in(run, false, config->max_iter, solution, err);

	const int64_t limit = config->max_iter < MOST_IN_SINGLE ? config->max_iter : MOST_IN_SINGLE;
	if (!solve_in(run, true, limit, solution, err))
		return false;
	if (run->iterations == config->max_iter ||
	    ccp_scaled_residual(&solution->measure, &run->scales) <= config->tol)
		return true;
	free(solution->velocity);
	free(solution->spin);
	solution->velocity = solution->spin = NULL;
	return solve_in(run, false, config->max_iter, solution, err);
}

static bool solve_nothing(const struct ccp_problem *problem, struct ccp_solution *solution,
                          struct ccp_outcome *outcome, struct ccp_error *err)
{
	*outcome = (struct ccp_outcome){.converged = true};
	if (problem->resident.state)
		return true;
	solution->velocity = calloc(problem->bodies + 1, sizeof(vec3));
	solution->spin = calloc(problem->bodies + 1, sizeof(vec3));
	return (solution->velocity && solution->spin) || CCP_FAIL_MEMORY(err);
}

bool ccp_job_run(struct ccp_job *job, struct ccp_solution *solution, struct ccp_outcome *outcome,
                 struct ccp_error *err)
{
	if (job->problem.contacts == 0)
		return solve_nothing(&job->problem, solution, outcome, err);
	const struct ccp_solver *solver = ccp_solvers[job->config.solver];
	struct run run = {
		.job = job,
		.solver = solver,
		.work = {.backend = job->backend,
	             .coulomb = job->problem.coulomb,
	             .omega = job->config.omega > 0 ? job->config.omega : solver->omega,
	             .lambda = job->config.lambda},
	};
	if (!ccp_scales_choose(job, &run.scales))
		return CCP_FAIL_MEMORY(err);
	if (!solve_in_any_precision(&run, solution, err))
		return false;
	const double residual = ccp_scaled_residual(&solution->measure, &run.scales);
	*outcome = (struct ccp_outcome){
		.iterations = run.iterations,
		.residual = residual,
		.objective = ccp_objective(&solution->measure, &job->problem),
		.converged = residual <= job->config.tol,
	};
	return true;
}
