#pragma once

#include "backend/device.h"
#include "base/options.h"
#include "base/sink.h"

enum ccp_model { CCP_MODEL_COULOMB, CCP_MODEL_CONVEX, CCP_MODEL_FRICTIONLESS };
enum ccp_precision { CCP_PRECISION_AUTO, CCP_PRECISION_SINGLE, CCP_PRECISION_DOUBLE };

struct ccp_solve_config {
	uint32_t given; /* the options that override the frame's settings */
	int solver, model, residual, precision;
	double tol;
	int64_t max_iter;
	double omega; /* 0: the solver's own */
	double lambda;
	bool cold;
};

extern const struct ccp_option ccp_solve_options[];

/* Finds the impulses and the new velocities. Falling short of the tolerance is no error: it is
 * recorded in the frame's outcome. `history`, if not NULL, gets a CSV row an iteration. */
bool ccp_solve(struct ccp_frame *frame, struct ccp_device *device,
               const struct ccp_solve_config *config, struct ccp_sink *history,
               struct ccp_error *err);

bool ccp_history_header(struct ccp_sink *history, struct ccp_error *err);

/* A line for each solver, name first. */
void ccp_solvers_print(FILE *out);
