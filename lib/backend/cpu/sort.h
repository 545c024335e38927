#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A stable sort by bits `low` up to, but without, `high`, in linear time. False if memory runs out.
 */
bool ccp_sort(uint64_t *keys, size_t count, unsigned low, unsigned high);

/* The number of bits that it takes to write `value`. */
static inline unsigned ccp_bit_length(uint64_t value)
{
	return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* The first of the sorted keys that is not below `key`, or their count. */
static inline size_t ccp_lower_bound(const uint64_t *keys, size_t count, uint64_t key)
{
	size_t low = 0;
	for (size_t high = count; low < high;) {
		const size_t middle = (low + high) / 2;
		if (keys[middle] < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
