/* The solve stage as tools run it: over many frames, with a history file and one closing warning.
 */
#pragma once

#include "frame/views.h"
#include "solve/solve.h"
#include "step/shortfall.h"

/* Start from zeros. */
struct ccp_solving {
	struct ccp_solve_config config;
	const char *history_path, *reference_path;
	bool strict;
	bool is_replay; /* the solves have been judged and recorded already */

	struct ccp_history history;
	bool history_has_header;
	struct ccp_frame reference;
	int64_t solves, shortfalls, worst_step;
	char diagnosis[160];
	struct ccp_outcome worst;
};

extern const struct ccp_option ccp_solving_options[];

#define CCP_SOLVING_GROUPS(solving)                                                                \
	{ccp_solve_options, &(solving)->config, &(solving)->config.given},                             \
		{ccp_solving_options, solving},                                                            \
	{                                                                                              \
		ccp_strict_options, &(solving)->strict                                                     \
	}

/* Close it if this succeeds. */
bool ccp_solving_open(struct ccp_solving *solving, struct ccp_error *err);

/* Keeps the rows that --history has from before `step`, and carries on after them. */
bool ccp_solving_resume(struct ccp_solving *solving, int64_t step, struct ccp_error *err);

/* A ccp_stage_function over a struct ccp_solving. Under --strict, falling short is an error. */
bool ccp_solving_step(struct ccp_frame *frame, struct ccp_device *device, void *context,
                      struct ccp_error *err);

/* Its second half, for a frame that has been solved. */
bool ccp_solving_judge(struct ccp_solving *solving, const struct ccp_frame *frame,
                       struct ccp_error *err);

/* Warns on standard error if any solve fell short, unless `program` is NULL. */
void ccp_solving_close(struct ccp_solving *solving, const char *program, struct ccp_error *err);
