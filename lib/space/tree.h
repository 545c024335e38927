/* Finds the overlapping pairs among balls in Morton order. Leaves are runs of the order, and boxes
 * follow the balls, so neither the mix of sizes nor the empty space between them matters. */
#pragma once

#include "backend/cpu/isa.h"
#include "base/memory.h"
#include "base/threads.h"
#include "frame/shapes.h"
#include "physics/envelope.h"

#include <stdint.h>

enum { CCP_LEAF = 16, CCP_FAN = 8, CCP_TREE_LEVELS = 12 };

/* The boxes of CCP_FAN consecutive leaves, or nodes of the level below. */
struct ccp_node {
	double low[3][CCP_FAN], high[3][CCP_FAN];
};

/* In a leaf's size: more than floats lose to rounding there. */
#define CCP_TREE_SLACK 0x1p-20

/* A leaf's balls in floats: their offsets from its origin, and their reach with some slack. */
struct ccp_leaf {
	_Alignas(64) float rough[4][CCP_LEAF];
	vec3 origin;
};

struct ccp_tree {
	struct ccp_ball *ball; /* the caller fills these */
	/* After the first search: what each ball's reach gains at the next fit. */
	float *growth;
	uint16_t *grown; /* for each leaf, a bit for each ball that gained */

	size_t balls, leaves, levels;
	uint32_t *leaf_start; /* one more than there are leaves */
	struct ccp_leaf *leaf;
	struct ccp_node *nodes[CCP_TREE_LEVELS];
	size_t children[CCP_TREE_LEVELS];
	struct ccp_pool pool;
};

/* A pair is its lower ball in the high half, and its higher ball in the low half. */
struct ccp_pairs {
	uint64_t *at;
	size_t count, capacity;
};

/* All of these return false if memory runs out. `seam` is ccp_morton_order's. */
bool ccp_pairs_append(struct ccp_pairs *all, const struct ccp_pairs *some);
bool ccp_tree_open(struct ccp_tree *tree, const uint32_t *seam, size_t balls);
void ccp_tree_close(struct ccp_tree *tree);

/* Fits the boxes to the balls. */
void ccp_tree_fit(struct ccp_tree *tree);

/* Call after the first search. From then on the caller fills `growth` before each fit, and a search
 * finds only new pairs. */
bool ccp_tree_allow_growth(struct ccp_tree *tree);

/* Whether two balls overlapped before the last growth. */
CCP_INLINE bool ccp_tree_had_pair(const struct ccp_tree *tree, size_t a, size_t b)
{
	const vec3 apart = vec_sub(tree->ball[b].centre, tree->ball[a].centre);
	const double both = tree->ball[a].reach - (double)tree->growth[a] + tree->ball[b].reach -
	                    (double)tree->growth[b];
	return vec_dot(apart, apart) < both * both;
}

/* The first search appends, in order, the pairs whose lower ball is in these leaves. A later one
 * appends the new pairs of the leaves' grown balls; over all leaves each pair comes once. Either
 * may add pairs that just fail to overlap, and those can come again. */
typedef bool ccp_tree_search(const struct ccp_tree *tree, struct ccp_span leaves,
                             struct ccp_pairs *pairs);

CCP_DECLARE_FOR_ISAS(ccp_tree_search, ccp_tree_search);
