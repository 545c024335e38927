/* For a library that must open the output by name, and seek in it. */
#pragma once

#include "base/sink.h"

/* Makes the file that will take the place of the sink's `target`, which it must have. The name
 * lasts until the first commit. NULL with `err` set on failure. */
const char *ccp_sink_temporary(struct ccp_sink *sink, struct ccp_error *err);

/* Whether the next commit will sync. Others who write in the file must then sync their part. */
bool ccp_sink_sync_is_due(const struct ccp_sink *sink);

/* For a sink with a `target`. Stores what has been written, and returns the file's absolute path,
 * to be freed, and the offset that comes next. NULL with `err` set on failure. */
char *ccp_sink_pause(struct ccp_sink *sink, off_t *offset, struct ccp_error *err);

/* Carries on at `offset`, after others have written up to there. */
bool ccp_sink_carry_on(struct ccp_sink *sink, off_t offset, struct ccp_error *err);
