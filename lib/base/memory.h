/* Large arrays: aligned for vector loads, and checked for overflow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define CCP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Uninitialised and aligned to 64 bytes. NULL on failure, never for a count of 0. Use free(). */
void *ccp_alloc(size_t count, size_t size);

/* Makes the array at `*address` hold `needed` items, keeping its content if that fails. */
bool ccp_reserve(void *address, size_t *capacity, size_t needed, size_t size);

/* Scratch arrays with one lifetime: take several, test `failed` once, release them together. */
struct ccp_pool {
	void *blocks[32];
	size_t count;
	bool failed;
};

void *ccp_pool_take(struct ccp_pool *pool, size_t count, size_t size);
void *ccp_pool_take_zeroed(struct ccp_pool *pool, size_t count, size_t size);
void ccp_pool_release(struct ccp_pool *pool);

/* For programs that step: freed memory stays mapped, since the next step needs it again. */
void ccp_memory_keep_freed(void);
