#include "collide/bins.h"

#include "backend/cpu/sort.h"

#include <stdlib.h>

enum { LEAVES_A_BIN = 64 };

bool ccp_bins_make(struct ccp_bins *bins, const struct ccp_tree *tree)
{
	const size_t count = ccp_span_count(tree->leaves, LEAVES_A_BIN);
	struct ccp_bin *at = calloc(count, sizeof *at);
	if (!at)
		return false;
	*bins = (struct ccp_bins){at, count};
	for (size_t i = 0; i < count; i++) {
		const struct ccp_span leaves = ccp_span_at(i, tree->leaves, LEAVES_A_BIN);
		at[i].leaves = leaves;
		at[i].bodies =
			(struct ccp_span){tree->leaf_start[leaves.begin], tree->leaf_start[leaves.end]};
	}
	return true;
}

bool ccp_bin_merge(struct ccp_bin *bin, const uint64_t *links, size_t count)
{
	size_t old = bin->links.count;
	if (!ccp_reserve(&bin->links.at, &bin->links.capacity, old + count, sizeof *links))
		return false;
	bin->links.count += count;
	uint64_t *merged = bin->links.at;
	for (size_t k = count; k--;) {
		for (const uint64_t link = links[k]; old && merged[old - 1] > link; old--)
			merged[old + k] = merged[old - 1];
		merged[old + k] = links[k];
	}
	return true;
}

bool ccp_bin_take(struct ccp_bin *bin, const struct ccp_pairs *links)
{
	const size_t begin = ccp_lower_bound(links->at, links->count, bin->bodies.begin << 32);
	const size_t end = ccp_lower_bound(links->at, links->count, bin->bodies.end << 32);
	return begin == end || ccp_bin_merge(bin, links->at + begin, end - begin);
}

void ccp_bins_number(const struct ccp_bins *bins, size_t *starts)
{
	starts[0] = 0;
	for (size_t i = 0; i < bins->count; i++)
		starts[i + 1] = starts[i] + bins->at[i].links.count;
}

void ccp_bins_free(struct ccp_bins *bins)
{
	for (size_t i = 0; i < bins->count; i++) {
		free(bins->at[i].links.at);
		free(bins->at[i].room);
	}
	free(bins->at);
	*bins = (struct ccp_bins){0};
}
