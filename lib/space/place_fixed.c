#include "space/place_fixed.h"

#include "space/morton.h"

#include <stdlib.h>

struct search {
	const struct place_fixed *fixed;
	vec3 centre;
	double radius;
	place_fixed_visitor *visit;
	void *context;
};

static bool build(struct place_fixed *fixed, const struct ccp_bodies *bodies, struct ccp_pool *pool)
{
	vec3 *points = ccp_pool_take(pool, fixed->count, sizeof *points);
	int64_t *rows = ccp_pool_take(pool, fixed->count, sizeof *rows);
	uint32_t *order = ccp_pool_take(pool, fixed->count, sizeof *order);
	uint32_t *seam = ccp_pool_take(pool, fixed->count, sizeof *seam);
	if (pool->failed)
		return false;
	for (size_t i = 0; i < fixed->count; i++) {
		rows[i] = fixed->rows[i];
		points[i] = bodies->position[rows[i]];
	}
	struct ccp_tree *tree = &fixed->tree;
	if (!ccp_morton_order(points, rows, fixed->count, order, seam) ||
	    !ccp_tree_open(tree, seam, fixed->count))
		return false;
	for (size_t i = 0; i < fixed->count; i++) {
		fixed->rows[i] = (uint32_t)rows[order[i]];
		tree->ball[i] = (struct ccp_ball){points[order[i]], bodies->radius[fixed->rows[i]]};
	}
	ccp_tree_fit(tree);
	return true;
}

bool place_fixed_build(struct place_fixed *fixed, const struct ccp_bodies *bodies)
{
	struct ccp_pool pool = {0};
	const bool built = fixed->count == 0 || build(fixed, bodies, &pool);
	ccp_pool_release(&pool);
	return built;
}

void place_fixed_free(struct place_fixed *fixed)
{
	ccp_tree_close(&fixed->tree);
	free(fixed->rows);
	*fixed = (struct place_fixed){0};
}

static bool is_within(const struct search *s, vec3 point, double distance)
{
	const vec3 d = vec_sub(point, s->centre);
	return vec_dot(d, d) < distance * distance;
}

static bool search_leaf(const struct search *s, size_t leaf)
{
	const struct ccp_tree *tree = &s->fixed->tree;
	for (size_t i = tree->leaf_start[leaf]; i < tree->leaf_start[leaf + 1]; i++) {
		if (is_within(s, tree->ball[i].centre, s->radius + tree->ball[i].reach) &&
		    !(s->visit && s->visit(s->context, s->fixed->rows[i])))
			return false;
	}
	return true;
}

static bool search_node(const struct search *s, size_t level, size_t index)
{
	const struct ccp_node *node = &s->fixed->tree.nodes[level][index];
	for (size_t k = 0; k < CCP_FAN; k++) {
		const size_t child = index * CCP_FAN + k;
		const vec3 low = {node->low[0][k], node->low[1][k], node->low[2][k]};
		const vec3 high = {node->high[0][k], node->high[1][k], node->high[2][k]};
		if (is_within(s, vec_min(vec_max(s->centre, low), high), s->radius) &&
		    !(level == 0 ? search_leaf(s, child) : search_node(s, level - 1, child)))
			return false;
	}
	return true;
}

bool place_fixed_search(const struct place_fixed *fixed, vec3 centre, double radius,
                        place_fixed_visitor *visit, void *context)
{
	const struct search s = {fixed, centre, radius, visit, context};
	return fixed->count == 0 || search_node(&s, fixed->tree.levels - 1, 0);
}
