/* Direct solves of (A N + B) x = b, where A and B have a block for each contact.
 *
 * Where N is G Gᵀ, the bodies' nodes are unknowns too. That leaves the ordering free to eliminate
 * the contacts first, which fills in far less than N does. */
#pragma once

#include "backend/system.h"
#include "sparse/direct.h"

/* With more, even the ordering is not worth a try. */
enum { CCP_MOST_MODEST_CONTACTS = 50000 };

struct ccp_factor {
	const struct ccp_system *system;
	const struct ccp_direct *direct;
	struct ccp_effort effort; /* with every unknown in play */
	size_t blocks;            /* contacts, and then nodes */
	uint32_t *order;          /* of blocks */
	const mat3 *a, *b;

	uint32_t *place;           /* of each scalar unknown in the matrix, if it is there */
	double *scale, *row_scale; /* of each block's unknowns; of each row of the matrix */
	struct ccp_scalars matrix;
	uint64_t pattern; /* a checksum of the places in the matrix that `factors` has */
	void *factors;
	double *packed;
	vec3 *left;
	struct ccp_pool pool;
};

/* Orders the unknowns, which gives the effort. Close it in any case. */
bool ccp_factor_open(struct ccp_factor *f, const struct ccp_system *system, struct ccp_error *err);
void ccp_factor_close(struct ccp_factor *f);

/* The same, but false also if the factors would take a gibibyte or more than a few seconds, or this
 * build cannot make them. */
bool ccp_factor_open_if_modest(struct ccp_factor *f, const struct ccp_system *system);

/* The blocks must last until the next call. An unknown whose row is only a diagonal entry of B
 * costs nothing, and is 0 if that entry is. False if the matrix is singular or memory runs out. */
bool ccp_factor_make(struct ccp_factor *f, const mat3 *a, const mat3 *b);

/* Each round after the first corrects the rounding of those before. */
void ccp_factor_solve(struct ccp_factor *f, vec3 *x, const vec3 *b, int rounds);
