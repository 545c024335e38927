/* Loops here take a whole leaf's length, which needs no branch that cannot be predicted. */
#include "space/leaf.h"

#include "backend/cpu/lanes.h"

static bool grow(const struct ccp_tree *tree, size_t leaf)
{
	const size_t first = tree->leaf_start[leaf];
	uint32_t bits[CCP_LEAF];
	memcpy(bits, tree->growth + first, sizeof bits);
	unsigned grown = 0;
#pragma omp simd reduction(| : grown)
	for (unsigned k = 0; k < CCP_LEAF; k++)
		grown |= (unsigned)(bits[k] != 0) << k;
	grown &= ccp_leaf_bits(tree, leaf);
	tree->grown[leaf] = (uint16_t)grown;
	for (unsigned left = grown; left; left &= left - 1) {
		const size_t ball = first + (size_t)__builtin_ctz(left);
		tree->ball[ball].reach += (double)tree->growth[ball];
	}
	return grown != 0;
}

/* x, y, z and reach, each side by side. */
struct spread {
	double of[4][CCP_LEAF];
};

CCP_INLINE void bound_axis(const struct spread *balls, int axis, size_t count, double *low,
                           double *high)
{
	lane places = {0};
	for (int k = 0; k < LANES; k++)
		places[k] = k;
	lane lowest = lane_of((double)INFINITY);
	lane highest = -lowest;
	CCP_UNROLL
	for (size_t k = 0; k < CCP_LEAF; k += LANES) {
		const lane centre = lane_load(balls->of[axis] + k);
		const lane reach = lane_select(places + (double)k < (double)count,
		                               lane_load(balls->of[3] + k), lane_of(-(double)INFINITY));
		lowest = lane_min(lowest, centre - reach);
		highest = lane_max(highest, centre + reach);
	}
	*low = lowest[0];
	*high = highest[0];
	for (int k = 1; k < LANES; k++) {
		*low = real_min(*low, lowest[k]);
		*high = real_max(*high, highest[k]);
	}
}

void CCP_FOR_ISA(ccp_leaf_fit)(const struct ccp_tree *tree, size_t leaf)
{
	struct ccp_leaf *own = &tree->leaf[leaf];
	const size_t first = tree->leaf_start[leaf];
	const size_t count = tree->leaf_start[leaf + 1] - first;
	if (tree->growth && !grow(tree, leaf))
		return;

	struct spread balls;
	const double *values = (const double *)(tree->ball + first);
	for (size_t k = 0; k < CCP_LEAF; k++)
		for (size_t i = 0; i < 4; i++)
			balls.of[i][k] = values[4 * k + i];
	struct ccp_box box;
	bound_axis(&balls, 0, count, &box.low.x, &box.high.x);
	bound_axis(&balls, 1, count, &box.low.y, &box.high.y);
	bound_axis(&balls, 2, count, &box.low.z, &box.high.z);
	ccp_node_set(tree->nodes[0], leaf, box);

	const vec3 edges = vec_sub(box.high, box.low);
	own->origin = vec_add_scaled(box.low, edges, 0.5);
	const double less[] = {own->origin.x, own->origin.y, own->origin.z,
	                       -CCP_TREE_SLACK * (edges.x + edges.y + edges.z)};
	for (size_t i = 0; i < 4; i++)
		for (size_t k = 0; k < CCP_LEAF; k++)
			own->rough[i][k] = (float)(balls.of[i][k] - less[i]);
}
