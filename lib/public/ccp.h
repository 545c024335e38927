/* libccp: make a solve stage of your own method. See ccp-library(3).
 *
 * The library reads and writes the frames, and gives your program the options of ccp-solve: its
 * models, residuals, stopping rule and history. Your method sees only a convex problem,
 *
 *     minimise ½ γᵀNγ + rᵀγ, with each contact's γ in its set,
 *
 * and under a coupled friction law the library changes r until the answer obeys that law.
 *
 * A vector has three doubles for each contact: along its normal, and along its two tangents.
 * The rows of joints and of rolling friction count as further contacts, with convex sets of their
 * own, which need be no cones and need not hold 0. */
#ifndef CCP_H
#define CCP_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ccp_qp;

size_t ccp_qp_contacts(const struct ccp_qp *qp);

/* The greatest diagonal entry of a contact's own block of N, give or take a turn of its tangents.
 * It is positive, and makes a preconditioner that leaves projections as they are. */
double ccp_qp_weight(const struct ccp_qp *qp, size_t contact);

/* out = N x, and out = N x + r. `out` may be `x`. */
void ccp_qp_product(struct ccp_qp *qp, const double *x, double *out);
void ccp_qp_gradient(struct ccp_qp *qp, const double *x, double *out);

/* Moves x to the nearest point of the sets. */
void ccp_qp_project(struct ccp_qp *qp, double *x);

/* A vector of zeros that lasts for this solve. NULL if memory runs out, which ends the solve with
 * an error before its next iteration. */
double *ccp_qp_vector(struct ccp_qp *qp);

struct ccp_method {
	const char *name, *summary; /* for --help and messages */
	size_t state_size;          /* of `state`, which is zeroed for each solve */
	/* Once for each solve; may be NULL. */
	void (*start)(struct ccp_qp *qp, void *state);
	/* Improves the impulses, and leaves them in the sets. `fresh` is true the first time, and
	 * whenever r has changed. */
	void (*iterate)(struct ccp_qp *qp, void *state, double *impulses, bool fresh);
};

/* The whole program. Returns its exit status. */
int ccp_method_main(const struct ccp_method *method, int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
