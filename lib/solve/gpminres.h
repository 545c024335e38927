/* What gpminres shares with its preconditioned form. */
#pragma once

#include "solve/search.h"

struct ccp_gpminres {
	struct ccp_search search;
	struct ccp_diagonal *face, *curvature;
	/* MINRES: its solution and residual, that preconditioned, its direction, and the subproblem's
	 * matrix times those two. */
	struct ccp_vector *w, *residual, *z, *p, *az, *ap, *scratch;
	double z_az;

	bool in_krylov;
	bool was_cut;         /* the last step that MINRES proposed */
	int steps;            /* of this phase */
	double greatest_fall; /* in one of them */
	double patience;      /* the paper's η₂ */

	/* Both may be NULL. The first readies the second for a new face. */
	void (*prepare)(struct ccp_work *work);
	void (*precondition)(struct ccp_work *work, struct ccp_vector *out, struct ccp_vector *in);
	int most_steps;
};

/* The solver's state starts with a struct ccp_gpminres. */
void ccp_gpminres_start(struct ccp_work *work);
void ccp_gpminres_iterate(struct ccp_work *work);
