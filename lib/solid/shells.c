#include "solid/shells.h"

#include "base/memory.h"

#include <stdlib.h>

/* How far a vertex may be from the edge that it divides, over the mesh's diagonal. */
#define JUNCTION_GAP 1e-5
/* Mending may take the square of this; a mesh with more is not welded. */
enum { MOST_LOOSE_EDGES = 30000 };

struct edge {
	uint32_t low, high, triangle;
	bool rising; /* the triangle runs from `low` to `high` */
};

struct edges {
	struct edge *edge;
	size_t count, room;
};

/* Disjoint sets of triangles. */
struct forest {
	uint32_t *parent;
	bool *flipped; /* against the parent */
};

static struct edge edge_of(uint32_t from, uint32_t to, uint32_t triangle)
{
	return (struct edge){from < to ? from : to, from < to ? to : from, triangle, from < to};
}

static bool add_edge(struct edges *edges, struct edge edge)
{
	if (!ccp_reserve(&edges->edge, &edges->room, edges->count + 1, sizeof edge))
		return false;
	edges->edge[edges->count++] = edge;
	return true;
}

static int compare_edges(const void *first, const void *second)
{
	const struct edge *a = first, *b = second;
	if (a->low != b->low)
		return a->low < b->low ? -1 : 1;
	if (a->high != b->high)
		return a->high < b->high ? -1 : 1;
	return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

/* How many triangles share the edge that is listed from `first` on. */
static size_t sharers(const struct edges *edges, size_t first)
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

static bool list_ends(const struct ccp_mesh *mesh, const struct edges *loose, struct ends *ends)
{
	ends->count = loose->count < MOST_LOOSE_EDGES ? 2 * loose->count : 0;
	ends->end = ccp_alloc(ends->count, sizeof *ends->end);
	if (!ends->end)
		return false;
	for (size_t i = 0; i < ends->count; i++) {
		const uint32_t vertex = i % 2 ? loose->edge[i / 2].high : loose->edge[i / 2].low;
		ends->end[i] = (struct end){place_of(mesh->vertex[vertex]), vertex};
	}
	qsort(ends->end, ends->count, sizeof *ends->end, by_place);
	return true;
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
		if (along > 0 && along < least &&
		    vec_length(vec_add_scaled(offset, way, -along / squared)) <= gap) {
			least = along;
			next = ends->end[i].vertex;
		}
	}
	return next;
}

/* Where one long edge meets several short ones, as after the loss of a sliver, lists it in parts.
 */
static bool divide_at_junctions(const struct ccp_mesh *mesh, struct edges *edges)
{
	const struct ccp_box box = ccp_mesh_bounds(mesh);
	const double gap = JUNCTION_GAP * vec_length(vec_sub(box.high, box.low));
	struct edges loose = {0};
	size_t kept = 0;
	bool done = true;
	for (size_t i = 0; i < edges->count && done;) {
		const size_t count = sharers(edges, i);
		if (count == 1 && loose.count < MOST_LOOSE_EDGES)
			done = add_edge(&loose, edges->edge[i++]);
		else
			for (const size_t end = i + count; i < end; i++)
				edges->edge[kept++] = edges->edge[i];
	}
	edges->count = kept;
	struct ends ends = {0};
	done = done && list_ends(mesh, &loose, &ends);
	for (size_t i = 0; i < loose.count && done; i++) {
		const struct edge edge = loose.edge[i];
		for (uint32_t from = edge.low, to = 0; from != edge.high && done; from = to) {
			to = next_junction(mesh, &ends, from, edge.high, gap);
			done = add_edge(edges, edge.rising ? edge_of(from, to, edge.triangle)
			                                   : edge_of(to, from, edge.triangle));
		}
	}
	free(loose.edge);
	free(ends.end);
	return done;
}

static bool list_edges(const struct ccp_mesh *mesh, struct edges *edges)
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
	if (!divide_at_junctions(mesh, edges))
		return false;
	qsort(edges->edge, edges->count, sizeof *edges->edge, compare_edges);
	return true;
}

/* Hangs the triangle directly from its root, and returns that. */
static uint32_t find_root(const struct forest *forest, uint32_t triangle)
{
	uint32_t root = triangle;
	bool flipped = false;
	for (; forest->parent[root] != root; root = forest->parent[root])
		flipped ^= forest->flipped[root];
	while (triangle != root) {
		const uint32_t parent = forest->parent[triangle];
		const bool own = forest->flipped[triangle];
		forest->parent[triangle] = root;
		forest->flipped[triangle] = flipped;
		flipped ^= own;
		triangle = parent;
	}
	return root;
}

/* Neighbours that are wound alike run along their edge in opposite ways. */
static void join(const struct forest *forest, const struct edge *a, const struct edge *b)
{
	const uint32_t first = find_root(forest, a->triangle), second = find_root(forest, b->triangle);
	if (first == second)
		return;
	const uint32_t later = first > second ? first : second;
	forest->flipped[later] =
		(a->rising != forest->flipped[a->triangle]) == (b->rising != forest->flipped[b->triangle]);
	forest->parent[later] = first > second ? second : first;
}

/* NULL if each shell runs along this edge as often one way as the other. */
static const char *fault(const struct forest *forest, const struct edge *edge, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int balance = 0;
		for (size_t j = 0; j < count; j++)
			if (forest->parent[edge[j].triangle] == forest->parent[edge[i].triangle])
				balance += edge[j].rising != forest->flipped[edge[j].triangle] ? 1 : -1;
		if (balance != 0)
			return count == 1   ? "is not closed: it has a hole"
			       : count == 2 ? "has no inside and outside: it is twisted"
			                    : "is not one closed surface: an inner wall or a fin meets it";
	}
	return NULL;
}

static bool wind_alike(struct ccp_mesh *mesh, const struct edges *edges,
                       const struct forest *forest, struct ccp_error *err)
{
	for (uint32_t t = 0; t < mesh->triangles; t++)
		forest->parent[t] = t;
	for (size_t i = 0; i < edges->count; i += sharers(edges, i))
		if (sharers(edges, i) == 2)
			join(forest, &edges->edge[i], &edges->edge[i + 1]);
	for (uint32_t t = 0; t < mesh->triangles; t++)
		find_root(forest, t);
	for (size_t i = 0; i < edges->count; i += sharers(edges, i)) {
		const char *cause = fault(forest, &edges->edge[i], sharers(edges, i));
		const vec3 a = mesh->vertex[edges->edge[i].low], b = mesh->vertex[edges->edge[i].high];
		if (cause)
			return CCP_FAIL(err, "the mesh %s at the edge from (%g, %g, %g) to (%g, %g, %g)", cause,
			                a.x, a.y, a.z, b.x, b.y, b.z);
	}
	for (size_t t = 0; t < mesh->triangles; t++)
		if (forest->flipped[t])
			ccp_triangle_flip(&mesh->triangle[t]);
	return true;
}

bool ccp_mesh_find_shells(struct ccp_mesh *mesh, uint32_t *shell, struct ccp_error *err)
{
	struct edges edges = {0};
	struct forest forest = {.flipped = calloc(mesh->triangles + 1, sizeof(bool))};
	forest.parent = shell;
	const bool found = forest.flipped && list_edges(mesh, &edges)
	                       ? wind_alike(mesh, &edges, &forest, err)
	                       : CCP_FAIL_MEMORY(err);
	free(edges.edge);
	free(forest.flipped);
	return found;
}

/* A triangle's front is side 2t, and its back 2t + 1. */
struct wing {
	double angle;
	uint32_t ahead; /* the side that faces greater angles */
};

static int by_angle(const void *first, const void *second)
{
	const struct wing *a = first, *b = second;
	if (a->angle != b->angle)
		return a->angle < b->angle ? -1 : 1;
	return (a->ahead > b->ahead) - (a->ahead < b->ahead);
}

/* Joins the sides that face each other around an edge. */
static void join_around(const struct ccp_mesh *mesh, const struct edge *edge, size_t count,
                        struct wing *wing, const struct forest *sides)
{
	const vec3 start = mesh->vertex[edge->low];
	const vec3 axis = unit_or(vec_sub(mesh->vertex[edge->high], start), vec_of(0, 0, 1));
	const vec3 x = any_perpendicular(axis), y = vec_cross(axis, x);
	for (size_t i = 0; i < count; i++) {
		vec3 out = {0, 0, 0};
		for (int k = 0; k < 3; k++)
			out = vec_add(out, vec_sub(ccp_mesh_corner(mesh, edge[i].triangle, k), start));
		wing[i] = (struct wing){atan2(vec_dot(out, y), vec_dot(out, x)),
		                        2 * edge[i].triangle + !edge[i].rising};
	}
	qsort(wing, count, sizeof *wing, by_angle);
	for (size_t i = 0; i < count; i++) {
		const uint32_t root = find_root(sides, wing[i].ahead);
		sides->parent[root] = find_root(sides, wing[(i + 1) % count].ahead ^ 1);
	}
}

static int by_volume(const void *first, const void *second, void *volumes)
{
	const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
	const double *volume = volumes;
	return volume[a] != volume[b] ? (volume[a] > volume[b]) - (volume[a] < volume[b])
	                              : (a > b) - (a < b);
}

/* Sides that are joined bound one cell of space, and enclose a positive volume if that is the
 * outside. A triangle with one cell on both sides is a fin or an open sheet. */
static bool number_outsides(const struct ccp_mesh *mesh, const struct forest *sides,
                            struct ccp_pool *pool, int32_t *shell)
{
	const size_t count = 2 * mesh->triangles;
	double *volume = ccp_pool_take_zeroed(pool, count, sizeof *volume);
	uint32_t *order = ccp_pool_take(pool, count, sizeof *order);
	int32_t *number = ccp_pool_take_zeroed(pool, count, sizeof *number);
	if (pool->failed)
		return false;
	for (uint32_t side = 0; side < count; side++) {
		const uint32_t cell = find_root(sides, side);
		if (cell == find_root(sides, side ^ 1))
			continue;
		const double cone = ccp_mesh_cone(mesh, side / 2, ccp_mesh_corner(mesh, cell / 2, 0));
		volume[cell] += side % 2 ? -cone : cone;
	}
	size_t outsides = 0;
	for (uint32_t cell = 0; cell < count; cell++)
		if (volume[cell] > 0)
			order[outsides++] = cell;
	qsort_r(order, outsides, sizeof *order, by_volume, volume);
	for (size_t k = 0; k < outsides; k++)
		number[order[k]] = (int32_t)k + 1;
	for (size_t t = 0; t < mesh->triangles; t++) {
		const int32_t front = number[sides->parent[2 * t]], back = number[sides->parent[2 * t + 1]];
		shell[t] = front == back ? 0 : front > back ? front : back;
	}
	return true;
}

static bool number_shells(const struct ccp_mesh *mesh, const struct edges *edges,
                          struct ccp_pool *pool, int32_t *shell)
{
	const struct forest sides = {ccp_pool_take(pool, 2 * mesh->triangles, sizeof(uint32_t)),
	                             ccp_pool_take_zeroed(pool, 2 * mesh->triangles, sizeof(bool))};
	struct wing *wing = ccp_pool_take(pool, edges->count, sizeof *wing);
	if (pool->failed)
		return false;
	for (uint32_t side = 0; side < 2 * mesh->triangles; side++)
		sides.parent[side] = side;
	for (size_t i = 0; i < edges->count; i += sharers(edges, i))
		join_around(mesh, &edges->edge[i], sharers(edges, i), wing, &sides);
	return number_outsides(mesh, &sides, pool, shell);
}

bool ccp_mesh_number_shells(const struct ccp_mesh *mesh, int32_t *shell)
{
	struct edges edges = {0};
	struct ccp_pool pool = {0};
	const bool done = list_edges(mesh, &edges) && number_shells(mesh, &edges, &pool, shell);
	ccp_pool_release(&pool);
	free(edges.edge);
	return done;
}
