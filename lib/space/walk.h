/* The way down the tree to the leaves near a box. */
#pragma once

#include "space/tree.h"

/* Start from zeros, and free both arrays. */
struct ccp_walk {
	uint32_t *at[2]; /* the leaves that were found are in the first, in order */
	size_t capacity[2], count;
};

/* Finds the leaves from `least_leaf` on whose boxes meet the box. False if memory runs out. */
typedef bool ccp_tree_walk(const struct ccp_tree *tree, const struct ccp_box *box,
                           size_t least_leaf, struct ccp_walk *walk);

CCP_DECLARE_FOR_ISAS(ccp_tree_walk, ccp_tree_walk);
