/* Rolling and spinning friction: rows whose bounds follow their contacts' normal impulses. */
#pragma once

#include "solve/driver.h"

/* ccp_job_run, repeated until those bounds have settled, if the problem has any. */
bool ccp_solve_with_rolling(struct ccp_job *job, struct ccp_solution *solution,
                            struct ccp_outcome *outcome, struct ccp_error *err);

/* Gives the frame's contacts the impulses and moments of the job's rows. */
void ccp_store_rolling(const struct ccp_job *job);
