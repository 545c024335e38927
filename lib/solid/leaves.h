/* The order of a BVH's leaves, by median splits along the longest axis: see ccp_tree_split. */
#pragma once

#include "frame/shapes.h"

struct ccp_leaf {
	vec3 centre;
	double key; /* scratch */
	size_t index;
};

void ccp_leaves_order(struct ccp_leaf *leaves, uint32_t begin, uint32_t end);
