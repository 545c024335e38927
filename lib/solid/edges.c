/* Edges are matched by sorting. CAD exports leave T-junctions and cracks between faces, so those
 * that stay loose are matched by nearness. */
#include "solid/edges.h"

#include "base/memory.h"

#include <stdlib.h>

/* How far a vertex may be from the edge that it divides, over the mesh's diagonal. */
#define JUNCTION_GAP 1e-5
/* The widest crack, likewise: a wider one would swallow the mesh's detail. */
#define WIDEST_CRACK 1e-3
/* Mending may take the square of this; a mesh with more is not welded. */
enum { MOST_LOOSE_EDGES = 30000 };

static struct ccp_edge edge_of(uint32_t from, uint32_t to, uint32_t triangle)
{
	return (struct ccp_edge){from < to ? from : to, from < to ? to : from, triangle, from < to};
}

static bool add_edge(struct ccp_edges *edges, struct ccp_edge edge)
{
	if (!ccp_reserve(&edges->edge, &edges->room, edges->count + 1, sizeof edge))
		return false;
	edges->edge[edges->count++] = edge;
	return true;
}

static int compare_edges(const void *first, const void *second)
{
	const struct ccp_edge *a = first, *b = second;
	if (a->low != b->low)
		return a->low < b->low ? -1 : 1;
	if (a->high != b->high)
		return a->high < b->high ? -1 : 1;
	return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

size_t ccp_edges_sharers(const struct ccp_edges *edges, size_t first)
{
	size_t end = first + 1;
	while (end < edges->count && edges->edge[end].low == edges->edge[first].low &&
	       edges->edge[end].high == edges->edge[first].high)
		end++;
	return end - first;
}

/* The end of a loose edge, with its place along a skew line. */
struct end {
	double place;
	uint32_t vertex;
	uint32_t index; /* twice its edge's, and 1 more if it is the high end */
};

struct ends {
	struct end *end; /* in order of place */
	size_t count;
};

static double place_of(vec3 point)
{
	return vec_dot(point, vec_of(0.8191725133961645, 0.4710436067037893, 0.3271004779019703));
}

static int by_place(const void *first, const void *second)
{
	const struct end *a = first, *b = second;
	if (a->place != b->place)
		return a->place < b->place ? -1 : 1;
	return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static bool list_ends(const struct ccp_mesh *mesh, const struct ccp_edges *loose, struct ends *ends)
{
	ends->count = loose->count < MOST_LOOSE_EDGES ? 2 * loose->count : 0;
	ends->end = ccp_alloc(ends->count, sizeof *ends->end);
	if (!ends->end)
		return false;
	for (size_t i = 0; i < ends->count; i++) {
		const uint32_t vertex = i % 2 ? loose->edge[i / 2].high : loose->edge[i / 2].low;
		ends->end[i] = (struct end){place_of(mesh->vertex[vertex]), vertex, (uint32_t)i};
	}
	qsort(ends->end, ends->count, sizeof *ends->end, by_place);
	return true;
}

/* Moves each end onto an earlier one within the gap, and lists only those that stay. */
static void weld_ends(const struct ccp_mesh *mesh, struct ccp_edges *loose, struct ends *ends,
                      double gap)
{
	size_t kept = 0, first = 0;
	for (size_t i = 0; i < ends->count; i++) {
		const struct end end = ends->end[i];
		while (first < kept && ends->end[first].place < end.place - gap)
			first++;
		size_t onto = first;
		while (onto < kept && vec_length(vec_sub(mesh->vertex[ends->end[onto].vertex],
		                                         mesh->vertex[end.vertex])) > gap)
			onto++;
		if (onto == kept)
			ends->end[kept++] = end;
		struct ccp_edge *edge = &loose->edge[end.index / 2];
		*(end.index % 2 ? &edge->high : &edge->low) = ends->end[onto].vertex;
	}
	ends->count = kept;
}

/* The nearest of the ends that lies on the way from one vertex to another, or else `to`. */
static uint32_t next_junction(const struct ccp_mesh *mesh, const struct ends *ends, uint32_t from,
                              uint32_t to, double gap)
{
	const vec3 way = vec_sub(mesh->vertex[to], mesh->vertex[from]);
	const double squared = vec_dot(way, way);
	const double a = place_of(mesh->vertex[from]), b = place_of(mesh->vertex[to]);
	double least = squared;
	uint32_t next = to;
	size_t i = 0;
	for (size_t step = ends->count; step > 0; step /= 2)
		while (i + step <= ends->count && ends->end[i + step - 1].place < real_min(a, b) - gap)
			i += step;
	for (; i < ends->count && ends->end[i].place <= real_max(a, b) + gap; i++) {
		const vec3 offset = vec_sub(mesh->vertex[ends->end[i].vertex], mesh->vertex[from]);
		const double along = vec_dot(offset, way);
		const bool is_nearer = 2 * along > vec_dot(offset, offset);
		if (is_nearer && along < least &&
		    vec_length(vec_add_scaled(offset, way, -along / squared)) <= gap) {
			least = along;
			next = ends->end[i].vertex;
		}
	}
	return next;
}

/* Welds the ends of loose edges. Where one long edge meets several short ones, as after the loss of
 * a sliver, lists it in parts. */
static bool mend(const struct ccp_mesh *mesh, struct ccp_edges *edges, double gap, double weld)
{
	struct ccp_edges loose = {0};
	size_t kept = 0;
	bool done = true;
	for (size_t i = 0; i < edges->count && done;) {
		const size_t count = ccp_edges_sharers(edges, i);
		if (count == 1 && loose.count < MOST_LOOSE_EDGES)
			done = add_edge(&loose, edges->edge[i++]);
		else
			for (const size_t end = i + count; i < end; i++)
				edges->edge[kept++] = edges->edge[i];
	}
	edges->count = kept;
	struct ends ends = {0};
	done = done && list_ends(mesh, &loose, &ends);
	if (done && weld > 0)
		weld_ends(mesh, &loose, &ends, weld);
	for (size_t i = 0; i < loose.count && done; i++) {
		const struct ccp_edge edge = loose.edge[i];
		for (uint32_t from = edge.low, to = 0; from != edge.high && done; from = to) {
			to = next_junction(mesh, &ends, from, edge.high, gap);
			done = add_edge(edges, edge.rising ? edge_of(from, to, edge.triangle)
			                                   : edge_of(to, from, edge.triangle));
		}
	}
	if (loose.count > 0)
		qsort(edges->edge, edges->count, sizeof *edges->edge, compare_edges);
	free(loose.edge);
	free(ends.end);
	return done;
}

bool ccp_edges_list(struct ccp_edges *edges, const struct ccp_mesh *mesh, double crack)
{
	for (uint32_t t = 0; t < mesh->triangles; t++)
		for (int i = 0; i < 3; i++) {
			const uint32_t *vertex = mesh->triangle[t].vertex;
			if (!add_edge(edges, edge_of(vertex[i], vertex[(i + 1) % 3], t)))
				return false;
		}
	if (edges->count == 0)
		return true;
	qsort(edges->edge, edges->count, sizeof *edges->edge, compare_edges);
	const struct ccp_box box = ccp_mesh_bounds(mesh);
	const double diagonal = vec_length(vec_sub(box.high, box.low));
	const double gap = real_min(crack, WIDEST_CRACK * diagonal);
	return mend(mesh, edges, JUNCTION_GAP * diagonal, 0) &&
	       (gap == 0 || mend(mesh, edges, gap, gap));
}
