/* The driver's state, for its parts to share. A run is one or more phases, each of one solver on
 * one back end, and each starting where the last one ended. */
#pragma once

#include "solve/history.h"
#include "solve/outer.h"
#include "solve/scales.h"

struct ccp_run {
	struct ccp_job *job;
	struct ccp_scales scales;
	struct {
		double rows, limited, joined, coupled;
	} all; /* over the team: rows, those past the cones, those of joints, and ranks with couplings
	        */
	struct ccp_observer observer;
	int64_t iterations, products; /* the second, of the phases that are over */
	double goal;
	enum ccp_shortfall shortfall;
	/* The least residual as of the last two milestones, where the iterations are a power of two. */
	double earlier, milestone;
	/* What the iterates have shown of the problem: see note_evidence. */
	double least_speed;
	bool indefinite;

	bool may_hand_over;
	double newton_cost;       /* of an iteration, in sweeps; 0 until it is known */
	int64_t newton_allowance; /* not 0 once it is time to hand over */

	/* Of the phase. */
	struct ccp_work work;
	struct ccp_fixed_point outer;
	double active;                        /* as last measured */
	double best_residual, best_objective; /* on the general back end, those of the spare iterate */
};

/* Gives the job's problem its system, unless that is done. */
bool ccp_run_need_system(struct ccp_run *run, struct ccp_error *err);

/* Iterates until the goal is met, the solver is stuck, it is time to hand over, or the run has had
 * `limit` iterations. */
bool ccp_run_phase(struct ccp_run *run, const struct ccp_solver *solver,
                   const struct ccp_backend *backend, bool single, int64_t limit,
                   struct ccp_solution *solution, struct ccp_error *err);

/* Why the run has not converged, if it has not. */
enum ccp_shortfall ccp_run_diagnosis(const struct ccp_run *run);

/* At a milestone: sets `newton_allowance` if the sweeps would take longer than Newton's method. */
void ccp_consider_handing_over(struct ccp_run *run);
