#pragma once

#include "base/vec.h"

#include <stddef.h>

/* The first of the sorted keys that is not below `key`, or their count. */
CCP_INLINE size_t ccp_lower_bound(const uint64_t *keys, size_t count, uint64_t key)
{
	if (count == 0)
		return 0;
	/* No branch depends on a key, since none could be foreseen. */
	size_t low = 0;
	for (; count > 1; count -= count / 2)
		low += (count / 2) & -(size_t)(keys[low + count / 2 - 1] < key);
	return low + (keys[low] < key);
}
