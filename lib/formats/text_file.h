/* A whole text file, however an editor or a spreadsheet saved it. */
#pragma once

#include "base/source.h"

/* Returns UTF-8 with no byte-order mark, to be freed; NULL with `err` set on failure. Takes UTF-8,
 * UTF-16 with a mark, and otherwise Windows-1252. "-" is standard input. */
char *ccp_text_file_load(const char *path, struct ccp_error *err);
char *ccp_text_read(struct ccp_source *source, struct ccp_error *err);
