/* Rolling and spinning friction: rows whose bounds follow their contacts' normal impulses. */
#pragma once

#include "solve/driver.h"

/* ccp_solve_with_joints, repeated until those bounds have settled, if the problem has any. */
bool ccp_solve_with_rolling(struct ccp_job *job, struct ccp_solution *solution,
                            struct ccp_outcome *outcome, struct ccp_error *err);
