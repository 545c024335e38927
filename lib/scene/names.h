/* A set of texts, numbered in the order of their first appearance. Start from zeros. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct ccp_names {
	char **texts; /* copies, ending with NULL once there is one */
	size_t count, capacity;
	int32_t *slots;
	size_t slot_count;
};

/* -1 if the text is absent. */
int32_t ccp_names_find(const struct ccp_names *names, const char *text);

/* The text's number, new or old. -1 with `err` set on failure. */
int32_t ccp_names_add(struct ccp_names *names, const char *text, struct ccp_error *err);

/* Never NULL, and ends with NULL. */
const char *const *ccp_names_list(const struct ccp_names *names);

void ccp_names_free(struct ccp_names *names);
