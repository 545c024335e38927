/* Projected Jacobi: Algorithm 1 of Tasora and Anitescu. K is 0. */
#include "solve/fixed_point.h"

static void iterate(struct ccp_work *work)
{
	const struct ccp_update update = ccp_fixed_point_update(work);
	const struct ccp_sums sums = ccp_descend(work, &update);
	ccp_fixed_point_judge(work, &update, &sums, sums.energy);
}

const struct ccp_solver ccp_jacobi = {
	.summary = "projected Jacobi (Tasora and Anitescu)",
	.iterates = 2,
	.descends = true,
	.omega = 0.2,
	.iterate = iterate,
};
