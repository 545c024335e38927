/* The rows of --history. All that they need is worked out aside, so they change no result, and
 * their time is left out of their clock. */
#pragma once

#include "solve/job.h"
#include "solve/scales.h"

/* What a row says of an iterate. */
struct ccp_findings {
	double residual, objective;
	size_t active, changes;
	double mean_gap, gap_deviation, worst_gap, change, error;
};

/* Carries a step's rows on from one run of a solver to the next. Start from zeros. */
struct ccp_tally {
	int64_t iterations, products; /* before this run */
	double started;               /* moved on by the time that the rows take */
	struct ccp_findings last;     /* in the latest row */
	double worst_residual;        /* at which a solve before this one ended */
};

/* The solve that fixes a model's bounds has no tally. */
static inline void ccp_tally_add(struct ccp_tally *tally, int64_t iterations, int64_t products)
{
	if (tally) {
		tally->iterations += iterations;
		tally->products += products;
	}
}

/* Does nothing for a job without a history. */
struct ccp_observer {
	const struct ccp_job *job;
	const struct ccp_scales *scales;
	struct ccp_system system;
	vec3 *impulse, *velocity, *reference; /* the last is NULL for none */
	vec3 *last;                           /* the impulses in the row before */
	uint8_t *holds;                       /* and their FACE_ bits */
};

/* Close it in any case. */
bool ccp_observer_open(struct ccp_observer *o, const struct ccp_job *job,
                       const struct ccp_scales *scales, const vec3 *start, struct ccp_error *err);
void ccp_observer_close(struct ccp_observer *o);

bool ccp_observe_iterate(struct ccp_observer *o, const struct ccp_work *work, int64_t iteration,
                         int64_t products, struct ccp_error *err);
bool ccp_observe_solution(struct ccp_observer *o, const struct ccp_solution *solution,
                          int64_t iteration, int64_t products, struct ccp_error *err);

/* One more row, for the impulses that are kept of a bounce that would have added energy. */
bool ccp_observe_cut_bounce(const struct ccp_job *job, const vec3 *impulse, double residual,
                            struct ccp_error *err);
