/* The semismooth Newton method of Preclik et al., with a line search on the length of F.
 *
 * As the paper finds, that is slow to settle on an active set and can be caught in a local minimum.
 * So it is the first of three regimes, each taken up when the one before stalls:
 *
 * - Smoothed: the corners of F are rounded, and the width is drawn in as fast as Newton's method
 * can follow. That needs ten or twenty steps however many contacts change state.
 * - Proximal: under strong friction that path can fold back. An augmented Lagrangian's line search
 *   follows the forces and not the length of F, and so passes through its local minima. */
#include "solve/newton_step.h"
#include "sparse/pose.h"

#include <string.h>

/* Widths are shares of the first error, and δ follows the width or the error at this ratio. */
static const double WIDEST = 0.1, DELTA_A_WIDTH = 0.01, LEAST_DELTA = 1e-12;
static const double FIRST_PROXIMAL = 1e-2, LEAST_PROXIMAL = 1e-9, GREATEST_PROXIMAL = 10;

/* A proximal problem is solved once F is this share of the way from its anchor. */
static const double PROXIMAL_SHARE = 0.1;

/* An error of this share of the impulses is rounding. */
static const double FLOOR = 1e-16;

enum {
	/* Steps without halving the least error: before plain steps end, before proximal ones give way
	 * to smoothed ones again, and before all is given up. */
	PLAIN_PATIENCE = 10,
	PROXIMAL_PATIENCE = 1000,
	PATIENCE = 3500,
	/* Steps at one width or one anchor, and failed widths, that count as a stall. */
	MOST_SMOOTHED_TRIES = 6,
	MOST_PROXIMAL_TRIES = 12,
	MOST_STALLS = 4,
};

static const struct ccp_equation TRUE_EQUATION = {.rho = 1};

struct state {
	struct ccp_newton_step step;
	enum regime { PLAIN, SMOOTHED, PROXIMAL } regime;
	vec3 *saved;         /* x when the anchor last moved */
	double scale, error; /* the true length of F: at zero impulses, and now */
	double least, boost; /* the first as of its last halving; the second multiplies δ */
	int tries, stalls, without_gain;
};

static void move_anchor(struct state *s, const vec3 *to)
{
	const size_t bytes = s->step.system->contacts * sizeof *to;
	memcpy(s->step.anchor, to, bytes);
	memcpy(s->saved, s->step.x, bytes);
	s->tries = 0;
}

static void set_width(struct state *s, double width, double error)
{
	const double delta = DELTA_A_WIDTH * s->boost * error / s->scale;
	s->step.equation = (struct ccp_equation){1, real_max(delta, LEAST_DELTA), width};
	move_anchor(s, s->step.x);
}

static void set_proximal(struct state *s, double delta)
{
	delta = real_clamp(delta, LEAST_PROXIMAL, GREATEST_PROXIMAL);
	s->step.equation = (struct ccp_equation){1 / delta, delta, 0};
}

static void start_smoothing(struct state *s)
{
	const double width = real_min(WIDEST * s->scale, s->error);
	s->regime = SMOOTHED;
	s->stalls = 0;
	s->boost = 1;
	set_width(s, width, width);
}

static void after_plain(struct state *s)
{
	if (s->without_gain >= PLAIN_PATIENCE)
		start_smoothing(s);
	else
		set_width(s, 0, s->error);
}

static void after_smoothed(struct state *s, double t, double length)
{
	double width = s->step.equation.width;
	if (length <= width) {
		width *= t < 1 ? 0.5 : s->tries > 1 ? 0.2 : 0.06;
		s->boost = real_max(s->boost / 2, 1);
		set_width(s, width, width);
	} else if (s->tries >= MOST_SMOOTHED_TRIES) {
		s->boost *= 4;
		set_width(s, 1.5 * width, 1.5 * width);
		s->stalls++;
	}
	if (s->stalls == MOST_STALLS) {
		s->regime = PROXIMAL;
		set_proximal(s, FIRST_PROXIMAL);
	}
}

/* The sooner a proximal problem is solved, the bolder the next. */
static void after_proximal(struct state *s, double length, double stride)
{
	const double delta = s->step.equation.delta;
	if (s->without_gain > 0 && s->without_gain % PROXIMAL_PATIENCE == 0) {
		start_smoothing(s);
	} else if (length < PROXIMAL_SHARE * stride) {
		set_proximal(s, delta * (s->tries < 4 ? 0.3 : s->tries < 7 ? 0.5 : 1));
		move_anchor(s, s->step.image);
	} else if (s->tries >= MOST_PROXIMAL_TRIES) {
		set_proximal(s, 3 * delta);
		memcpy(s->step.x, s->saved, s->step.system->contacts * sizeof *s->saved);
		s->tries = 0;
	}
}

static void find_error(struct ccp_work *work, struct state *s)
{
	struct ccp_newton_step *n = &s->step;
	ccp_system_apply(n->system, n->u, n->x, n->system->r);
	s->error = ccp_newton_evaluate(n, TRUE_EQUATION, 0).length;
	s->without_gain = s->error < s->least / 2 ? 0 : s->without_gain + 1;
	s->least = s->without_gain ? s->least : s->error;
	work->stuck =
		s->without_gain > PATIENCE || !(s->error > FLOOR * ccp_newton_distance(n, n->x, NULL));
	work->algebra->products++;
}

static void start(struct ccp_work *work)
{
	struct state *s = work->state;
	s->saved = ccp_work_array(work, sizeof *s->saved);
	ccp_newton_step_open(&s->step, work);
	if (work->pool.failed)
		return;
	s->least = (double)INFINITY;
	s->boost = 1;
	memcpy(s->step.u, s->step.system->r, s->step.system->contacts * sizeof(vec3));
	s->scale = ccp_newton_evaluate(&s->step, TRUE_EQUATION, 0).length;
	ccp_take(work->algebra, s->step.x, work->algebra->iterates[0]);
	find_error(work, s);
	s->scale = real_max(s->scale, s->error);
	if (work->solver == &ccp_newton)
		set_width(s, 0, s->error);
	else
		start_smoothing(s);
}

/* The iterate may lie outside the sets, so the driver is shown it cut to them. */
static void show(struct ccp_work *work, struct ccp_newton_step *n)
{
	for (size_t c = 0; c < n->system->contacts; c++) {
		const struct friction_set set = ccp_system_set(n->system, c);
		n->error[c] = set_cut(&set, n->x[c]);
	}
	ccp_put(work->algebra, work->algebra->iterates[0], n->error);
}

static void iterate(struct ccp_work *work)
{
	struct state *s = work->state;
	struct ccp_newton_step *n = &s->step;
	if (work->stuck || !ccp_newton_direction(n, &work->algebra->products)) {
		work->stuck = true;
		return;
	}
	const double t = s->regime == PROXIMAL ? ccp_newton_find_turn(n)
	                                       : ccp_newton_backtrack(n, n->equation.width);
	for (size_t c = 0; c < n->system->contacts; c++)
		n->x[c] = vec_add_scaled(n->x[c], n->dx[c], t);
	const double length = ccp_newton_distance(n, n->image, n->x);
	const enum regime regime = s->regime;
	s->tries++;
	if (regime == SMOOTHED)
		after_smoothed(s, t, length);
	else if (regime == PROXIMAL)
		after_proximal(s, length, ccp_newton_distance(n, n->image, n->anchor));
	find_error(work, s);
	if (regime == PLAIN)
		after_plain(s);
	show(work, n);
}

static void stop(struct ccp_work *work)
{
	ccp_factor_close(&((struct state *)work->state)->step.factor);
}

#define NEWTON                                                                                     \
	{                                                                                              \
		.summary = "semismooth Newton with a line search (Preclik et al.)", .iterates = 1,         \
		.general = true, .host_only = true, .costly = true, .state_size = sizeof(struct state),    \
		.start = start, .iterate = iterate, .stop = stop,                                          \
	}

const struct ccp_solver ccp_newton = NEWTON, ccp_smoothed_newton = NEWTON;
