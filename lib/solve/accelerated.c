/* The default: Gauss-Seidel with an exact solve of each contact, over-relaxation, and Nesterov's
 * momentum on impulses and velocities together. */
#include "solve/solver.h"

struct state {
	int64_t sweeps, since_restart;
	double least_correction; /* since the restart */
};

static void iterate(struct ccp_work *work)
{
	struct state *s = work->state;
	const double k = (double)s->since_restart;
	/* The first sweep is plain, and sets off no momentum, so a lone contact ends exact. */
	const bool first = s->sweeps++ == 0 && 1;
	const struct ccp_update update = {
		.from = work->now,
		.behind = work->before,
		.to = 1 - work->now,
		.momentum = k / (k + 3),
		.step = first ? 1 : work->omega,
		.smoothing = 1,
		.metric = CCP_METRIC_BLOCK,
	};
	work->correction = work->backend->sweep(work->device, &update).correction;
	work->before = work->now;
	work->now = update.to;

	if (s->since_restart == 0 || work->correction < s->least_correction)
		s->least_correction = work->correction;
	const bool overshot = work->correction > 2 * s->least_correction;
	s->since_restart = first || overshot ? 0 : s->since_restart + 1;
}

const struct ccp_solver ccp_accelerated = {
	.summary = "Gauss-Seidel with exact contact solves and momentum; the fastest",
	.iterates = 2,
	.omega = 1.2,
	.state_size = sizeof(struct state),
	.iterate = iterate,
};
