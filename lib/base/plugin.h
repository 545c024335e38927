/* Modules hold what is too heavy to link into every tool. They are in ../lib from the program,
 * wherever that has been moved, and are never unloaded. Each exports only `ccp_module_table`, a
 * structure that starts with an int for its version. */
#pragma once

#include "base/error.h"

/* The table of ccp-NAME.so, or NULL. `needs` is what a build without that module has lacked. */
const void *ccp_plugin_load(const char *name, int version, const char *needs,
                            struct ccp_error *err);
