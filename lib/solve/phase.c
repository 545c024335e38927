/* One solver on one back end: when to measure, when to stop, and what to keep. */
#include "solve/stacks.h"

#include <stdlib.h>

/* The goal is this share of the first corrections, held between two shares of the tolerance. The
 * upper one allows for the difference when the residual is measured again in double. */
static const double GAIN = 0.15, FAR_INSIDE = 0.02, JUST_INSIDE = 0.98;

/* A goal finer than the tolerance is eased by itself again in every so many iterations. */
static const double PATIENCE = 32;

/* So few updates of contacts are lost in a step's fixed costs. They are spent on a finer goal, so
 * that a scene of a few bodies meets its closed form with any solver. */
static const double FREE_UPDATES = 200, FREE_GOAL = 1e-6;

/* A residual that has grown so much over its least has diverged. */
static const double DIVERGENCE = 1e30;

enum {
	/* Iterations between rebuilds of the velocities, which drift from the impulses by rounding. */
	REFRESH = 50,
	/* The tuned sweeps are so cheap that earlier milestones would show in a step's time. */
	FIRST_MILESTONE = 4,
	FIRST_TUNED_MILESTONE = 64,
};

static struct ccp_measure over_team(const struct ccp_work *work, struct ccp_measure own)
{
	if (!work->algebra)
		ccp_team_reduce(work->team, (double *)&own, sizeof own / sizeof(double), 0);
	return own;
}

static struct ccp_measure measure_now(const struct ccp_run *run)
{
	return over_team(&run->work, run->work.backend->measure(run->work.device, run->work.now));
}

static int64_t products(const struct ccp_run *run)
{
	return run->products + (run->work.algebra ? run->work.algebra->products : run->work.passes);
}

static void refresh(struct ccp_work *work)
{
	work->backend->respond(work->device, work->now);
	if (work->before != work->now)
		work->backend->respond(work->device, work->before);
	if (work->algebra && work->gradient)
		ccp_apply(work->algebra, work->gradient, work->x, work->algebra->r);
}

/* A solve that stopped as soon as it was within the tolerance would leave a pile jittering at that
 * level for ever. So each must also gain on its first corrections, unless they are far inside. */
static void choose_goal(struct ccp_run *run, double correction)
{
	const double tol = run->job->config.tol;
	run->active = run->all.rows;
	run->goal =
		real_clamp(GAIN * sqrt(correction / run->active), FAR_INSIDE * tol, JUST_INSIDE * tol);
}

static double goal_now(const struct ccp_run *run)
{
	const double iterations = (double)run->iterations;
	const double coarsest = JUST_INSIDE * run->job->config.tol;
	if (run->job->config.residual != CCP_RESIDUAL_SCALED)
		return coarsest;
	if (iterations * run->all.rows < FREE_UPDATES)
		return real_min(run->goal, FREE_GOAL);
	return real_min(real_min(run->goal * (1 + iterations / PATIENCE), coarsest),
	                ccp_stack_goal(run));
}

/* The last update's corrections cost nothing, and are a little above the residual that it leaves.
 * The general back end is measured all along, to keep its best iterate. */
static bool is_worth_measuring(const struct ccp_run *run)
{
	return run->work.algebra ||
	       run->work.correction <= 2 * goal_now(run) * goal_now(run) * run->active;
}

static int spare_iterate(const struct ccp_work *work)
{
	return work->solver->iterates;
}

/* Any impulses in the cones, scaled to their best, bound the solution's energy from below, and so
 * its rms speed. In an infeasible problem that bound grows without end. Impulses at a fixed
 * limit cannot be scaled, so the power that they take out is no evidence. */
static void note_evidence(struct ccp_run *run, const struct ccp_measure *m)
{
	const double beyond_rounding = 1e-3;
	const bool has_limits = run->all.limited > 0;
	const double work = has_limits ? real_max(m->work, m->complementarity - m->energy) : m->work;
	if (work < -1e-9 * fabs(m->work) && isfinite(work) && isfinite(m->energy))
		run->least_speed =
			real_max(-work / sqrt(fabs(m->energy) * run->scales.total_mass), run->least_speed);
	run->indefinite |= m->energy < -beyond_rounding * fabs(m->work);
}

enum ccp_shortfall ccp_run_diagnosis(const struct ccp_run *run)
{
	/* Times the speed at which the contacts close. */
	const double absurd_speed = 100;
	if (run->least_speed > absurd_speed * run->scales.speed_range)
		return CCP_INFEASIBLE;
	return run->indefinite ? CCP_DIVERGED : run->shortfall;
}

static double note_measure(struct ccp_run *run, const struct ccp_measure *measure)
{
	const struct ccp_work *work = &run->work;
	const double residual = ccp_residual_of(measure, &run->scales);
	note_evidence(run, measure);
	if (residual < run->best_residual) {
		run->best_residual = residual;
		run->best_objective = ccp_objective(measure, &run->job->problem);
		if (work->algebra)
			ccp_copy(work->algebra, work->algebra->iterates[spare_iterate(work)],
			         work->algebra->iterates[work->now]);
	}
	return residual;
}

static bool is_milestone(const struct ccp_run *run)
{
	return run->iterations >= (run->work.algebra ? FIRST_MILESTONE : FIRST_TUNED_MILESTONE) &&
	       (run->iterations & (run->iterations - 1)) == 0;
}

static void pass_milestone(struct ccp_run *run)
{
	run->earlier = run->milestone;
	run->milestone = run->best_residual;
	/* A solver that shows a fallback is moving another iterate. */
	if (run->work.x && run->work.now != 0) {
		const struct ccp_measure moving = run->work.backend->measure(run->work.device, 0);
		note_evidence(run, &moving);
	}
	if (run->may_hand_over)
		ccp_consider_handing_over(run);
}

static int64_t wait_after_check(const struct ccp_run *run)
{
	enum { LONGEST_GENERAL_WAIT = 32 };
	const int64_t share = run->iterations / 16;
	if (!run->work.algebra)
		return 2 + share;
	if (run->work.solver->costly)
		return 1;
	return share < LONGEST_GENERAL_WAIT ? 1 + share : LONGEST_GENERAL_WAIT;
}

/* Measures if it is time to, and says whether the phase is over. */
static bool is_over(struct ccp_run *run, int64_t *next_check)
{
	if (isnan(run->work.correction)) {
		run->shortfall = CCP_DIVERGED;
		return true;
	}
	const bool due =
		!run->work.unwatched && run->iterations >= *next_check && is_worth_measuring(run);
	if (!due && !is_milestone(run) && !run->work.stuck)
		return false;
	const struct ccp_measure measure = measure_now(run);
	const double residual = note_measure(run, &measure);
	if (due) {
		run->active = measure.active;
		*next_check = run->iterations + wait_after_check(run);
		if (residual <= goal_now(run))
			return true;
	}
	const bool diverged = !(residual <= DIVERGENCE * real_max(run->best_residual, 1));
	if (diverged || run->work.stuck) {
		run->shortfall = diverged ? CCP_DIVERGED : CCP_STALLED;
		return true;
	}
	if (is_milestone(run))
		pass_milestone(run);
	return run->may_hand_over && run->newton_allowance > 0;
}

static bool has_failed(const struct ccp_work *work, struct ccp_error *err)
{
	if (work->pool.failed || (work->algebra && work->algebra->failed))
		ccp_error_set(err, CCP_FAILED, "out of memory");
	return err->status != CCP_OK;
}

static bool iterate_until(struct ccp_run *run, int64_t limit, struct ccp_error *err)
{
	struct ccp_work *work = &run->work;
	const int64_t first = run->iterations;
	const int stride = work->algebra && run->job->device->module
	                       ? run->job->device->module->solver.stride
	                       : work->backend->stride;
	for (int64_t next_check = 0; run->iterations < limit && !has_failed(work, err);) {
		work->unwatched =
			run->iterations > first && (run->iterations + 1) % stride != 0 && !work->solver->costly;
		work->solver->iterate(work);
		work->fresh = false;
		ccp_fixed_point_step(&run->outer, work);
		if (run->iterations == first && !work->algebra)
			choose_goal(run, work->correction);
		if (++run->iterations % REFRESH == 0)
			refresh(work);
		if (is_over(run, &next_check))
			break;
		/* The last iteration's row comes from the finished solution. */
		if (run->job->history && run->iterations < limit &&
		    !ccp_observe_iterate(&run->observer, work, run->iterations, products(run), err))
			return false;
	}
	return !has_failed(work, err);
}

static void start_solver(struct ccp_run *run)
{
	struct ccp_work *work = &run->work;
	run->best_residual = (double)INFINITY;
	if (work->algebra) {
		const struct ccp_measure measure = measure_now(run);
		note_measure(run, &measure);
		if (run->iterations == 0)
			choose_goal(run, measure.correction);
	}
	ccp_fixed_point_start(&run->outer, work);
	if (work->solver->start)
		work->solver->start(work);
}

/* While load spreads through a pile, the residual can stay above that of the first iterations. So
 * a solve that is merely cut short keeps its last iterate, if that has gained and is not far worse.
 */
static int iterate_to_keep(struct ccp_run *run)
{
	if (!run->work.algebra)
		return run->work.now;
	const struct ccp_measure measure = measure_now(run);
	const double far_worse = 4;
	const bool is_on_its_way = note_measure(run, &measure) < far_worse * run->best_residual &&
	                           ccp_objective(&measure, &run->job->problem) < run->best_objective &&
	                           run->best_residual > run->job->config.tol &&
	                           ccp_run_diagnosis(run) == CCP_OUT_OF_ITERATIONS;
	return is_on_its_way ? run->work.now : spare_iterate(&run->work);
}

static struct ccp_work work_for(const struct ccp_job *job, const struct ccp_solver *solver,
                                const struct ccp_backend *backend, struct ccp_error *err)
{
	return (struct ccp_work){
		.backend = backend,
		.team = job->problem.team,
		.solver = solver,
		.coulomb = job->problem.coulomb,
		.omega = job->config.omega > 0 ? job->config.omega : solver->omega,
		.lambda = job->config.lambda,
		.linear = (enum ccp_linear_method)job->config.linear,
		.err = err,
		.correction = (double)INFINITY,
		.fresh = true,
		.state = calloc(1, solver->state_size + 1),
	};
}

bool ccp_run_phase(struct ccp_run *run, const struct ccp_solver *solver,
                   const struct ccp_backend *backend, bool single, int64_t limit,
                   struct ccp_solution *solution, struct ccp_error *err)
{
	const struct ccp_job *job = run->job;
	const bool general = backend == &ccp_general_backend;
	const struct ccp_request request = {
		.single = single,
		.iterates = solver->iterates + general,
		.descends = solver->descends,
		.shifts = solver->shifts && job->problem.coulomb,
		.warm = !job->config.cold || run->iterations > 0,
		.start = solution->impulse,
		.only_finishes = limit == 0 && !solver->start,
		.is_last = !ccp_job_solves_again(job),
	};
	run->shortfall = CCP_OUT_OF_ITERATIONS;

	struct ccp_work *work = &run->work;
	*work = work_for(job, solver, backend, err);
	work->device =
		work->state ? ccp_workspace_start(job->workspace, backend, &job->problem, &request) : NULL;
	work->algebra = general ? work->device : NULL;
	bool ok = work->device || CCP_FAIL_MEMORY(err);
	if (ok) {
		start_solver(run);
		ok =
			iterate_until(run, limit, err) &&
			(backend->finish(work->device, iterate_to_keep(run), solution) || CCP_FAIL_MEMORY(err));
		if (ok)
			solution->measure = over_team(work, solution->measure);
		ok = ok &&
		     ccp_observe_solution(&run->observer, solution, run->iterations, products(run), err);
		run->products = products(run);
		if (solver->stop)
			solver->stop(work);
	}
	ccp_pool_release(&work->pool);
	free(work->state);
	return ok;
}
