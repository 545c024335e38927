/* Solves (N + B) x = b, where B has a symmetric positive definite block for each contact: by a
 * factorisation, or without a matrix by preconditioned conjugate gradients. An unknown with 0 on
 * B's diagonal cannot change, as in the tangents of a frictionless contact, and x is 0 there. */
#pragma once

#include "solve/solver.h"
#include "sparse/factor.h"

struct ccp_linear {
	mat3 *blocks; /* B, for the caller to fill */
	mat3 *mask;
	bool direct;

	struct ccp_factor factor;
	vec3 *known, *unknown;

	struct ccp_diagonal *stored_blocks, *stored_mask, *inverse;
	struct ccp_vector *residual, *z, *p, *product;
};

/* Whether --linear asks for factors, or allows them and they are modest. If so they are open. */
bool ccp_linear_chooses_factors(struct ccp_factor *factor, struct ccp_work *work);

/* Follows --linear. A failure shows in the work. Close it in any case. */
void ccp_linear_open(struct ccp_linear *l, struct ccp_work *work);
void ccp_linear_close(struct ccp_linear *l);

/* Call whenever the blocks have changed. False if the matrix is singular. */
bool ccp_linear_prepare(struct ccp_linear *l, struct ccp_algebra *a);

/* Conjugate gradients start from x, and stop once the residual has fallen to that share. */
void ccp_linear_solve(struct ccp_linear *l, struct ccp_algebra *a, struct ccp_vector *x,
                      struct ccp_vector *b, double share);
