/* GPMINRES-P of Heyn et al.: MINRES is preconditioned by a full factorisation of the subproblem's
 * matrix, without pivoting. That matrix is singular, so its diagonal is perturbed. The paper
 * perturbs only the pivots that vanish, which lets the step run far along the null space and be
 * cut back to nothing. Here the perturbation follows how well the steps have fitted the sets. */
#include "solve/gpminres.h"
#include "solve/linear.h"

/* As a share of the diagonal. */
static const double FIRST = 1e-2, LEAST = 1e-10, GREATEST = 1, CHANGE = 4;

struct state {
	struct ccp_gpminres method;
	struct ccp_factor factor;
	mat3 *face, *rest;
	vec3 *in, *out;
	double perturbation;
	bool factored;
};

static void prepare(struct ccp_work *work)
{
	struct state *s = work->state;
	struct ccp_algebra *a = work->algebra;
	if (s->factored)
		s->perturbation = real_clamp(s->perturbation * (s->method.was_cut ? CHANGE : 1 / CHANGE),
		                             LEAST, GREATEST);
	ccp_take_diagonal(a, s->face, s->method.face);
	ccp_take_diagonal(a, s->rest, s->method.curvature);
	for (size_t c = 0; c < a->system->contacts; c++) {
		const double weight = a->system->weight[c].normal;
		s->rest[c] = mat_add_scaled(mat_add(s->rest[c], mat_scalar(weight)), s->face[c],
		                            (s->perturbation - 1) * weight);
	}
	s->factored = ccp_factor_make(&s->factor, s->face, s->rest);
}

static void precondition(struct ccp_work *work, struct ccp_vector *out, struct ccp_vector *in)
{
	struct state *s = work->state;
	ccp_take(work->algebra, s->in, in);
	if (s->factored)
		ccp_factor_solve(&s->factor, s->out, s->in, 1);
	ccp_put(work->algebra, out, s->factored ? s->out : s->in);
}

static void start(struct ccp_work *work)
{
	struct state *s = work->state;
	ccp_gpminres_start(work);
	s->method.prepare = prepare;
	s->method.precondition = precondition;
	s->method.most_steps = 1;
	s->perturbation = FIRST;
	s->face = ccp_work_array(work, sizeof *s->face);
	s->rest = ccp_work_array(work, sizeof *s->rest);
	s->in = ccp_work_array(work, sizeof *s->in);
	s->out = ccp_work_array(work, sizeof *s->out);
	if (!ccp_direct_load(work->err) || ccp_linear_chooses_factors(&s->factor, work))
		return;
	ccp_error_set(work->err, CCP_USAGE, "solver gpminres-p must factor N, %s",
	              work->linear == CCP_LINEAR_CG
	                  ? "which --linear cg rules out"
	                  : "which is very slow at this size; --linear direct insists");
}

static void stop(struct ccp_work *work)
{
	ccp_factor_close(&((struct state *)work->state)->factor);
}

const struct ccp_solver ccp_gpminres_p = {
	.summary = "the same, preconditioned by a perturbed factorisation",
	.iterates = 1,
	.general = true,
	.host_only = true,
	.costly = true,
	.outer = CCP_OUTER_TRESCA,
	.state_size = sizeof(struct state),
	.start = start,
	.iterate = ccp_gpminres_iterate,
	.stop = stop,
};
