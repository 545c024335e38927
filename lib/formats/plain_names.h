/* Names for formats that have no quotes, and whose readers give some columns a meaning. */
#pragma once

#include "frame/frame.h"

/* Makes a text one word that no spreadsheet takes for a formula. Its length stays. */
void ccp_make_plain(char *text);

/* The bodies' numeric columns that are the user's, under names that are plain, unlike each other
 * and mean nothing to a reader. They borrow the frame's data. Use free(). NULL with `err` set on
 * failure. */
struct ccp_column *ccp_plain_columns(const struct ccp_frame *frame, size_t *count,
                                     struct ccp_error *err);
