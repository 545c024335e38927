/* Block Gauss-Seidel, as in Preclik et al.: each contact in turn is solved exactly, with its whole
 * block of N and its bounds as they then stand. See physics/one_contact.h. */
#include "solve/solver.h"

static void iterate(struct ccp_work *work)
{
	const struct ccp_update update = {
		.step = work->omega,
		.smoothing = 1,
		.metric = CCP_METRIC_BLOCK,
		.exact = true,
		.unheard = true,
	};
	ccp_sweep(work, &update);
}

const struct ccp_solver ccp_nsgs = {
	.summary = "block Gauss-Seidel with exact contact solves (Preclik et al.)",
	.iterates = 1,
	.general = true,
	.omega = 1,
	.iterate = iterate,
};
