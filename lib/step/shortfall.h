/* A result that is whole, but short of what was asked: a warning or, under --strict, a failure. */
#pragma once

#include "base/options.h"
#include "frame/frame.h"

/* Over a bool. */
extern const struct ccp_option ccp_strict_options[];

/* The variable behind that option, by which ccp-loop passes it on. */
#define CCP_STRICT "CCP_STRICT"

/* Sets `shortfall` if an inlet is behind, or has closed behind since the time `since`. One that has
 * caught up does not count. */
void ccp_shortfall_of_inlets(const struct ccp_frame *frame, double since,
                             struct ccp_error *shortfall);

/* Does nothing after an error. A NULL `program` gives no warning. */
void ccp_shortfall_report(const char *program, const struct ccp_error *shortfall, bool strict,
                          struct ccp_error *err);
