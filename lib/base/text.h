/* Numbers and names as users type them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Both take the whole text or fail. A real must be finite; an integer may be written 1e6. */
bool ccp_parse_real(const char *text, double *value);
bool ccp_parse_integer(const char *text, int64_t *value);

/* Lists of names end with NULL. Returns the index, or -1. */
int ccp_name_index(const char *const *names, const char *name);

/* The name that the fewest edits turn `typed` into, for "did you mean"; NULL if there is none. */
const char *ccp_nearest_name(const char *const *names, const char *typed);

/* Writes the names with `separator` between them, cut short if need be. Returns `text`. */
const char *ccp_join_names(const char *const *names, const char *separator, char *text,
                           size_t size);
