#pragma once

#include "base/search.h"

/* A stable sort by bits `low` up to, but without, `high`, in linear time. False if memory runs out.
 */
bool ccp_sort(uint64_t *keys, size_t count, unsigned low, unsigned high);

/* The number of bits that it takes to write `value`. */
static inline unsigned ccp_bit_length(uint64_t value)
{
	return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}
