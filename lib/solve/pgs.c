/* Projected Gauss-Seidel: Algorithm 2 of Tasora and Anitescu. K is the part of N below its diagonal
 * blocks, so dᵀ(N − 2K)d needs those blocks alone. */
#include "solve/fixed_point.h"

static void iterate(struct ccp_work *work)
{
	const struct ccp_update update = ccp_fixed_point_update(work);
	const struct ccp_sums sums = ccp_sweep(work, &update);
	ccp_fixed_point_judge(work, &update, &sums, sums.own);
}

const struct ccp_solver ccp_pgs = {
	.summary = "projected Gauss-Seidel (Tasora and Anitescu)",
	.iterates = 2,
	.omega = 1,
	.iterate = iterate,
};
