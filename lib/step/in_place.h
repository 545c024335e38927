/* An output of frames that is the command's own input. It is replaced only once the whole result is
 * there and, except by the tools whose job is to rewrite files, only if it holds one frame. */
#pragma once

#include "step/crew.h"

/* Call before the input is opened. `path` is NULL or "-" for standard input. */
void ccp_in_place_allow(struct ccp_sink *sink, const char *path);

/* A pipe hides where its frames come from, so this looks for `frame` in the output, at `path`. The
 * crew calls it together, and only the leader has the sink. Returns how many frames the output
 * holds if that is one of them, and otherwise 0. */
uint64_t ccp_in_place_recognise(struct ccp_sink *sink, const char *path,
                                const struct ccp_crew *crew, const struct ccp_frame *frame);

/* Refuses to replace an input of so many frames. */
bool ccp_in_place_check(const struct ccp_sink *sink, uint64_t frames, struct ccp_error *err);
