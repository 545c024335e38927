/* Whether a system has come to rest, judged from one frame. */
#pragma once

#include "frame/frame.h"

/* True if the rms speed of the centres is at most `speed` and the walls carry the weight. A `speed`
 * of 0 takes a limit from the frame's own scales. */
bool ccp_at_rest(const struct ccp_frame *frame, double speed);
