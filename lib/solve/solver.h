/* A solver is one file, written against the back end's passes, and one row in solvers.c. */
#pragma once

#include "backend/backend.h"

/* What a solver works on. The driver owns it, and decides when to stop. */
struct ccp_work {
	const struct ccp_backend *backend;
	void *device;
	bool coulomb;
	double omega, lambda;

	int now;           /* the iterate that holds the answer so far; 0 at the start */
	int before;        /* the other iterate that the solver still needs, or `now` */
	double correction; /* of the last update: it tells the driver when measuring is worth while */
	bool unwatched; /* the driver will not look at this iteration, so its update may go unheard */
	bool wary;      /* the last iteration was thrown away */
	void *state;    /* the solver's own, zeroed at the start */
};

struct ccp_solver {
	const char *summary;
	int iterates;
	bool descends, shifts; /* the passes that it needs room for */
	double omega;          /* its default */
	size_t state_size;
	void (*iterate)(struct ccp_work *work);
};

/* In the same order. */
extern const char *const ccp_solver_names[];
extern const struct ccp_solver *const ccp_solvers[];

extern const struct ccp_solver ccp_accelerated, ccp_jacobi, ccp_pgs, ccp_apgd;
