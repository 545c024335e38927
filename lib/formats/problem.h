/* A frame's problem and its solution as plain arrays, in the rows' own axes. */
#pragma once

#include "sparse/pose.h"
#include "sparse/scalars.h"

struct ccp_plain_problem {
	struct ccp_system system;
	struct ccp_scalars n;
	vec3 *impulse, *velocity; /* NULL unless the frame is solved */
};

/* Refuses a frame that is not assembled. Free it in any case. */
bool ccp_plain_problem_make(struct ccp_plain_problem *p, struct ccp_frame *frame,
                            struct ccp_error *err);
void ccp_plain_problem_free(struct ccp_plain_problem *p);
