#include "solid/region.h"

#include "base/memory.h"

#include <stdlib.h>

/* Askew, so that a ray is unlikely to meet an edge of anything drawn by a person. */
static const vec3 ray = {0.8191725133961645, 0.4710436067037893, 0.3271004779019703};

static int compare_along(const void *a, const void *b, void *axis)
{
	const double lead = vec_dot(vec_sub(ccp_facet_middle(a), ccp_facet_middle(b)), *(vec3 *)axis);
	return (lead > 0) - (lead < 0);
}

static void grow_tree(const struct ccp_region *region, uint32_t begin, uint32_t end)
{
	if (end - begin < 2)
		return;
	struct ccp_box box = {region->facet[begin].corner[0], region->facet[begin].corner[0]};
	struct ccp_box middles = {vec_of(1, 1, 1), vec_of(-1, -1, -1)};
	for (const struct ccp_facet *facet = region->facet + begin; facet < region->facet + end;
	     facet++) {
		for (int i = 0; i < 3; i++)
			box = (struct ccp_box){vec_min(box.low, facet->corner[i]),
			                       vec_max(box.high, facet->corner[i])};
		middles.low = vec_min(middles.low, ccp_facet_middle(facet));
		middles.high = vec_max(middles.high, ccp_facet_middle(facet));
	}
	const vec3 size = vec_sub(middles.high, middles.low);
	vec3 axis = size.x >= real_max(size.y, size.z) ? vec_of(1, 0, 0)
	            : size.y >= size.z                 ? vec_of(0, 1, 0)
	                                               : vec_of(0, 0, 1);
	qsort_r(region->facet + begin, end - begin, sizeof *region->facet, compare_along, &axis);
	const uint32_t split = ccp_tree_split(begin, end);
	region->node[split] = box;
	grow_tree(region, begin, split);
	grow_tree(region, split, end);
}

bool ccp_region_make(struct ccp_region *region, const struct ccp_mesh *mesh, struct ccp_error *err)
{
	const struct ccp_box box = ccp_mesh_bounds(mesh);
	region->centre = vec_scale(vec_add(box.low, box.high), 0.5);
	region->diagonal = vec_length(vec_sub(box.high, box.low));
	region->facet = ccp_alloc(mesh->triangles, sizeof *region->facet);
	region->node = ccp_alloc(mesh->triangles, sizeof *region->node);
	if (!region->facet || !region->node)
		return CCP_FAIL_MEMORY(err);
	double volume = 0;
	for (size_t t = 0; t < mesh->triangles; t++) {
		struct ccp_facet facet;
		for (int i = 0; i < 3; i++)
			facet.corner[i] = vec_scale(vec_sub(ccp_mesh_corner(mesh, t, i), region->centre),
			                            1 / region->diagonal);
		const vec3 cross = vec_cross(ccp_facet_edge(&facet, 0), ccp_facet_edge(&facet, 1));
		if (!(vec_length(cross) > 0))
			continue;
		facet.normal = vec_scale(cross, 1 / vec_length(cross));
		volume += vec_dot(cross, facet.corner[0]) / 6;
		region->facet[region->facets++] = facet;
	}
	grow_tree(region, 0, region->facets);
	return volume > 1e-12 || CCP_FAIL(err, "the mesh encloses no volume");
}

void ccp_region_free(struct ccp_region *region)
{
	free(region->facet);
	free(region->node);
	*region = (struct ccp_region){0};
}

/* 1 if the line leaves the solid through the facet, -1 if it enters, and 0 if it misses. */
static int passage(const struct ccp_facet *facet, vec3 from, vec3 along)
{
	int sides = 0;
	for (int i = 0; i < 3; i++) {
		const vec3 cross =
			vec_cross(vec_sub(facet->corner[i], from), vec_sub(facet->corner[(i + 1) % 3], from));
		const double side = vec_dot(cross, along);
		sides += (side > 0) - (side < 0);
	}
	return sides / 3;
}

/* How many more times the ray from the point leaves the solid than it enters. */
static int winding(const struct ccp_region *region, vec3 point, uint32_t begin, uint32_t end)
{
	if (end - begin > 1) {
		const uint32_t split = ccp_tree_split(begin, end);
		if (!ccp_line_meets_box(&region->node[split], point, ray, 0, INFINITY, CCP_REGION_NOISE))
			return 0;
		return winding(region, point, begin, split) + winding(region, point, split, end);
	}
	const struct ccp_facet *facet = &region->facet[begin];
	const int way = passage(facet, point, ray);
	return way * vec_dot(vec_sub(facet->corner[0], point), facet->normal) > 0 ? way : 0;
}

bool ccp_region_holds(const struct ccp_region *region, vec3 point)
{
	return winding(region, point, 0, region->facets) > 0;
}

static void gather(const struct ccp_region *region, vec3 from, vec3 along, uint32_t begin,
                   uint32_t end, struct ccp_crossings *list)
{
	if (end - begin > 1) {
		const uint32_t split = ccp_tree_split(begin, end);
		if (ccp_line_meets_box(&region->node[split], from, along, -INFINITY, INFINITY,
		                       CCP_REGION_NOISE)) {
			gather(region, from, along, begin, split, list);
			gather(region, from, along, split, end, list);
		}
		return;
	}
	const struct ccp_facet *facet = &region->facet[begin];
	const int way = passage(facet, from, along);
	if (way == 0)
		return;
	list->failed |= !ccp_reserve(&list->at, &list->room, list->count + 1, sizeof *list->at);
	if (list->failed)
		return;
	const double distance =
		vec_dot(vec_sub(facet->corner[0], from), facet->normal) / vec_dot(along, facet->normal);
	size_t k = list->count++;
	for (; k > 0 && list->at[k - 1].distance > distance; k--)
		list->at[k] = list->at[k - 1];
	list->at[k] = (struct ccp_crossing){distance, way < 0, facet};
}

void ccp_region_cross(const struct ccp_region *region, vec3 from, vec3 along,
                      struct ccp_crossings *list)
{
	list->count = 0;
	gather(region, from, along, 0, region->facets, list);
}

struct search {
	vec3 point, nearest;
	double squared;
};

static void offer(struct search *search, vec3 candidate)
{
	const vec3 gap = vec_sub(candidate, search->point);
	if (vec_dot(gap, gap) < search->squared)
		*search = (struct search){search->point, candidate, vec_dot(gap, gap)};
}

static void search_facet(const struct ccp_facet *facet, struct search *search)
{
	const double height = vec_dot(vec_sub(search->point, facet->corner[0]), facet->normal);
	if (height * height >= search->squared)
		return;
	bool over_face = true;
	for (int i = 0; i < 3; i++) {
		const vec3 edge = ccp_facet_edge(facet, i);
		const vec3 offset = vec_sub(search->point, facet->corner[i]);
		if (vec_dot(vec_cross(edge, offset), facet->normal) >= 0)
			continue;
		over_face = false;
		offer(search,
		      nearest_on_segment(facet->corner[i], facet->corner[(i + 1) % 3], search->point));
	}
	if (over_face)
		offer(search, vec_add_scaled(search->point, facet->normal, -height));
}

static double squared_gap(const struct ccp_region *region, vec3 point, uint32_t begin, uint32_t end)
{
	if (end - begin < 2)
		return 0;
	const struct ccp_box *box = &region->node[ccp_tree_split(begin, end)];
	const vec3 gap = vec_sub(point, vec_min(vec_max(point, box->low), box->high));
	return vec_dot(gap, gap);
}

static void search_tree(const struct ccp_region *region, struct search *search, uint32_t begin,
                        uint32_t end)
{
	if (end - begin == 1) {
		search_facet(&region->facet[begin], search);
		return;
	}
	const uint32_t border[3] = {begin, ccp_tree_split(begin, end), end};
	const double gap[2] = {squared_gap(region, search->point, begin, border[1]),
	                       squared_gap(region, search->point, border[1], end)};
	for (int turn = 0; turn < 2; turn++) {
		const int half = turn ^ (gap[1] < gap[0]);
		if (gap[half] < search->squared)
			search_tree(region, search, border[half], border[half + 1]);
	}
}

vec3 ccp_region_nearest(const struct ccp_region *region, vec3 point)
{
	struct search search = {point, point, INFINITY};
	search_tree(region, &search, 0, region->facets);
	return search.nearest;
}

bool ccp_region_buries(const struct ccp_region *region, struct ccp_spot spot)
{
	const vec3 inwards = vec_sub(ccp_facet_middle(spot.facet), spot.point);
	const vec3 off_edge = vec_add_scaled(spot.point, inwards, 1e-3);
	return ccp_region_holds(region, vec_add_scaled(off_edge, spot.facet->normal, CCP_REGION_NOISE));
}

static double measure(const struct ccp_facet *facet, bool on_edges, int edge)
{
	const vec3 along = ccp_facet_edge(facet, edge);
	return vec_length(on_edges ? along : vec_cross(along, ccp_facet_edge(facet, (edge + 1) % 3)));
}

size_t ccp_region_scatter(const struct ccp_region *region, const struct ccp_facet *facet,
                          size_t facets, bool on_edges, struct ccp_spot *spot, size_t most)
{
	/* Each edge stands for itself, or for the third of its facet between it and the middle. */
	double total = 0, passed = 0;
	for (size_t i = 0; i < 3 * facets; i++)
		total += measure(&facet[i / 3], on_edges, (int)(i % 3));
	size_t count = 0;
	for (size_t i = 0, next = 0; i < 3 * facets && total > 0; i++) {
		const struct ccp_facet *own = &facet[i / 3];
		const double share = measure(own, on_edges, (int)(i % 3)) / total * (double)most;
		for (; next < most && (double)next + 0.5 < passed + share; next++) {
			const vec3 middle = ccp_facet_middle(own);
			const vec3 rim = vec_add_scaled(own->corner[i % 3], ccp_facet_edge(own, (int)(i % 3)),
			                                ((double)next + 0.5 - passed) / share);
			const double golden = fmod(0.5 + 0.6180339887498949 * (double)next, 1);
			spot[count] = (struct ccp_spot){
				vec_add_scaled(middle, vec_sub(rim, middle), on_edges ? 1 : sqrt(golden)), own};
			count += !ccp_region_buries(region, spot[count]);
		}
		passed += share;
	}
	return count;
}
