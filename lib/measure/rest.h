/* Whether a system has come to rest, judged from one frame. */
#pragma once

#include "backend/device.h"

/* True if the rms speed of the centres is at most `speed` and the walls carry the weight. A `speed`
 * of 0 takes a limit from the frame's own scales. `device` may be NULL; if it fails, that is false.
 */
bool ccp_at_rest(const struct ccp_frame *frame, const struct ccp_device *device, double speed);
