/* A stack of blocks sways by hundreds of times the error in its gaps, which the residual hardly
 * shows. So a small problem of blocks that are nearly still gets more care than the tolerance asks.
 */
#pragma once

#include "solve/run.h"

/* The residual to aim for at this iteration; infinite if there is none. */
double ccp_stack_goal(const struct ccp_run *run);

/* Where the last step's sweeps could not finish, starting from their impulses makes the stack a
 * spring with no damper. This takes some of those impulses away. */
void ccp_stack_relax(const struct ccp_run *run, const struct ccp_solution *solution);
