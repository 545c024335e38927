#include "space/tree.h"

#include "base/vec.h"

#include <string.h>

/* Each leaf ends at the strongest seam within reach, which keeps its box compact. */
static size_t cut_leaves(uint32_t *start, const uint32_t *seam, size_t balls)
{
	size_t leaves = 0;
	for (size_t at = 0; at < balls;) {
		start[leaves++] = (uint32_t)at;
		if (balls - at <= CCP_LEAF)
			break;
		uint64_t strongest = 0;
		for (uint64_t size = 1; size <= CCP_LEAF; size++) {
			const uint64_t strength = (uint64_t)seam[at + size] << 8 | size;
			strongest = strength > strongest ? strength : strongest;
		}
		at += strongest & 0xff;
	}
	start[leaves] = (uint32_t)balls;
	return leaves;
}

/* A whole leaf can be loaded from any ball. */
static double *take_ball_array(struct ccp_tree *tree)
{
	double *array = ccp_pool_take(&tree->pool, tree->balls + CCP_LEAF, sizeof *array);
	if (array)
		memset(array + tree->balls, 0, CCP_LEAF * sizeof *array);
	return array;
}

bool ccp_tree_open(struct ccp_tree *tree, const uint32_t *seam, size_t balls)
{
	*tree = (struct ccp_tree){.balls = balls};
	for (int axis = 0; axis < 3; axis++)
		tree->centre[axis] = take_ball_array(tree);
	tree->reach = take_ball_array(tree);
	tree->leaf_start = ccp_pool_take(&tree->pool, balls + 1, sizeof *tree->leaf_start);
	if (tree->pool.failed)
		return false;
	tree->leaves = cut_leaves(tree->leaf_start, seam, balls);

	size_t children = tree->leaves;
	do {
		tree->children[tree->levels] = children;
		children = ccp_span_count(children, CCP_FAN);
		tree->nodes[tree->levels++] = ccp_pool_take(&tree->pool, children, sizeof(struct ccp_node));
	} while (children > 1);
	return !tree->pool.failed;
}

void ccp_tree_close(struct ccp_tree *tree)
{
	ccp_pool_release(&tree->pool);
}

static void set_box(struct ccp_node *nodes, size_t child, vec3 low, vec3 high)
{
	struct ccp_node *node = &nodes[child / CCP_FAN];
	const size_t k = child % CCP_FAN;
	node->low[0][k] = low.x;
	node->low[1][k] = low.y;
	node->low[2][k] = low.z;
	node->high[0][k] = high.x;
	node->high[1][k] = high.y;
	node->high[2][k] = high.z;
}

static const vec3 ABOVE_ALL = {(double)INFINITY, (double)INFINITY, (double)INFINITY};
static const vec3 BELOW_ALL = {-(double)INFINITY, -(double)INFINITY, -(double)INFINITY};

static void fit_leaf(struct ccp_tree *tree, size_t leaf)
{
	vec3 low = ABOVE_ALL;
	vec3 high = BELOW_ALL;
	for (size_t i = tree->leaf_start[leaf]; i < tree->leaf_start[leaf + 1]; i++) {
		const vec3 centre = {tree->centre[0][i], tree->centre[1][i], tree->centre[2][i]};
		const vec3 reach = {tree->reach[i], tree->reach[i], tree->reach[i]};
		low = vec_min(low, vec_sub(centre, reach));
		high = vec_max(high, vec_add(centre, reach));
	}
	set_box(tree->nodes[0], leaf, low, high);
}

static void fit_node(struct ccp_tree *tree, size_t level, size_t child)
{
	const struct ccp_node *node = &tree->nodes[level - 1][child];
	vec3 low = ABOVE_ALL;
	vec3 high = BELOW_ALL;
	for (size_t k = 0; k < CCP_FAN; k++) {
		low = vec_min(low, vec_of(node->low[0][k], node->low[1][k], node->low[2][k]));
		high = vec_max(high, vec_of(node->high[0][k], node->high[1][k], node->high[2][k]));
	}
	set_box(tree->nodes[level], child, low, high);
}

void ccp_tree_fit(struct ccp_tree *tree)
{
	for (size_t level = 0; level < tree->levels; level++) {
		const size_t children = tree->children[level];
		CCP_PARALLEL_FOR(children * CCP_FAN)
		for (size_t child = 0; child < children; child++) {
			if (level == 0)
				fit_leaf(tree, child);
			else
				fit_node(tree, level, child);
		}
		for (size_t spare = children; spare % CCP_FAN; spare++)
			set_box(tree->nodes[level], spare, ABOVE_ALL, BELOW_ALL);
	}
}

bool ccp_tree_mark_searched(struct ccp_tree *tree)
{
	if (!tree->searched)
		tree->searched = take_ball_array(tree);
	if (!tree->searched)
		return false;
	CCP_PARALLEL_FOR(tree->balls)
	for (size_t i = 0; i < tree->balls; i++)
		tree->searched[i] = tree->reach[i];
	return true;
}
