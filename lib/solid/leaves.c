#include "solid/leaves.h"

#include <stdlib.h>

static int by_key(const void *first, const void *second)
{
	const struct ccp_leaf *a = first;
	const struct ccp_leaf *b = second;
	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return (a->index > b->index) - (a->index < b->index);
}

void ccp_leaves_order(struct ccp_leaf *leaves, uint32_t begin, uint32_t end)
{
	if (end - begin <= 2)
		return;
	vec3 low = leaves[begin].centre;
	vec3 high = low;
	for (uint32_t i = begin; i < end; i++) {
		low = vec_min(low, leaves[i].centre);
		high = vec_max(high, leaves[i].centre);
	}
	const vec3 edges = vec_sub(high, low);
	const bool x = edges.x >= edges.y && edges.x >= edges.z;
	const bool y = !x && edges.y >= edges.z;
	for (uint32_t i = begin; i < end; i++)
		leaves[i].key = vec_dot(leaves[i].centre, vec_of(x, y, !x && !y));
	qsort(leaves + begin, end - begin, sizeof *leaves, by_key);
	ccp_leaves_order(leaves, begin, ccp_tree_split(begin, end));
	ccp_leaves_order(leaves, ccp_tree_split(begin, end), end);
}
