/* Tasora's projected fixed-point iteration, which jacobi and pgs share. */
#pragma once

#include "solve/solver.h"

static inline struct ccp_update ccp_fixed_point_update(const struct ccp_work *work)
{
	return (struct ccp_update){
		.from = work->now,
		.behind = work->now,
		.to = 1 - work->now,
		.step = work->omega,
		.smoothing = work->lambda,
		.metric = CCP_METRIC_TRACE,
		.unheard = work->unwatched && !work->wary,
	};
}

/* The paper's condition A3 is dᵀ((λωB)⁻¹ + K − N/2)d > 0. `coupling` is dᵀ(N − 2K)d. An iteration
 * that breaks it may diverge: it is thrown away, and ω is halved. */
static inline void ccp_fixed_point_judge(struct ccp_work *work, const struct ccp_update *update,
                                         const struct ccp_sums *sums, double coupling)
{
	if (!update->unheard) {
		work->wary = !(sums->change / (work->lambda * work->omega) >= coupling / 2);
		if (work->wary) {
			work->omega /= 2;
			return;
		}
		work->correction = sums->correction;
	}
	work->now = work->before = update->to;
}
