/* The tree's search. For each leaf: walk down to the leaves whose boxes meet its box, pack their
 * balls that reach into it side by side, and test each of its own balls against that short list.
 *
 * The tests are in floats about the box's middle. They ask whether two things are apart, so an
 * overflow to NaN loses no pair. */
#define CCP_SINGLE
#include "backend/cpu/chosen.h"
#include "space/leaf.h"
#include "space/walk.h"

#include <stdlib.h>

/* The arrays of the near balls: the tree's four, and their numbers. */
enum { REACH = 3, NUMBER, NEAR_ARRAYS };

enum { ALL_LANES = (1 << LANES) - 1, WORD = 64, AT_ONCE = 4 };

struct search {
	const struct ccp_tree *tree;
	struct ccp_walk walk;
	vec3 middle;
	float *near; /* NEAR_ARRAYS of `near_stride` each */
	size_t near_count, near_stride, near_capacity;
};

CCP_INLINE lane_mask numbers_from(size_t first)
{
	lane_mask numbers = {0};
	for (int k = 0; k < LANES; k++)
		numbers[k] = k;
	return numbers + (int32_t)first;
}

CCP_INLINE bool make_room(void *array, size_t *capacity, size_t needed, size_t size)
{
	return needed <= *capacity || ccp_reserve(array, capacity, 2 * needed, size);
}

CCP_INLINE lane lane_abs(lane a)
{
	return (lane)((lane_mask)a & INT32_MAX);
}

/* What takes a leaf's offsets to the box's middle. */
CCP_INLINE void shift_of(const struct ccp_tree *tree, size_t leaf, vec3 middle, lane shift[3])
{
	const vec3 d = vec_sub(tree->leaf[leaf].origin, middle);
	shift[0] = lane_of((float)d.x);
	shift[1] = lane_of((float)d.y);
	shift[2] = lane_of((float)d.z);
}

CCP_INLINE lane half_edge(double low, double middle, double high)
{
	return lane_of((float)(real_max(high - middle, middle - low) * (1 + CCP_TREE_SLACK) +
	                       fabs(middle) * 0x1p-52));
}

static void gather_near(struct search *s, const struct ccp_box *box)
{
	const struct search own = *s;
	const struct ccp_tree *tree = s->tree;
	const lane half[] = {half_edge(box->low.x, own.middle.x, box->high.x),
	                     half_edge(box->low.y, own.middle.y, box->high.y),
	                     half_edge(box->low.z, own.middle.z, box->high.z)};
	float *next = own.near;
	for (size_t i = 0; i < own.walk.count; i++) {
		const size_t leaf = own.walk.at[0][i];
		const size_t first = tree->leaf_start[leaf];
		const unsigned present = ccp_leaf_bits(tree, leaf);
		const struct ccp_leaf *balls = &tree->leaf[leaf];
		lane shift[3];
		shift_of(tree, leaf, own.middle, shift);
		for (size_t k = 0; k < CCP_LEAF; k += LANES) {
			lane values[NEAR_ARRAYS];
			lane beyond[3];
			values[REACH] = lane_load(balls->rough[REACH] + k);
			values[NUMBER] = (lane)numbers_from(first + k);
			CCP_UNROLL
			for (int axis = 0; axis < 3; axis++) {
				values[axis] = lane_load(balls->rough[axis] + k) + shift[axis];
				beyond[axis] = lane_abs(values[axis]) - half[axis];
			}
			const lane gap = lane_max(lane_max(beyond[0], beyond[1]), beyond[2]);
			const unsigned bits = ~lane_less_bits(values[REACH], gap) & present >> k & ALL_LANES;
			CCP_UNROLL
			for (size_t a = 0; a < NEAR_ARRAYS; a++)
				lane_store_chosen(next + a * own.near_stride, values[a], bits);
			next += bit_count(bits);
		}
	}
	/* Stale values in the last vector's spare lanes could be subnormal, and slow. */
	for (size_t a = 0; a < NUMBER; a++)
		lane_store(next + a * own.near_stride, lane_of(0));
	s->near_count = (size_t)(next - own.near);
}

static bool find_near(struct search *s, const struct ccp_box *box, size_t least_leaf)
{
	if (!CCP_FOR_ISA(ccp_tree_walk)(s->tree, box, least_leaf, &s->walk))
		return false;
	s->middle = vec_scale(vec_add(box->low, box->high), 0.5);
	s->near_stride = (s->walk.count + 1) * CCP_LEAF;
	if (!make_room(&s->near, &s->near_capacity, NEAR_ARRAYS * s->near_stride + WORD,
	               sizeof *s->near))
		return false;
	gather_near(s, box);
	return true;
}

/* A bit for each of up to WORD near balls, from `first` on, that a ball overlaps. */
CCP_INLINE uint64_t overlaps(const struct search *s, const lane ball[4], size_t first)
{
	const size_t count = s->near_count - first < WORD ? s->near_count - first : WORD;
	const float *near = s->near + first;
	uint64_t apart = 0;
	for (size_t k = 0; k < count; k += LANES) {
		const lane dx = ball[0] - lane_load(near + k);
		const lane dy = ball[1] - lane_load(near + k + s->near_stride);
		const lane dz = ball[2] - lane_load(near + k + 2 * s->near_stride);
		const lane both = ball[REACH] + lane_load(near + k + REACH * s->near_stride);
		apart |= (uint64_t)lane_less_bits(both * both, dx * dx + dy * dy + dz * dz) << k;
	}
	return ~apart & UINT64_MAX >> (WORD - count);
}

/* Writes a pair for each bit, and maybe a few more: a fixed number needs no branch. */
CCP_INLINE uint64_t *write_pairs(uint64_t *next, uint64_t ball, const float *numbers, uint64_t bits)
{
	uint64_t *end = next + __builtin_popcountll(bits);
	do {
		CCP_UNROLL
		for (size_t k = 0; k < AT_ONCE; k++, bits &= bits - 1) {
			uint32_t other = 0;
			memcpy(&other, numbers + __builtin_ctzll(bits | 1ULL << (WORD - 1)), sizeof other);
			*next++ = ball << 32 | other;
		}
	} while (bits);
	return end;
}

/* Appends the pairs of a leaf's `chosen` balls: with all near balls, or with higher ones. The
 * leaf's own balls then head the list. */
static bool pair_up(const struct search *shared, size_t leaf, unsigned chosen, bool with_all,
                    struct ccp_pairs *pairs)
{
	const struct search s = *shared;
	if (!make_room(&pairs->at, &pairs->capacity, pairs->count + CCP_LEAF * s.near_count + AT_ONCE,
	               sizeof *pairs->at))
		return false;
	const struct ccp_leaf *own = &s.tree->leaf[leaf];
	const size_t first_ball = s.tree->leaf_start[leaf];
	lane shift[3];
	shift_of(s.tree, leaf, s.middle, shift);
	uint64_t *next = pairs->at + pairs->count;
	for (; chosen; chosen &= chosen - 1) {
		const size_t i = (size_t)__builtin_ctz(chosen);
		const lane ball[] = {own->rough[0][i] + shift[0], own->rough[1][i] + shift[1],
		                     own->rough[2][i] + shift[2], lane_of(own->rough[REACH][i])};
		uint64_t wanted = with_all ? UINT64_MAX : UINT64_MAX << i << 1;
		for (size_t first = 0; first < s.near_count; first += WORD, wanted = UINT64_MAX)
			next = write_pairs(next, first_ball + i, s.near + NUMBER * s.near_stride + first,
			                   overlaps(&s, ball, first) & wanted);
	}
	pairs->count = (size_t)(next - pairs->at);
	return true;
}

static bool search_leaf(struct search *s, size_t leaf, struct ccp_pairs *pairs)
{
	const struct ccp_box box = ccp_node_box(s->tree->nodes[0], leaf);
	return find_near(s, &box, leaf) && pair_up(s, leaf, ccp_leaf_bits(s->tree, leaf), false, pairs);
}

static void keep_new_pairs(const struct ccp_tree *tree, struct ccp_pairs *pairs, size_t first)
{
	size_t kept = first;
	for (size_t i = first; i < pairs->count; i++) {
		const uint64_t a = pairs->at[i] >> 32;
		const uint64_t b = (uint32_t)pairs->at[i];
		pairs->at[kept] = a < b ? a << 32 | b : b << 32 | a;
		kept += (size_t)((a < b) | (tree->growth[b] == 0)) & !ccp_tree_had_pair(tree, a, b);
	}
	pairs->count = kept;
}

static bool search_grown(struct search *s, size_t leaf, struct ccp_pairs *pairs)
{
	const struct ccp_tree *tree = s->tree;
	if (!tree->grown[leaf])
		return true;
	const struct ccp_box box = ccp_leaf_box(tree, leaf, tree->grown[leaf]);
	const size_t before = pairs->count;
	if (!find_near(s, &box, 0) || !pair_up(s, leaf, tree->grown[leaf], true, pairs))
		return false;
	keep_new_pairs(tree, pairs, before);
	return true;
}

bool CCP_FOR_ISA(ccp_tree_search)(const struct ccp_tree *tree, struct ccp_span leaves,
                                  struct ccp_pairs *pairs)
{
	struct search s = {.tree = tree};
	bool ok = true;
	for (size_t leaf = leaves.begin; ok && leaf < leaves.end; leaf++)
		ok = tree->growth ? search_grown(&s, leaf, pairs) : search_leaf(&s, leaf, pairs);
	free(s.near);
	free(s.walk.at[0]);
	free(s.walk.at[1]);
	return ok;
}
