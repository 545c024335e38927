/* The contacts or the joints' rows of each body. */
#pragma once

#include "backend/kernels/kernel.h"

struct ccp_membership {
	const struct ccp_pair *ends;
	const int32_t *through; /* each item's place in `ends`; NULL for its own */
	uint64_t *keys;         /* two for each item, each below one of its ends; to be sorted */
};

CCP_KERNEL(key_members, ccp_membership)
{
	const struct ccp_pair ends = k->ends[k->through ? (size_t)k->through[i] : i];
	k->keys[2 * i] = (uint64_t)ends.a << 32 | i;
	k->keys[2 * i + 1] = (uint64_t)ends.b << 32 | i;
}

CCP_INLINE struct ccp_slice members_of(const uint64_t *keys, size_t count, size_t body)
{
	const size_t first = ccp_lower_bound(keys, count, (uint64_t)body << 32);
	size_t end = first;
	while (end < count && keys[end] >> 32 == body)
		end++;
	return (struct ccp_slice){(uint32_t)first, (uint32_t)(end - first)};
}
