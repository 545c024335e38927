/* The tree's search. For each leaf: walk down to the leaves whose boxes meet its box, pack their
 * balls that reach into it side by side, and test each of its own balls against that short list. */
#include "backend/cpu/lanes.h"
#include "space/tree.h"

#include <stdlib.h>

struct box {
	double low[3], high[3];
};

struct list {
	uint64_t *at;
	size_t count, capacity;
};

/* Arrays of doubles for the centres and the reach, and of integers for the balls' numbers. */
enum { REACH = 3, NUMBER, NEAR_ARRAYS };

struct search {
	const struct ccp_tree *tree;
	struct list found[2];
	double *near[NEAR_ARRAYS];
	size_t near_count, near_capacity[NEAR_ARRAYS];
};

CCP_INLINE lane_mask numbers_from(size_t first)
{
	lane_mask numbers = {0};
	for (int k = 0; k < LANES; k++)
		numbers[k] = k;
	return numbers + (int64_t)first;
}

CCP_INLINE unsigned low_bits(size_t count)
{
	return count >= CCP_LEAF ? (1U << CCP_LEAF) - 1 : (1U << count) - 1;
}

CCP_INLINE size_t bit_count(unsigned bits)
{
	return (size_t)__builtin_popcount(bits);
}

CCP_INLINE bool make_room(void *array, size_t *capacity, size_t needed)
{
	return needed <= *capacity || ccp_reserve(array, capacity, 2 * needed, sizeof(uint64_t));
}

/* Boxes that only touch count, since far from the origin a reach can be lost to rounding. */
CCP_INLINE unsigned apart_bits(const struct box *box, int axis, lane low, lane high)
{
	return lane_less_bits(lane_of(box->high[axis]), low) |
	       lane_less_bits(high, lane_of(box->low[axis]));
}

CCP_INLINE void visit_node(const struct ccp_node *node, size_t first_child, size_t least_child,
                           const struct box *box, struct list *found)
{
	const unsigned too_low = low_bits(least_child > first_child ? least_child - first_child : 0);
	for (size_t k = 0; k < CCP_FAN; k += LANES) {
		unsigned apart = too_low >> k;
		for (int axis = 0; axis < 3; axis++)
			apart |= apart_bits(box, axis, lane_load(&node->low[axis][k]),
			                    lane_load(&node->high[axis][k]));
		const unsigned bits = ~apart & low_bits(LANES);
		lane_store_chosen(found->at + found->count, (lane)numbers_from(first_child + k), bits);
		found->count += bit_count(bits);
	}
}

/* Leaves the answer, in order, in found[0]. */
static bool find_leaves(struct search *s, const struct box *box, size_t least_leaf)
{
	const struct ccp_tree *tree = s->tree;
	static const uint64_t root = 0;
	const uint64_t *nodes = &root;
	size_t count = 1;
	for (size_t level = tree->levels; level--;) {
		struct list *kept = &s->found[level % 2];
		if (!make_room(&kept->at, &kept->capacity, count * CCP_FAN + LANES))
			return false;
		struct list found = {kept->at, 0, 0};
		for (size_t i = 0; i < count; i++)
			visit_node(&tree->nodes[level][nodes[i]], nodes[i] * CCP_FAN, least_leaf >> 3 * level,
			           box, &found);
		nodes = found.at;
		count = kept->count = found.count;
	}
	return true;
}

static bool gather_near(struct search *s, const struct box *box)
{
	const struct ccp_tree tree = *s->tree;
	double *near[NEAR_ARRAYS];
	for (int a = 0; a < NEAR_ARRAYS; a++) {
		if (!make_room(&s->near[a], &s->near_capacity[a], (s->found[0].count + 1) * CCP_LEAF))
			return false;
		near[a] = s->near[a];
	}
	size_t count = 0;
	const struct list leaves = s->found[0];
	for (size_t i = 0; i < leaves.count; i++) {
		const size_t first = tree.leaf_start[leaves.at[i]];
		const unsigned present = low_bits(tree.leaf_start[leaves.at[i] + 1] - first);
		for (size_t k = 0; k < CCP_LEAF; k += LANES) {
			lane values[NEAR_ARRAYS];
			values[REACH] = lane_load(tree.reach + first + k);
			values[NUMBER] = (lane)numbers_from(first + k);
			unsigned apart = 0;
			for (int axis = 0; axis < 3; axis++) {
				values[axis] = lane_load(tree.centre[axis] + first + k);
				apart |= apart_bits(box, axis, values[axis] - values[REACH],
				                    values[axis] + values[REACH]);
			}
			const unsigned bits = ~apart & present >> k & low_bits(LANES);
			for (int a = 0; a < NEAR_ARRAYS; a++)
				lane_store_chosen(near[a] + count, values[a], bits);
			count += bit_count(bits);
		}
	}
	/* NaN compares false, so the last vector's spare lanes match nothing. */
	for (int a = 0; a < NEAR_ARRAYS; a++)
		lane_store(near[a] + count, lane_of((double)NAN));
	s->near_count = count;
	return true;
}

/* Appends `ball` paired with each near ball that it overlaps, from near[first] on. */
CCP_INLINE bool pair_up(const struct search *s, size_t ball, size_t first, struct ccp_pairs *pairs)
{
	if (!make_room(&pairs->at, &pairs->capacity, pairs->count + s->near_count + LANES))
		return false;
	const struct search near = *s;
	const lane x = lane_of(s->tree->centre[0][ball]);
	const lane y = lane_of(s->tree->centre[1][ball]);
	const lane z = lane_of(s->tree->centre[2][ball]);
	const lane reach = lane_of(s->tree->reach[ball]);
	uint64_t *next = pairs->at + pairs->count;
	for (size_t k = first; k < near.near_count; k += LANES) {
		const lane dx = lane_load(near.near[0] + k) - x;
		const lane dy = lane_load(near.near[1] + k) - y;
		const lane dz = lane_load(near.near[2] + k) - z;
		const lane both = lane_load(near.near[REACH] + k) + reach;
		const unsigned bits = lane_less_bits(dx * dx + dy * dy + dz * dz, both * both);
		const lane_mask others = (lane_mask)lane_load(near.near[NUMBER] + k);
		lane_store_chosen(next, (lane)(others | (int64_t)(ball << 32)), bits);
		next += bit_count(bits);
	}
	pairs->count = (size_t)(next - pairs->at);
	return true;
}

static bool search_leaf(struct search *s, size_t leaf, struct ccp_pairs *pairs)
{
	const struct ccp_node *node = &s->tree->nodes[0][leaf / CCP_FAN];
	struct box box;
	for (int axis = 0; axis < 3; axis++) {
		box.low[axis] = node->low[axis][leaf % CCP_FAN];
		box.high[axis] = node->high[axis][leaf % CCP_FAN];
	}
	if (!find_leaves(s, &box, leaf) || !gather_near(s, &box))
		return false;
	/* The leaf's own balls head the list, so skipping them in turn leaves only higher ones. */
	const size_t first = s->tree->leaf_start[leaf];
	for (size_t ball = first; ball < s->tree->leaf_start[leaf + 1]; ball++)
		if (!pair_up(s, ball, ball - first + 1, pairs))
			return false;
	return true;
}

static bool has_grown(const struct ccp_tree *tree, size_t ball)
{
	return tree->reach[ball] > tree->searched[ball];
}

/* The same arithmetic as pair_up, so that no pair is lost or repeated at the boundary. */
static bool was_found(const struct ccp_tree *tree, size_t a, size_t b)
{
	const double dx = tree->centre[0][b] - tree->centre[0][a];
	const double dy = tree->centre[1][b] - tree->centre[1][a];
	const double dz = tree->centre[2][b] - tree->centre[2][a];
	const double both = tree->searched[b] + tree->searched[a];
	return dx * dx + dy * dy + dz * dz < both * both;
}

static void keep_new_pairs(const struct ccp_tree *tree, struct ccp_pairs *pairs, size_t first)
{
	size_t kept = first;
	for (size_t i = first; i < pairs->count; i++) {
		const uint64_t a = pairs->at[i] >> 32;
		const uint64_t b = (uint32_t)pairs->at[i];
		pairs->at[kept] = a < b ? a << 32 | b : b << 32 | a;
		kept += (size_t)((a < b) | !has_grown(tree, b)) & !was_found(tree, a, b);
	}
	pairs->count = kept;
}

static bool search_grown(struct search *s, size_t leaf, struct ccp_pairs *pairs)
{
	const struct ccp_tree *tree = s->tree;
	const size_t first = tree->leaf_start[leaf];
	unsigned grown = 0;
	for (size_t k = 0; k < CCP_LEAF; k += LANES)
		grown |= lane_less_bits(lane_load(tree->searched + first + k),
		                        lane_load(tree->reach + first + k))
		         << k;
	grown &= low_bits(tree->leaf_start[leaf + 1] - first);
	if (!grown)
		return true;

	const double far = (double)INFINITY;
	struct box box = {{far, far, far}, {-far, -far, -far}};
	for (unsigned bits = grown; bits; bits &= bits - 1) {
		const size_t ball = first + (size_t)__builtin_ctz(bits);
		for (int axis = 0; axis < 3; axis++) {
			box.low[axis] = real_min(box.low[axis], tree->centre[axis][ball] - tree->reach[ball]);
			box.high[axis] = real_max(box.high[axis], tree->centre[axis][ball] + tree->reach[ball]);
		}
	}
	if (!find_leaves(s, &box, 0) || !gather_near(s, &box))
		return false;
	const size_t before = pairs->count;
	for (unsigned bits = grown; bits; bits &= bits - 1)
		if (!pair_up(s, first + (size_t)__builtin_ctz(bits), 0, pairs))
			return false;
	keep_new_pairs(tree, pairs, before);
	return true;
}

bool CCP_FOR_ISA(ccp_tree_search)(const struct ccp_tree *tree, struct ccp_span leaves,
                                  struct ccp_pairs *pairs)
{
	_Static_assert(CCP_FAN == 1 << 3, "find_leaves shifts by 3 bits a level");
	struct search s = {.tree = tree};
	bool ok = true;
	for (size_t leaf = leaves.begin; ok && leaf < leaves.end; leaf++)
		ok = tree->searched ? search_grown(&s, leaf, pairs) : search_leaf(&s, leaf, pairs);
	for (int a = 0; a < NEAR_ARRAYS; a++)
		free(s.near[a]);
	free(s.found[0].at);
	free(s.found[1].at);
	return ok;
}
