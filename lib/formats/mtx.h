/* The problem in Matrix Market files, each of which holds one matrix. */
#pragma once

#include "base/sink.h"
#include "frame/frame.h"

/* Writes the part that `name` names: N, r, mu, gamma or u. With no name it writes N, and if `path`
 * is the sink's file, the other parts beside it. */
bool ccp_mtx_write(struct ccp_frame *frame, const char *name, struct ccp_sink *sink,
                   const char *path, struct ccp_error *err);
