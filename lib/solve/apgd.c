/* Accelerated projected gradient descent, as in De et al., with a line search for the Lipschitz
 * constant and a restart when the momentum overshoots. Coulomb's law is reached by an outer fixed
 * point on De Saxcé's term. */
#include "solve/solver.h"

struct state {
	double theta, momentum, lipschitz;
	double shifted_at; /* the correction just after the last shift; 0 asks for a new one */
	int since_shift;
};

/* The constant grows fast when it proves too small, and is probed downwards slowly. */
static const double GROWTH = 2, DECAY = 0.9;

enum { MOST_BACKTRACKS = 200, LONGEST_INNER_SOLVE = 20 };

static struct ccp_sums search_line(struct ccp_work *work, struct ccp_update *update)
{
	struct state *s = work->state;
	struct ccp_sums sums = {0};
	for (int tries = 0; tries < MOST_BACKTRACKS; tries++) {
		update->step = 1 / s->lipschitz;
		sums = ccp_descend(work, update);
		/* For a quadratic, the paper's test on the objective is dᵀNd ≤ L dᵀd. */
		if (sums.energy <= s->lipschitz * sums.change || sums.change == 0)
			break;
		s->lipschitz *= GROWTH;
	}
	if (sums.change > 0)
		s->lipschitz *= DECAY;
	return sums;
}

static void advance_momentum(struct state *s, bool restart)
{
	const double theta = s->theta;
	const double next = (theta * sqrt(theta * theta + 4) - theta * theta) / 2;
	s->momentum = restart ? 0 : theta * (1 - theta) / (theta * theta + next);
	s->theta = restart ? 1 : next;
}

static int spare_iterate(const struct ccp_work *work)
{
	return work->now == work->before ? (work->now + 1) % 3 : 3 - work->now - work->before;
}

static void iterate(struct ccp_work *work)
{
	struct state *s = work->state;
	if (s->theta == 0)
		s->theta = s->lipschitz = 1;
	if (work->coulomb && s->since_shift == 0)
		work->backend->shift(work->device, work->now);

	struct ccp_update update = {
		.from = work->now,
		.behind = work->before,
		.to = spare_iterate(work),
		.momentum = s->momentum,
		.smoothing = 1,
		.metric = CCP_METRIC_UNIT,
		.shifted = work->coulomb,
	};
	const struct ccp_sums sums = search_line(work, &update);
	work->before = work->now;
	work->now = update.to;
	work->correction = sums.correction;
	advance_momentum(s, sums.reversal > 0);

	if (s->since_shift++ == 0)
		s->shifted_at = sums.correction;
	if (s->since_shift == LONGEST_INNER_SOLVE || sums.correction <= s->shifted_at / 4)
		s->since_shift = 0;
}

const struct ccp_solver ccp_apgd = {
	.summary = "accelerated projected gradient descent (De et al.)",
	.iterates = 3,
	.descends = true,
	.shifts = true,
	.state_size = sizeof(struct state),
	.iterate = iterate,
};
