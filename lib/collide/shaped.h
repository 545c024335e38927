/* Collision for frames that the tuned search cannot take alone: it links the spheres around the
 * bodies, and the shared kernels do the rest. */
#pragma once

#include "collide/collide.h"

bool ccp_needs_narrow_phase(const struct ccp_frame *frame);

/* On the device if it holds the frame. */
bool ccp_collide_shaped(struct ccp_frame *frame, struct ccp_device *device,
                        enum ccp_broad_phase broad_phase, struct ccp_error *err);
