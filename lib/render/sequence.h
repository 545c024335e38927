/* The names of numbered pictures, and the removal of an earlier sequence's. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Whether the path has one %d or %0Nd, and no other % at all. The rest take only such a path. */
bool ccp_sequence_is_pattern(const char *pattern);

/* To be freed; NULL if memory runs out. */
char *ccp_sequence_name(const char *pattern, uint64_t number);

/* The first number from `first` on that has no file. */
uint64_t ccp_sequence_end(const char *pattern, uint64_t first);

/* Removes the pictures from `first` to before `end` that ccp-render has made, so that a film of the
 * files has no frames of another run. A link goes only with `links_too`, since a picture may yet be
 * written through it. */
bool ccp_sequence_clear(const char *pattern, uint64_t first, uint64_t end, bool links_too,
                        struct ccp_error *err);
