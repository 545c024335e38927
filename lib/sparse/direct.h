/* The module that orders and factors sparse scalar matrices with SuiteSparse; see base/plugin.h. */
#pragma once

#include "base/error.h"
#include "sparse/scalars.h"

enum { CCP_DIRECT_VERSION = 1 };

/* Of an LU factorisation. */
struct ccp_effort {
	double entries, multiplications;
};

struct ccp_direct {
	int version;
	/* An order of elimination with little fill. It needs no values. False if memory runs out. */
	bool (*order)(const struct ccp_scalars *pattern, uint32_t *order, struct ccp_effort *effort);
	/* If `in_order`, the pivots are those on the diagonal, in turn, unless one all but vanishes.
	 * NULL if the matrix is singular or memory runs out. */
	void *(*factor)(const struct ccp_scalars *matrix, bool in_order);
	/* Takes new values in the same places, with the same pivots. False if one is 0. */
	bool (*refactor)(void *factors, const struct ccp_scalars *matrix);
	/* In place, for so many right-hand sides one after another. */
	void (*solve)(void *factors, double *x, size_t count);
	void (*release)(void *factors);
};

const struct ccp_direct *ccp_direct_load(struct ccp_error *err);
