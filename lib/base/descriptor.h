/* Paths that stand for a descriptor, not for a place in a folder. */
#pragma once

#include <stdio.h>

struct ccp_alias {
	char path[32];
};

/* Opens the same file anew, even one that has no name. It needs /proc. */
static inline struct ccp_alias ccp_alias_of(int fd)
{
	struct ccp_alias alias;
	snprintf(alias.path, sizeof alias.path, "/proc/self/fd/%d", fd);
	return alias;
}
