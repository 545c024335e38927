/* Solves (A N + B) x = b as factor.h does, but roughly, and with no matrix: by BiCGStab, with each
 * contact's own block for the preconditioner. */
#pragma once

#include "backend/system.h"

struct ccp_krylov {
	const struct ccp_system *system;
	mat3 *inverse;
	vec3 *residual, *shadow, *p, *v, *t, *x;
};

/* A failure shows in the pool. */
void ccp_krylov_open(struct ccp_krylov *k, const struct ccp_system *system, struct ccp_pool *pool);

/* Gives the iterate with the least residual, and returns the number of products with N. */
int ccp_krylov_solve(const struct ccp_krylov *k, const mat3 *a, const mat3 *b, vec3 *x,
                     const vec3 *right);
