/* For a library that must open the output by name, and seek in it. */
#pragma once

#include "base/sink.h"

/* Makes the file that will take the place of the sink's `target`, which it must have. The name
 * lasts until the first commit. NULL with `err` set on failure. */
const char *ccp_sink_temporary(struct ccp_sink *sink, struct ccp_error *err);
