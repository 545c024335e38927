/* An imported problem in global form: M v = H γ + f, and u = Hᵀ v + w. The frame has M, H, f and w.
 */
#pragma once

#include "frame/frame.h"

/* Gives the frame N = Hᵀ M⁻¹ H and r = Hᵀ M⁻¹ f + w. */
bool ccp_global_reduce(struct ccp_frame *frame, struct ccp_error *err);

/* v for the frame's impulses, to be freed. NULL on failure. */
double *ccp_global_velocities(const struct ccp_frame *frame, struct ccp_error *err);
