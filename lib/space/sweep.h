/* Tasora's sweep and prune: balls are sorted by where they begin along one axis, and each is tried
 * against those that begin before it ends. */
#pragma once

#include "space/tree.h"

/* Appends, in no order, what ccp_tree_search would over all leaves: every overlapping pair, or once
 * balls may grow every new one. Of the tree it reads only the balls and their growth. False if
 * memory runs out. */
bool ccp_sweep_search(const struct ccp_tree *tree, struct ccp_pairs *pairs);
