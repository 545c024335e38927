/* A table of cases: a column for each parameter, and any others. man/ccp-pipelines.7.md describes
 * it. */
#pragma once

#include "base/options.h"
#include "base/sink.h"

/* Writes the table in `text`, which is cut up, as plain CSV. Each of `parameters` is a name, or
 * "NAME (UNIT)" if it is known to be wanted in that unit, which may be SI. Their columns come out
 * under those names, with decimal points and in those units. Other columns stay as they are. */
bool ccp_cases_clean(struct ccp_sink *sink, const char *file, char *text,
                     const struct ccp_texts *parameters, struct ccp_error *err);
