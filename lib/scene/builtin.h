/* The scenes of examples/, embedded at build time. */
#pragma once

#include "base/sink.h"

/* NULL if there is no such scene. */
const char *ccp_builtin_text(const char *name);
const char *ccp_builtin_nearest(const char *name);

/* A line for each scene: its name, then the comment that opens its file. */
bool ccp_builtin_list(struct ccp_sink *sink, struct ccp_error *err);
bool ccp_builtin_print(struct ccp_sink *sink, const char *name, struct ccp_error *err);
