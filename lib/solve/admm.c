/* The alternating direction method of multipliers. One copy of the impulses obeys the equations of
 * motion and another lies in the sets, and the velocities are the multipliers that join them. The
 * penalty is ρ times each contact's own weight, and ρ balances the two residuals. Under a coupled
 * law De Saxcé's term follows the velocities at every iteration. */
#include "solve/linear.h"

static const double FIRST_RHO = 0.1, LEAST_RHO = 1e-7, GREATEST_RHO = 1e3, OVER_RELAXATION = 1.5;

/* A new ρ costs a factorisation, so it must differ by this much, and the waits for one grow. */
static const double WORTH_CHANGING = 3, WAIT_GROWTH = 1.2;

static const double CG_SHARE = 0.1;

/* Of the penalty, for an unknown with no bounds. It is there only because rows may be redundant. */
static const double FREE_SHARE = 1e-3;

struct state {
	struct ccp_linear linear;
	struct ccp_diagonal *penalty, *inverse;
	struct ccp_vector *x, *velocity, *change, *moved, *scratch;
	mat3 *blocks;
	double rho, wait, age;
};

static void set_rho(struct ccp_work *work, struct state *s, double rho)
{
	struct ccp_algebra *a = work->algebra;
	const struct ccp_system *system = a->system;
	s->rho = rho;
	for (size_t c = 0; c < system->contacts; c++) {
		const struct friction_set set = ccp_system_set(system, c);
		const struct ccp_weight w = system->weight[c];
		const vec3 room = set_freedoms(&set);
		/* A cone's projection needs one weight; a range and a disc are projected apart. */
		const double normal = rho * (c < system->cones ? sqrt(w.normal * w.tangent) : w.normal);
		const double tangent = c < system->cones ? normal : rho * w.tangent;
		const double along = room.x * (is_bound(set.lower) || is_bound(set.upper) ? 1 : FREE_SHARE);
		const double across = room.y * (is_bound(set.bound) ? 1 : FREE_SHARE);
		s->linear.blocks[c] = mat_diagonal(along * normal, across * tangent, across * tangent);
		s->blocks[c] = mat_diagonal(room.x / normal, room.y / tangent, room.z / tangent);
	}
	ccp_put_diagonal(a, s->penalty, s->linear.blocks);
	ccp_put_diagonal(a, s->inverse, s->blocks);
	work->stuck = !ccp_linear_prepare(&s->linear, a);
}

static void start(struct ccp_work *work)
{
	struct state *s = work->state;
	struct ccp_algebra *a = work->algebra;
	struct ccp_vector **vectors[] = {&s->x, &s->velocity, &s->change, &s->moved, &s->scratch};
	for (size_t k = 0; k < CCP_COUNT(vectors); k++)
		*vectors[k] = ccp_vector_new(a);
	s->penalty = ccp_diagonal_new(a);
	s->inverse = ccp_diagonal_new(a);
	s->blocks = ccp_work_array(work, sizeof *s->blocks);
	s->wait = 10;
	ccp_linear_open(&s->linear, work);
}

static double square_in(struct ccp_algebra *a, struct state *s, struct ccp_diagonal *metric,
                        struct ccp_vector *v)
{
	ccp_multiply(a, s->scratch, metric, v, NULL);
	return ccp_dot(a, v, s->scratch);
}

/* `change` is the gap between the copies, and `moved` the step of the second. */
static void balance(struct ccp_work *work, struct state *s)
{
	struct ccp_algebra *a = work->algebra;
	const double primal =
		square_in(a, s, s->penalty, s->change) / square_in(a, s, s->penalty, a->iterates[0]);
	const double dual = square_in(a, s, s->penalty, s->moved) / square_in(a, s, s->inverse, a->r);
	const double factor = real_clamp(sqrt(sqrt(primal / dual)), 0.01, 100);
	const double rho = real_clamp(s->rho * factor, LEAST_RHO, GREATEST_RHO);
	s->age = 0;
	if (!isnan(primal / dual) && fabs(log(rho / s->rho)) > log(WORTH_CHANGING)) {
		s->wait *= WAIT_GROWTH;
		set_rho(work, s, rho);
	}
}

static void iterate(struct ccp_work *work)
{
	struct state *s = work->state;
	struct ccp_algebra *a = work->algebra;
	struct ccp_vector *z = a->iterates[0];
	if (work->fresh) {
		set_rho(work, s, FIRST_RHO);
		ccp_copy(a, s->x, z);
		ccp_apply(a, s->scratch, z, a->r);
		ccp_tangent(a, s->velocity, z, -1, s->scratch);
		ccp_accumulate(a, s->velocity, 1, s->scratch);
	}
	if (work->stuck)
		return;
	if (work->coulomb)
		ccp_shift_toward(a, s->velocity, 1);

	/* Solved for x − z, so that rounding shrinks with the error. */
	ccp_apply(a, s->scratch, z, a->r);
	ccp_combine(a, s->scratch, 1, s->velocity, -1, s->scratch);
	ccp_combine(a, s->change, 1, s->x, -1, z);
	ccp_linear_solve(&s->linear, a, s->change, s->scratch, CG_SHARE);
	ccp_combine(a, s->x, 1, z, 1, s->change);

	ccp_scale(a, s->change, OVER_RELAXATION, s->change);
	ccp_multiply(a, s->scratch, s->inverse, s->velocity, NULL);
	ccp_combine(a, s->scratch, 1, s->change, -1, s->scratch);
	ccp_project(a, s->scratch, z, 1, s->scratch);
	ccp_combine(a, s->moved, 1, s->scratch, -1, z);
	ccp_copy(a, z, s->scratch);
	ccp_combine(a, s->change, 1, s->moved, -1, s->change);
	ccp_multiply(a, s->velocity, s->penalty, s->change, s->velocity);
	if (++s->age >= s->wait)
		balance(work, s);
}

static void stop(struct ccp_work *work)
{
	ccp_linear_close(&((struct state *)work->state)->linear);
}

const struct ccp_solver ccp_admm = {
	.summary = "the alternating direction method of multipliers",
	.iterates = 1,
	.general = true,
	.costly = true,
	.state_size = sizeof(struct state),
	.start = start,
	.iterate = iterate,
	.stop = stop,
};
