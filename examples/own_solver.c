/* A solve stage of your own: here, projected gradients with diagonal scaling and momentum.
 *
 *     cc own_solver.c $(pkg-config --cflags --libs ccp) -o own-solver
 *     ccp-loop -n 100 'ccp-collide | ccp-assemble | ./own-solver | ccp-integrate' < bed.ccp
 */
#include <ccp.h>

struct state {
	double *ahead, *next, *step, *product;
	double bound; /* on N, in the contacts' weights */
	double age;   /* of the momentum */
};

static void start(struct ccp_qp *qp, void *state)
{
	struct state *s = state;
	s->ahead = ccp_qp_vector(qp);
	s->next = ccp_qp_vector(qp);
	s->step = ccp_qp_vector(qp);
	s->product = ccp_qp_vector(qp);
	s->bound = 1;
}

/* Steps from `ahead` to `next`, and says whether the bound has held along the way. */
static bool try_step(struct ccp_qp *qp, const struct state *s)
{
	const size_t size = 3 * ccp_qp_contacts(qp);
	ccp_qp_gradient(qp, s->ahead, s->product);
	for (size_t i = 0; i < size; i++)
		s->next[i] = s->ahead[i] - s->product[i] / (s->bound * ccp_qp_weight(qp, i / 3));
	ccp_qp_project(qp, s->next);
	for (size_t i = 0; i < size; i++)
		s->step[i] = s->next[i] - s->ahead[i];
	ccp_qp_product(qp, s->step, s->product);
	double excess = 0;
	for (size_t i = 0; i < size; i++)
		excess += s->step[i] * (s->product[i] - s->bound * ccp_qp_weight(qp, i / 3) * s->step[i]);
	return !(excess > 0);
}

static void iterate(struct ccp_qp *qp, void *state, double *impulses, bool fresh)
{
	struct state *s = state;
	const size_t size = 3 * ccp_qp_contacts(qp);
	for (size_t i = 0; fresh && i < size; i++)
		s->ahead[i] = impulses[i];
	while (!try_step(qp, s))
		s->bound *= 2;

	double progress = 0;
	for (size_t i = 0; i < size; i++)
		progress += ccp_qp_weight(qp, i / 3) * s->step[i] * (s->next[i] - impulses[i]);
	s->age = fresh || progress < 0 ? 0 : s->age + 1;
	for (size_t i = 0; i < size; i++) {
		s->ahead[i] = s->next[i] + s->age / (s->age + 3) * (s->next[i] - impulses[i]);
		impulses[i] = s->next[i];
	}
}

int main(int argc, char **argv)
{
	const struct ccp_method method = {
		.name = "own-solver",
		.summary = "Solve each assembled frame by scaled projected gradients with momentum.",
		.state_size = sizeof(struct state),
		.start = start,
		.iterate = iterate,
	};
	return ccp_method_main(&method, argc, argv);
}
