/* What ccp-export can be asked for. */
#pragma once

#include "frame/frame.h"

/* Refuses every format but CSV. `format` may be NULL, and then the ending of `path` decides. */
bool ccp_export_check_format(const char *format, const char *path, struct ccp_error *err);

bool ccp_export_find_table(const char *name, enum ccp_table_id *table, struct ccp_error *err);
