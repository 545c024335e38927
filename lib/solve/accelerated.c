/* The default: Gauss-Seidel with an exact solve of each contact, over-relaxation, and Nesterov's
 * momentum on impulses and velocities together. */
#include "solve/solver.h"

struct state {
	int64_t sweeps, since_restart;
	double least; /* correction since the restart */
	double best;  /* correction before the restart */
	double boldness;
};

static void restart(struct ccp_work *work, struct state *s)
{
	if (work->coulomb) {
		const bool gained = s->least < 0.9 * s->best;
		s->boldness = gained ? real_min(s->boldness * 1.5, 1) : s->boldness * 0.5;
		if (s->boldness < 0.004)
			s->boldness = 1;
		s->best = s->least;
	}
	s->since_restart = 0;
}

static void iterate(struct ccp_work *work)
{
	struct state *s = work->state;
	const double k = (double)s->since_restart;
	/* The first sweep is plain, and sets off no momentum, so a lone contact ends exact. */
	const bool first = s->sweeps++ == 0;
	if (first) {
		s->boldness = 1;
		s->best = (double)INFINITY;
	}
	const double longest = real_max(128 * s->boldness - 2, 0);
	const double kk = work->coulomb ? real_min(k, longest) : k;
	const double omega = s->boldness > 0.3 ? work->omega : s->boldness > 0.012 ? 1 : 0.6;
	const struct ccp_update update = {
		.from = work->now,
		.behind = work->before,
		.to = 1 - work->now,
		.momentum = kk / (kk + 3),
		.step = first ? 1 : omega,
		.smoothing = 1,
		.metric = CCP_METRIC_BLOCK,
	};
	work->correction = work->backend->sweep(work->device, &update).correction;
	work->before = work->now;
	work->now = update.to;

	static int since_least;
	if (s->since_restart == 0 || work->correction < 0.95 * s->least) {
		s->least = work->correction;
		since_least = 0;
	}
	const bool overshot =
		work->correction > 2 * s->least || (work->coulomb && ++since_least > 10 + k * 0.25);
	if (first)
		return;
	if (overshot)
		restart(work, s);
	else
		s->since_restart++;
}

const struct ccp_solver ccp_accelerated = {
	.summary = "Gauss-Seidel with exact contact solves and momentum; the fastest",
	.iterates = 2,
	.omega = 1.2,
	.state_size = sizeof(struct state),
	.iterate = iterate,
};
