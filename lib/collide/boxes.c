#include "collide/boxes.h"

#include "space/leaf.h"
#include "space/walk.h"

#include <stdlib.h>
#include <string.h>

struct box {
	const struct ccp_tree *tree;
	struct ccp_bin *first, *last;
	uint8_t *is_sent; /* each leaf */
	struct ccp_ball *balls;
	uint32_t *rows; /* of those balls */
	size_t count;
};

static bool mark_leaves(const struct box *box)
{
	const struct ccp_span own = {box->first->leaves.begin, box->last->leaves.end};
	ccp_tree_walk *walk_to = CCP_PICK_ISA(ccp_tree_walk);
	struct ccp_walk walk = {0};
	bool ok = true;
	for (size_t leaf = own.begin; ok && leaf < own.end; leaf++) {
		const struct ccp_box around = ccp_node_box(box->tree->nodes[0], leaf);
		ok = walk_to(box->tree, &around, own.end - 1, &walk);
		for (size_t k = 0; ok && k < walk.count; k++)
			box->is_sent[walk.at[0][k]] = 1;
		box->is_sent[leaf] = 1;
	}
	free(walk.at[0]);
	free(walk.at[1]);
	return ok;
}

static void pack_marked(struct box *box)
{
	const struct ccp_tree *tree = box->tree;
	box->count = 0;
	for (size_t leaf = box->first->leaves.begin; leaf < tree->leaves; leaf++) {
		for (uint32_t i = tree->leaf_start[leaf];
		     box->is_sent[leaf] && i < tree->leaf_start[leaf + 1]; i++) {
			box->balls[box->count] = tree->ball[i];
			box->rows[box->count++] = i;
		}
		box->is_sent[leaf] = 0;
	}
}

static bool deal_to_bins(const struct box *box, uint64_t *pairs, size_t count)
{
	for (size_t k = 0; k < count; k++)
		pairs[k] = ccp_link_between(box->rows[ccp_link_body(pairs[k])],
		                            box->rows[ccp_link_other(pairs[k])]);
	for (struct ccp_bin *bin = box->first; bin <= box->last; bin++)
		if (!ccp_bin_take(bin, &(struct ccp_pairs){pairs, count}))
			return false;
	return true;
}

static bool search_box(const struct ccp_device *device, struct box *box)
{
	if (!mark_leaves(box))
		return false;
	pack_marked(box);
	uint64_t *pairs = NULL;
	size_t found = 0;
	const bool ok = device->module->find_pairs(device->state, box->balls, box->count,
	                                           box->last->bodies.end - box->first->bodies.begin,
	                                           &pairs, &found) &&
	                deal_to_bins(box, pairs, found);
	free(pairs);
	return ok;
}

/* Boxes are halved until they fit. */
static bool search_boxes(const struct ccp_device *device, struct box *box, struct ccp_bins *bins)
{
	for (size_t done = 0, size = bins->count; done < bins->count;) {
		size = size < bins->count - done ? size : bins->count - done;
		box->first = bins->at + done;
		box->last = box->first + size - 1;
		if (search_box(device, box)) {
			done += size;
		} else if (size > 1 && device->module->ran_out_of_memory(device->state)) {
			*device->err = (struct ccp_error){0};
			size /= 2;
		} else {
			return false;
		}
	}
	return true;
}

bool ccp_boxes_search(const struct ccp_device *device, const struct ccp_tree *tree,
                      struct ccp_bins *bins)
{
	struct ccp_pool pool = {0};
	struct box box = {
		.tree = tree,
		.is_sent = ccp_pool_take_zeroed(&pool, tree->leaves, sizeof *box.is_sent),
		.balls = ccp_pool_take(&pool, tree->balls, sizeof *box.balls),
		.rows = ccp_pool_take(&pool, tree->balls, sizeof *box.rows),
	};
	const bool ok = !pool.failed && search_boxes(device, &box, bins);
	ccp_pool_release(&pool);
	return ok;
}
