/* Two streams of frames in, a table of their differences out. */
#pragma once

#include "base/sink.h"
#include "measure/diff.h"

/* Reads both to their ends before it writes anything, so `sink` may replace either. */
bool ccp_compare_streams(struct ccp_diff *diff, const char *path_a, const char *path_b,
                         struct ccp_sink *sink, struct ccp_error *err);
