/* A user's method as a struct ccp_solver. Its vectors are on the host. */
#include "public/ccp.h"

#include "solve/solver.h"
#include "step/io.h"
#include "step/solving.h"

#include <stdlib.h>

struct own_solver {
	struct ccp_solver solver;
	const struct ccp_method *method;
};

struct ccp_qp {
	struct ccp_work *work;
	const struct ccp_method *method;
	struct ccp_vector *in, *out;
	double *impulses;
	void *state;
	double **vectors;
	size_t vector_count, vector_capacity;
};

size_t ccp_qp_contacts(const struct ccp_qp *qp)
{
	return qp->work->algebra->system->contacts;
}

double ccp_qp_weight(const struct ccp_qp *qp, size_t contact)
{
	const struct ccp_weight weight = qp->work->algebra->system->weight[contact];
	return real_max(weight.normal, weight.tangent);
}

static void apply(struct ccp_qp *qp, const double *x, double *out, struct ccp_vector *plus)
{
	struct ccp_algebra *a = qp->work->algebra;
	ccp_put(a, qp->in, (const vec3 *)x);
	ccp_apply(a, qp->out, qp->in, plus);
	ccp_take(a, (vec3 *)out, qp->out);
}

void ccp_qp_product(struct ccp_qp *qp, const double *x, double *out)
{
	apply(qp, x, out, NULL);
}

void ccp_qp_gradient(struct ccp_qp *qp, const double *x, double *out)
{
	apply(qp, x, out, qp->work->algebra->r);
}

void ccp_qp_project(struct ccp_qp *qp, double *x)
{
	struct ccp_algebra *a = qp->work->algebra;
	ccp_put(a, qp->in, (vec3 *)x);
	ccp_project(a, qp->in, qp->in, 0, qp->in);
	ccp_take(a, (vec3 *)x, qp->in);
}

double *ccp_qp_vector(struct ccp_qp *qp)
{
	double *vector = NULL;
	if (ccp_reserve(&qp->vectors, &qp->vector_capacity, qp->vector_count + 1, sizeof vector))
		vector = qp->vectors[qp->vector_count++] = calloc(3 * ccp_qp_contacts(qp), sizeof(double));
	qp->work->pool.failed |= !vector;
	return vector;
}

static void start(struct ccp_work *work)
{
	struct ccp_qp *qp = work->state;
	qp->work = work;
	qp->method = ((const struct own_solver *)work->solver)->method;
	qp->in = ccp_vector_new(work->algebra);
	qp->out = ccp_vector_new(work->algebra);
	qp->impulses = ccp_qp_vector(qp);
	qp->state = ccp_pool_take_zeroed(&work->pool, 1, qp->method->state_size);
	if (work->pool.failed)
		return;
	ccp_take(work->algebra, (vec3 *)qp->impulses, work->x);
	if (qp->method->start)
		qp->method->start(qp, qp->state);
}

static void iterate(struct ccp_work *work)
{
	struct ccp_qp *qp = work->state;
	qp->method->iterate(qp, qp->state, qp->impulses, work->fresh);
	ccp_put(work->algebra, work->x, (vec3 *)qp->impulses);
	if (work->coulomb)
		ccp_apply(work->algebra, work->gradient, work->x, work->algebra->r);
}

static void stop(struct ccp_work *work)
{
	struct ccp_qp *qp = work->state;
	for (size_t k = 0; k < qp->vector_count; k++)
		free(qp->vectors[k]);
	free(qp->vectors);
}

int ccp_method_main(const struct ccp_method *method, int argc, char **argv)
{
	const struct own_solver own = {{.iterates = 1,
	                                .general = true,
	                                .host_only = true,
	                                .outer = CCP_OUTER_SHIFT,
	                                .state_size = sizeof(struct ccp_qp),
	                                .start = start,
	                                .iterate = iterate,
	                                .stop = stop},
	                               method};
	struct ccp_io io = {0};
	struct ccp_solving solving = {.config.own_solver = &own.solver};
	struct ccp_error err = {0};
	/* The first of the solve options is --solver, which does not apply. */
	struct ccp_command command = {
		.name = method->name,
		.summary = method->summary,
		.example = "ccp-collide < bed.ccp | ccp-assemble | THIS-PROGRAM | ccp-integrate > next.ccp",
		.groups = {CCP_SOLVING_GROUPS(&solving), CCP_STAGE_GROUPS(&io)},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err) &&
	    (!(solving.config.given & 1) ||
	     CCP_FAIL_USAGE(&err, "this program has only its own solver")) &&
	    ccp_solving_open(&solving, &err)) {
		ccp_filter(command.name, &io, ccp_solving_step, &solving, &err);
		ccp_solving_close(&solving, command.name, &err);
	}
	return ccp_error_report(command.name, &err);
}
