#pragma once

#include "backend/device.h"

/* Puts the bodies in Morton order, finds the contacts that may act during this step, and carries
 * the last step's impulses over to them. */
bool ccp_collide(struct ccp_frame *frame, struct ccp_device *device, struct ccp_error *err);
