#pragma once

#include "solve/job.h"

/* If the model has fixed bounds, finds them by a frictionless solve, and adds them to the frame and
 * the job. */
bool ccp_fix_bounds(struct ccp_job *job, struct ccp_error *err);
