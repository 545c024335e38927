#pragma once

#include "backend/device.h"

/* Moves the bodies and advances the clock. A state that has blown up is refused. */
bool ccp_integrate(struct ccp_frame *frame, struct ccp_device *device, struct ccp_error *err);
