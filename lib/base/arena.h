/* Many small things that all end together, packed into a few large blocks. */
#pragma once

#include <stddef.h>

/* Start from zeros. */
struct ccp_arena {
	struct ccp_arena_block *newest;
	size_t used, total; /* bytes of that block, and of all */
};

/* Aligned for doubles and pointers. NULL if memory runs out. */
void *ccp_arena_take(struct ccp_arena *arena, size_t bytes);
void ccp_arena_release(struct ccp_arena *arena);
