/* From the solution of a step's problem to the solved frame: see backend/kernels/resolving.h. */
#pragma once

#include "solve/job.h"

/* Adds any further solves to the outcome. */
bool ccp_resolve(const struct ccp_job *solved, const struct ccp_solution *step,
                 struct ccp_outcome *outcome, struct ccp_error *err);
