#include "frame/views.h"

#include <string.h>

typedef struct ccp_box leaf_box(const struct ccp_shapes *shapes, uint32_t row);

static struct ccp_box part_box(const struct ccp_shapes *s, uint32_t row)
{
	const vec3 reach = vec_of(s->part.radius[row], s->part.radius[row], s->part.radius[row]);
	return (struct ccp_box){vec_sub(s->part.position[row], reach),
	                        vec_add(s->part.position[row], reach)};
}

static struct ccp_box triangle_box(const struct ccp_shapes *s, uint32_t row)
{
	const vec3 a = s->vertex[s->triangle[row].vertex[0]];
	const vec3 b = s->vertex[s->triangle[row].vertex[1]];
	const vec3 c = s->vertex[s->triangle[row].vertex[2]];
	return (struct ccp_box){vec_min(a, vec_min(b, c)), vec_max(a, vec_max(b, c))};
}

static struct ccp_box fit(const struct ccp_shapes *s, leaf_box *leaf, struct ccp_box *nodes,
                          uint32_t begin, uint32_t end)
{
	if (end - begin == 1)
		return leaf(s, begin);
	const uint32_t split = ccp_tree_split(begin, end);
	const struct ccp_box left = fit(s, leaf, nodes, begin, split);
	const struct ccp_box right = fit(s, leaf, nodes, split, end);
	nodes[split] = (struct ccp_box){vec_min(left.low, right.low), vec_max(left.high, right.high)};
	return nodes[split];
}

static bool fit_trees(struct ccp_frame *frame, enum ccp_table_id table, enum ccp_field field,
                      const struct ccp_slice *leaves, leaf_box *leaf, struct ccp_error *err)
{
	if (ccp_rows(frame, table) == 0)
		return true;
	struct ccp_box *nodes = ccp_add(frame, field, err);
	if (!nodes)
		return false;
	memset(nodes, 0, ccp_rows(frame, table) * sizeof *nodes);
	const struct ccp_shapes s = ccp_view_of(frame).shapes;
	for (size_t i = 0; i < ccp_rows(frame, CCP_SHAPES); i++)
		if (leaves[i].count)
			fit(&s, leaf, nodes, leaves[i].first, leaves[i].first + leaves[i].count);
	return true;
}

bool ccp_shapes_fit_trees(struct ccp_frame *frame, struct ccp_error *err)
{
	return fit_trees(frame, CCP_PARTS, CCP_PART_NODE, ccp_get(frame, CCP_SHAPE_PARTS), part_box,
	                 err) &&
	       fit_trees(frame, CCP_TRIANGLES, CCP_TRIANGLE_NODE, ccp_get(frame, CCP_SHAPE_TRIANGLES),
	                 triangle_box, err);
}
