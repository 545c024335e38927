#pragma once

#include "solve/driver.h"

/* If the frame asks for it, finds the least shift of the bodies that leaves no overlap at the end
 * of the step. `change` is what the solved impulses did to the velocities. The outcome gains this
 * solve's iterations, and falls short if it does. */
bool ccp_post_stabilise(struct ccp_frame *frame, const struct ccp_job *solved, const vec3 *change,
                        struct ccp_outcome *outcome, struct ccp_error *err);

/* The same for a frame that a device holds, and that does ask for it. */
bool ccp_post_stabilise_on(const struct ccp_device *device, const struct ccp_job *solved,
                           struct ccp_outcome *outcome, struct ccp_error *err);
