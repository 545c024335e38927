/* struct ccp_backend on top of the algebra. Its sums are in the problem's units, as on every back
 * end, though its vectors are in the frame's. */
#include "backend/general/colours.h"
#include "physics/axes.h"

#include <stdlib.h>

/* On the host, a sweep over no more contacts than this is not worth sharing among threads. */
enum { MOST_IN_ORDER = 50000 };

/* Heyn's τ, in the unit of mass. */
static const double HEYN_STEP = 1e-6;

static double energy_unit(const struct ccp_problem *p)
{
	return p->mass_unit * p->speed_unit * p->speed_unit;
}

static struct ccp_pass update_pass(struct ccp_algebra *a, const struct ccp_update *update)
{
	return (struct ccp_pass){
		.out = a->iterates[update->to],
		.x = a->iterates[update->from],
		.alpha = update->step,
		.beta = update->smoothing,
		.blocks = a->own,
		.sets = update->shifted ? a->sets : a->true_sets,
		.metric = update->metric,
	};
}

static void extrapolate(struct ccp_algebra *a, struct ccp_vector *const *vectors,
                        const struct ccp_update *update)
{
	ccp_combine(a, a->scratch, 1, vectors[update->from], -1, vectors[update->behind]);
	ccp_combine(a, vectors[update->to], 1, vectors[update->from], update->momentum, a->scratch);
}

static struct ccp_sums sums_of(const struct ccp_algebra *a, const struct ccp_totals *totals,
                               const struct ccp_update *update)
{
	const double speed = a->problem->speed_unit * update->step;
	const double impulse = a->problem->speed_unit * a->problem->mass_unit;
	const double energy = energy_unit(a->problem);
	return (struct ccp_sums){totals->sum[0] / (speed * speed), totals->sum[1] / energy,
	                         totals->sum[2] / energy, totals->sum[3] / (impulse * impulse)};
}

static struct ccp_sums sweep(void *device, const struct ccp_update *update)
{
	struct ccp_algebra *a = device;
	struct ccp_pass pass = update_pass(a, update);
	pass.operation = update->exact ? CCP_DO_sweep_exactly : CCP_DO_sweep;
	pass.y = update->shifted ? a->r : a->true_r;
	pass.matrix = a->nodes ? a->g : a->n;
	pass.nodes = a->nodes;
	pass.serial = a->problem->general.machine->is_host && a->system->contacts <= MOST_IN_ORDER;
	if (!pass.serial && !a->colour_start)
		ccp_algebra_colour(a);
	pass.order = a->order;

	a->products++;
	extrapolate(a, a->iterates, update);
	if (a->nodes)
		ccp_load_nodes(a, pass.out);
	struct ccp_totals totals = {{a->failed ? (double)NAN : 0}};
	if (pass.serial)
		ccp_run_here(a, pass, &totals);
	for (size_t colour = 0; colour < a->colours; colour++) {
		struct ccp_totals own = {0};
		pass.first = a->colour_start[colour];
		pass.count = a->colour_start[colour + 1] - pass.first;
		ccp_run_here(a, pass, update->unheard ? NULL : &own);
		totals = ccp_totals_add(totals, &own);
	}
	totals = ccp_totals_of_team(a->system->team, totals);
	return sums_of(a, &totals, update);
}

static struct ccp_sums descend(void *device, const struct ccp_update *update)
{
	struct ccp_algebra *a = device;
	struct ccp_pass pass = update_pass(a, update);
	pass.operation = CCP_DO_descend;
	pass.y = a->responses[update->to];
	pass.z = update->shifted ? a->r : a->true_r;
	pass.nodes = a->change;
	extrapolate(a, a->iterates, update);
	extrapolate(a, a->responses, update);
	struct ccp_totals totals = {0};
	ccp_run(a, pass, update->unheard ? NULL : &totals);
	ccp_apply(a, a->scratch, a->change, NULL);
	ccp_accumulate(a, pass.y, 1, a->scratch);

	struct ccp_sums sums = sums_of(a, &totals, update);
	if (!update->unheard)
		sums.energy = ccp_dot(a, a->change, a->scratch) / energy_unit(a->problem);
	return sums;
}

/* Measuring and refreshing are the driver's choice, so they are not counted against the solver. */
static void apply_uncounted(struct ccp_algebra *a, struct ccp_vector *out, int iterate,
                            struct ccp_vector *plus)
{
	ccp_apply(a, out, a->iterates[iterate], plus);
	a->products--;
}

static void respond(void *device, int iterate)
{
	struct ccp_algebra *a = device;
	if (a->responses[iterate])
		apply_uncounted(a, a->responses[iterate], iterate, NULL);
}

static void shift(void *device, int iterate)
{
	struct ccp_algebra *a = device;
	ccp_combine(a, a->scratch, 1, a->responses[iterate], 1, a->true_r);
	ccp_shift_toward(a, a->scratch, 1);
}

static double residual_of(const struct ccp_algebra *a, const struct ccp_totals *totals, double step)
{
	switch (a->problem->general.residual) {
	case CCP_RESIDUAL_DE:
		return real_max(totals->most, fabs(totals->sum[2]) / a->all_rows);
	case CCP_RESIDUAL_FCLIB:
		return sqrt(totals->sum[5]) / (a->r_length > 0 ? a->r_length : 1);
	default:
		return sqrt(totals->sum[5]) / step;
	}
}

static struct ccp_measure measure(void *device, int iterate)
{
	struct ccp_algebra *a = device;
	const struct ccp_problem *p = a->problem;
	const struct ccp_pass pass = {
		.operation = CCP_DO_measure,
		.x = a->iterates[iterate],
		.y = a->scratch,
		.z = a->true_r,
		.alpha = p->general.residual == CCP_RESIDUAL_HEYN ? HEYN_STEP * p->mass_unit : 1,
		.sets = a->true_sets,
		.residual = p->general.residual,
	};
	struct ccp_totals t = {0};
	apply_uncounted(a, a->scratch, iterate, a->true_r);
	ccp_run(a, pass, &t);
	return (struct ccp_measure){
		.correction = t.sum[0] / (p->speed_unit * p->speed_unit),
		.active = t.sum[1],
		.complementarity = t.sum[2] / energy_unit(p),
		.energy = t.sum[3] / energy_unit(p),
		.work = t.sum[4] / energy_unit(p),
		.residual = residual_of(a, &t, pass.alpha),
	};
}

static bool peek(void *device, int iterate, vec3 *impulses)
{
	struct ccp_algebra *a = device;
	const vec3 *normal = a->problem->normal;
	ccp_take(a, impulses, a->iterates[iterate]);
	for (size_t c = 0; normal && !a->failed && c < a->system->contacts; c++)
		impulses[c] = mat_apply_transposed(contact_axes(normal[c]), impulses[c]);
	return !a->failed;
}

static void find_velocities(const struct ccp_system *s, size_t bodies, const vec3 *impulses,
                            struct ccp_solution *solution)
{
	const struct ccp_matrix *t = &s->g_transposed;
	for (size_t node = 0; node < 2 * bodies; node++)
		s->nodes[node] = ccp_row_product(t->start, t->column, t->block, node, impulses);
	ccp_join_nodes(s->team, s->nodes);
	for (size_t node = 0; node < 2 * bodies; node++)
		(node % 2 ? solution->spin : solution->velocity)[node / 2] =
			mat_apply(s->root[node], s->nodes[node]);
}

static bool finish(void *device, int iterate, struct ccp_solution *solution)
{
	struct ccp_algebra *a = device;
	solution->measure = measure(a, iterate);
	ccp_take(a, solution->impulse, a->iterates[iterate]);
	if (!a->failed)
		find_velocities(a->system, a->problem->bodies, solution->impulse, solution);
	return !a->failed && peek(a, iterate, solution->impulse);
}

/* The normal has turned since the last step, so the old impulse is cut to the new set. With no
 * `start` zeros are, since a row's limits may leave them out. */
static void start_from(struct ccp_algebra *a, const vec3 *start)
{
	const vec3 *normal = a->problem->normal;
	vec3 *own = ccp_alloc(a->system->contacts, sizeof *own);
	a->failed |= !own;
	for (size_t c = 0; own && c < a->system->contacts; c++) {
		const struct friction_set set = ccp_system_set(a->system, c);
		const vec3 old = start ? start[c] : vec_of(0, 0, 0);
		own[c] = set_cut(&set, normal ? mat_apply(contact_axes(normal[c]), old) : old);
	}
	ccp_put(a, a->iterates[0], own);
	free(own);
	respond(a, 0);
}

static void close_general(void *device)
{
	ccp_algebra_close(device);
	free(device);
}

static void *open_general(const struct ccp_problem *problem)
{
	struct ccp_algebra *a = malloc(sizeof *a);
	if (!a || ccp_algebra_open(a, problem))
		return a;
	close_general(a);
	return NULL;
}

static bool start(void *device, const struct ccp_request *request)
{
	struct ccp_algebra *a = device;
	const struct ccp_problem *problem = a->problem;
	ccp_algebra_start(a);
	for (int k = 0; k < CCP_MOST_ITERATES; k++) {
		a->iterates[k] = k < request->iterates ? ccp_vector_new(a) : NULL;
		a->responses[k] = k < request->iterates && request->descends ? ccp_vector_new(a) : NULL;
	}
	a->scratch = ccp_vector_new(a);
	a->change = request->descends ? ccp_vector_new(a) : NULL;
	a->all_rows = ccp_team_sum(problem->team, (double)a->system->contacts);
	a->r_length = sqrt(ccp_dot(a, a->true_r, a->true_r));
	if (request->warm || ccp_team_any(problem->team, a->system->cones < a->system->contacts))
		start_from(a, request->warm ? request->start : NULL);
	return !a->failed;
}

/* A problem without bodies has a mass for each row instead, and no length. An equality closes
 * whichever way it moves. */
static bool survey(const struct ccp_problem *problem, struct ccp_survey *total)
{
	const struct ccp_system *s = problem->general.system;
	if (problem->bodies)
		return ccp_cpu_backend.survey(problem, total);
	*total = (struct ccp_survey){.least_mass = (double)INFINITY};
	for (size_t c = 0; c < s->contacts; c++) {
		const double mass = 1 / s->weight[c].normal;
		const double closing = c < s->cones ? real_min(s->r[c].x, 0) : -fabs(s->r[c].x);
		total->mass += mass;
		total->least_mass = real_min(total->least_mass, mass);
		total->greatest_mass = real_max(total->greatest_mass, mass);
		total->closing += closing * closing;
		total->closing_count += closing < 0;
	}
	return true;
}

const struct ccp_backend ccp_general_backend = {
	.stride = 1,
	.survey = survey,
	.open = open_general,
	.start = start,
	.close = close_general,
	.sweep = sweep,
	.descend = descend,
	.respond = respond,
	.shift = shift,
	.measure = measure,
	.peek = peek,
	.finish = finish,
};
