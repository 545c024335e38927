#pragma once

#include "backend/device.h"
#include "base/options.h"
#include "base/sink.h"

enum ccp_model {
	CCP_MODEL_COULOMB,
	CCP_MODEL_CONVEX,
	CCP_MODEL_FRICTIONLESS,
	CCP_MODEL_BOX,
	CCP_MODEL_PRISM,
	CCP_MODEL_CYLINDER,
	CCP_MODEL_PYRAMID,
	CCP_MODEL_POLYHEDRAL,
};

enum ccp_precision { CCP_PRECISION_AUTO, CCP_PRECISION_SINGLE, CCP_PRECISION_DOUBLE };
enum ccp_linear_method { CCP_LINEAR_AUTO, CCP_LINEAR_DIRECT, CCP_LINEAR_CG };

struct ccp_solver;

struct ccp_solve_config {
	uint32_t given; /* the options that override the frame's settings */
	int solver, model, residual, precision, linear;
	int64_t facets;
	bool relaxed;
	double tol;
	int64_t max_iter;
	double omega; /* 0: the solver's own */
	double lambda;
	bool cold;
	const struct ccp_solver *own_solver; /* a program's own, in place of `solver` */
};

extern const struct ccp_option ccp_solve_options[];

/* Where a CSV row an iteration goes. */
struct ccp_history {
	struct ccp_sink sink;
	struct ccp_frame *reference; /* solved, for the velocity error; or NULL */
};

/* Finds the impulses and the new velocities. Falling short of the tolerance is no error: it is
 * recorded in the frame's outcome. `history` may be NULL. */
bool ccp_solve(struct ccp_frame *frame, struct ccp_device *device,
               const struct ccp_solve_config *config, struct ccp_history *history,
               struct ccp_error *err);

bool ccp_history_header(struct ccp_history *history, struct ccp_error *err);

/* A line for each solver: its name, devices, models and summary. */
void ccp_solvers_print(FILE *out);
