#include "base/arena.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>

struct ccp_arena_block {
	struct ccp_arena_block *older;
	size_t room;
	char bytes[];
};

/* Blocks grow with the arena, so a large one gets huge pages and a small one stays small. */
static bool add_block(struct ccp_arena *arena, size_t bytes)
{
	enum { LEAST = 16 << 10 };
	const size_t usual = LEAST + arena->total / 8;
	const size_t room = bytes > usual ? bytes : usual;
	struct ccp_arena_block *block = ccp_alloc(1, sizeof *block + room);
	if (!block)
		return false;
	*block = (struct ccp_arena_block){arena->newest, room};
	*arena = (struct ccp_arena){block, 0, arena->total + room};
	return true;
}

void *ccp_arena_take(struct ccp_arena *arena, size_t bytes)
{
	const size_t whole = (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
	if ((!arena->newest || arena->newest->room - arena->used < whole) && !add_block(arena, whole))
		return NULL;
	arena->used += whole;
	return arena->newest->bytes + arena->used - whole;
}

void ccp_arena_release(struct ccp_arena *arena)
{
	while (arena->newest) {
		struct ccp_arena_block *block = arena->newest;
		arena->newest = block->older;
		free(block);
	}
	*arena = (struct ccp_arena){0};
}
