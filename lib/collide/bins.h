/* Links are the pairs that may become contacts, kept in order in bins of consecutive bodies. */
#pragma once

#include "backend/link.h"
#include "space/tree.h"

struct ccp_bin {
	struct ccp_span leaves, bodies;
	struct ccp_pairs links;
	float *room; /* beside each link, until the envelope is final: see passage_room */
};

struct ccp_bins {
	struct ccp_bin *at;
	size_t count;
};

/* These return false if memory runs out. Free the bins in any case. */
bool ccp_bins_make(struct ccp_bins *bins, const struct ccp_tree *tree);

/* Merges sorted links into a bin that has no `room`. */
bool ccp_bin_merge(struct ccp_bin *bin, const uint64_t *links, size_t count);

/* The same with those of the sorted links that belong to the bin. */
bool ccp_bin_take(struct ccp_bin *bin, const struct ccp_pairs *links);

/* How many links come before each bin, and last how many there are. */
void ccp_bins_number(const struct ccp_bins *bins, size_t *starts);

void ccp_bins_free(struct ccp_bins *bins);
