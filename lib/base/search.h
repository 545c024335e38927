#pragma once

#include "base/vec.h"

#include <stddef.h>

/* The first of the sorted keys that is not below `key`, or their count. */
CCP_INLINE size_t ccp_lower_bound(const uint64_t *keys, size_t count, uint64_t key)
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
