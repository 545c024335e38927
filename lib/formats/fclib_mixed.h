/* A problem as FCLIB has it: contacts, and then single unknowns that are free.
 *
 * A one-sided row becomes a frictionless contact, after the real ones, whose impulse is the
 * distance from the bound. What is fixed is folded into the right-hand side. libfclib reads no
 * problem without contacts, so joints alone get one that moves nothing. */
#pragma once

#include "formats/problem.h"

#define CCP_LEFT_OUT UINT32_MAX

/* Its unknowns are three for each contact, and then one for each equality. */
struct ccp_mixed {
	const struct ccp_plain_problem *plain;
	size_t contacts, equalities;
	uint32_t *place;  /* of each of the plain problem's unknowns, or CCP_LEFT_OUT */
	uint32_t *source; /* the other way; made-up unknowns have none */
	double *sign, *friction, *right;
	double *impulse, *velocity; /* NULL unless the frame is solved */
	struct ccp_pool pool;
};

/* Refuses a row that is bounded on both sides. Release the pool in any case. */
bool ccp_mixed_make(struct ccp_mixed *m, const struct ccp_plain_problem *plain,
                    const struct ccp_frame *frame, struct ccp_error *err);

struct ccp_unknowns {
	size_t first, count;
};

/* A part of its matrix. False if memory runs out; free it in any case. */
bool ccp_mixed_block(struct ccp_scalars *out, const struct ccp_mixed *m, struct ccp_unknowns rows,
                     struct ccp_unknowns columns);
