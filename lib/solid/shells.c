#include "solid/shells.h"

#include "base/memory.h"
#include "solid/edges.h"

#include <stdlib.h>

/* Disjoint sets of triangles. */
struct forest {
	uint32_t *parent;
	bool *flipped; /* against the parent */
};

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
static void join(const struct forest *forest, const struct ccp_edge *a, const struct ccp_edge *b)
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
static const char *fault(const struct forest *forest, const struct ccp_edge *edge, size_t count)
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

static bool wind_alike(struct ccp_mesh *mesh, const struct ccp_edges *edges,
                       const struct forest *forest, struct ccp_error *err)
{
	for (uint32_t t = 0; t < mesh->triangles; t++)
		forest->parent[t] = t;
	for (size_t i = 0; i < edges->count; i += ccp_edges_sharers(edges, i))
		if (ccp_edges_sharers(edges, i) == 2)
			join(forest, &edges->edge[i], &edges->edge[i + 1]);
	for (uint32_t t = 0; t < mesh->triangles; t++)
		find_root(forest, t);
	for (size_t i = 0; i < edges->count; i += ccp_edges_sharers(edges, i)) {
		const char *cause = fault(forest, &edges->edge[i], ccp_edges_sharers(edges, i));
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
	struct ccp_edges edges = {0};
	struct forest forest = {.flipped = calloc(mesh->triangles + 1, sizeof(bool))};
	forest.parent = shell;
	const bool found = forest.flipped && ccp_edges_list(&edges, mesh, 0)
	                       ? wind_alike(mesh, &edges, &forest, err)
	                       : CCP_FAIL_MEMORY(err);
	free(edges.edge);
	free(forest.flipped);
	return found;
}

static struct forest plant(size_t count, struct ccp_pool *pool)
{
	const struct forest forest = {ccp_pool_take(pool, count, sizeof(uint32_t)),
	                              ccp_pool_take_zeroed(pool, count, sizeof(bool))};
	for (uint32_t k = 0; !pool->failed && k < count; k++)
		forest.parent[k] = k;
	return forest;
}

static void unite(const struct forest *forest, uint32_t a, uint32_t b)
{
	const uint32_t root = find_root(forest, a);
	forest->parent[root] = find_root(forest, b);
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
static void join_around(const struct ccp_mesh *mesh, const struct ccp_edge *edge, size_t count,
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
	for (size_t i = 0; i < count; i++)
		unite(sides, wing[i].ahead, wing[(i + 1) % count].ahead ^ 1);
}

/* A loose edge. Those of one patch that meet make the rim of an opening, which is spanned by a fan
 * of triangles about its middle. */
struct lip {
	uint32_t vertex[2]; /* as its triangle runs */
	uint32_t triangle, patch;
	vec3 span[3]; /* wound like that triangle */
	/* Of the rim, if this is its root. */
	vec3 sum;
	size_t count;
	bool is_open;
};

struct lips {
	struct lip *lip;
	size_t count;
};

/* Of two ends of lips, each given as twice its lip's index plus its own. */
static int by_corner(const void *first, const void *second, void *lips)
{
	const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
	const struct lip *p = (const struct lip *)lips + a / 2, *q = (const struct lip *)lips + b / 2;
	if (p->patch != q->patch)
		return p->patch < q->patch ? -1 : 1;
	return (p->vertex[a % 2] > q->vertex[b % 2]) - (p->vertex[a % 2] < q->vertex[b % 2]);
}

/* The sides must be joined so far at just the edges of two triangles, which make the patches. */
static struct lips list_lips(const struct ccp_edges *edges, const struct forest *sides,
                             struct ccp_pool *pool)
{
	size_t count = 0;
	for (size_t i = 0; i < edges->count; i += ccp_edges_sharers(edges, i))
		count += ccp_edges_sharers(edges, i) == 1;
	struct lips lips = {ccp_pool_take(pool, count, sizeof *lips.lip)};
	for (size_t i = 0; !pool->failed && i < edges->count; i += ccp_edges_sharers(edges, i)) {
		const struct ccp_edge e = edges->edge[i];
		if (ccp_edges_sharers(edges, i) > 1)
			continue;
		const uint32_t front = find_root(sides, 2 * e.triangle);
		const uint32_t back = find_root(sides, 2 * e.triangle + 1);
		lips.lip[lips.count++] =
			(struct lip){{e.rising ? e.low : e.high, e.rising ? e.high : e.low},
		                 e.triangle,
		                 front < back ? front : back};
	}
	return lips;
}

static struct forest find_rims(const struct lips *lips, struct ccp_pool *pool)
{
	const struct forest rims = plant(lips->count, pool);
	uint32_t *end = ccp_pool_take(pool, 2 * lips->count, sizeof *end);
	if (pool->failed || lips->count == 0)
		return rims;
	for (uint32_t k = 0; k < 2 * lips->count; k++)
		end[k] = k;
	qsort_r(end, 2 * lips->count, sizeof *end, by_corner, lips->lip);
	for (size_t k = 1; k < 2 * lips->count; k++)
		if (by_corner(&end[k - 1], &end[k], lips->lip) == 0)
			unite(&rims, end[k - 1] / 2, end[k] / 2);
	return rims;
}

/* Joins front and back around the rim of each opening that is not stopped. */
static void join_at_rims(const struct ccp_mesh *mesh, const struct ccp_seal *seal,
                         const struct lips *lips, const struct forest *rims,
                         const struct forest *sides)
{
	for (uint32_t k = 0; k < lips->count; k++) {
		struct lip *lip = &lips->lip[k], *rim = &lips->lip[find_root(rims, k)];
		lip->span[0] = mesh->vertex[lip->vertex[1]];
		lip->span[1] = mesh->vertex[lip->vertex[0]];
		rim->sum = vec_add(rim->sum, vec_add(lip->span[0], lip->span[1]));
		rim->count += 2;
	}
	for (uint32_t k = 0; k < lips->count; k++) {
		struct lip *lip = &lips->lip[k], *rim = &lips->lip[find_root(rims, k)];
		lip->span[2] = vec_scale(rim->sum, 1 / (double)rim->count);
		rim->is_open = rim->is_open || !seal->stops(seal->context, lip->span);
		if (rim->is_open)
			unite(sides, 2 * lip->triangle, 2 * lip->triangle + 1);
	}
}

static int by_volume(const void *first, const void *second, void *volumes)
{
	const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
	const double *volume = volumes;
	return volume[a] != volume[b] ? (volume[a] > volume[b]) - (volume[a] < volume[b])
	                              : (a > b) - (a < b);
}

/* For three corners that are wound like the triangle, and bound the same cells. */
static void add_cones(const struct ccp_mesh *mesh, const struct forest *sides, uint32_t triangle,
                      const vec3 corner[3], double *volume)
{
	const uint32_t front = find_root(sides, 2 * triangle),
				   back = find_root(sides, 2 * triangle + 1);
	if (front == back)
		return;
	volume[front] += ccp_cone(corner, ccp_mesh_corner(mesh, front / 2, 0));
	volume[back] -= ccp_cone(corner, ccp_mesh_corner(mesh, back / 2, 0));
}

/* Sides that are joined bound one cell of space, and enclose a positive volume if that is the
 * outside. A triangle with one cell on both sides is a fin or an open sheet. */
static bool number_outsides(const struct ccp_mesh *mesh, const struct forest *sides,
                            const struct lips *lips, struct ccp_pool *pool, int32_t *shell)
{
	const size_t count = 2 * mesh->triangles;
	double *volume = ccp_pool_take_zeroed(pool, count, sizeof *volume);
	uint32_t *order = ccp_pool_take(pool, count, sizeof *order);
	int32_t *number = ccp_pool_take_zeroed(pool, count, sizeof *number);
	if (pool->failed)
		return false;
	for (uint32_t t = 0; t < mesh->triangles; t++)
		add_cones(mesh, sides, t,
		          (vec3[]){ccp_mesh_corner(mesh, t, 0), ccp_mesh_corner(mesh, t, 1),
		                   ccp_mesh_corner(mesh, t, 2)},
		          volume);
	for (size_t k = 0; k < lips->count; k++)
		add_cones(mesh, sides, lips->lip[k].triangle, lips->lip[k].span, volume);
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

static bool number_shells(const struct ccp_mesh *mesh, const struct ccp_edges *edges,
                          const struct ccp_seal *seal, struct ccp_pool *pool, int32_t *shell)
{
	const struct forest sides = plant(2 * mesh->triangles, pool);
	struct wing *wing = ccp_pool_take(pool, edges->count, sizeof *wing);
	if (pool->failed)
		return false;
	for (size_t i = 0; i < edges->count; i += ccp_edges_sharers(edges, i))
		if (ccp_edges_sharers(edges, i) == 2)
			join_around(mesh, &edges->edge[i], 2, wing, &sides);
	const struct lips lips = list_lips(edges, &sides, pool);
	const struct forest rims = find_rims(&lips, pool);
	if (pool->failed)
		return false;
	join_at_rims(mesh, seal, &lips, &rims, &sides);
	for (size_t i = 0; i < edges->count; i += ccp_edges_sharers(edges, i))
		if (ccp_edges_sharers(edges, i) > 2)
			join_around(mesh, &edges->edge[i], ccp_edges_sharers(edges, i), wing, &sides);
	return number_outsides(mesh, &sides, &lips, pool, shell);
}

bool ccp_mesh_number_shells(const struct ccp_mesh *mesh, const struct ccp_seal *seal,
                            int32_t *shell)
{
	struct ccp_edges edges = {0};
	struct ccp_pool pool = {0};
	const bool done = ccp_edges_list(&edges, mesh, seal->crack) &&
	                  number_shells(mesh, &edges, seal, &pool, shell);
	ccp_pool_release(&pool);
	free(edges.edge);
	return done;
}
