/* Welding, and the removal of duplicates and slivers, each by one pass over a hash table. */
#include "base/memory.h"
#include "solid/mesh.h"

#include <float.h>
#include <string.h>

#define NONE UINT32_MAX

/* Chains of vertices or of triangles. */
struct table {
	uint32_t *head, *next;
	size_t buckets;
};

struct welder {
	struct table table;
	const vec3 *vertex;
	vec3 origin;
	double reach, cell;
};

static uint32_t *bucket(const struct table *table, const int64_t key[3])
{
	uint64_t hash = 0;
	for (int i = 0; i < 3; i++) {
		hash = (hash + (uint64_t)key[i]) * 0x9e3779b97f4a7c15U;
		hash ^= hash >> 32;
	}
	return &table->head[hash % table->buckets];
}

static void insert(const struct table *table, const int64_t key[3], uint32_t item)
{
	uint32_t *head = bucket(table, key);
	table->next[item] = *head;
	*head = item;
}

static void find_cell(const struct welder *welder, vec3 point, double shift, int64_t cell[3])
{
	const vec3 from_origin = vec_sub(point, welder->origin);
	cell[0] = (int64_t)floor((from_origin.x + shift) / welder->cell);
	cell[1] = (int64_t)floor((from_origin.y + shift) / welder->cell);
	cell[2] = (int64_t)floor((from_origin.z + shift) / welder->cell);
}

/* The nearest kept vertex in reach; failing that, this one is kept. So none moves further than the
 * reach, however they are strung out, and a cell holds few. */
static uint32_t weld_vertex(const struct welder *welder, uint32_t vertex)
{
	const vec3 point = welder->vertex[vertex];
	int64_t low[3], high[3], cell[3];
	find_cell(welder, point, -welder->reach, low);
	find_cell(welder, point, welder->reach, high);
	uint32_t nearest = vertex;
	double least = welder->reach;
	for (cell[0] = low[0]; cell[0] <= high[0]; cell[0]++)
		for (cell[1] = low[1]; cell[1] <= high[1]; cell[1]++)
			for (cell[2] = low[2]; cell[2] <= high[2]; cell[2]++)
				for (uint32_t kept = *bucket(&welder->table, cell); kept != NONE;
				     kept = welder->table.next[kept]) {
					const double distance = vec_length(vec_sub(welder->vertex[kept], point));
					nearest = distance <= least ? kept : nearest;
					least = real_min(distance, least);
				}
	if (nearest == vertex) {
		find_cell(welder, point, 0, cell);
		insert(&welder->table, cell, vertex);
	}
	return nearest;
}

static void weld_vertices(struct ccp_mesh *mesh, const struct welder *welder, uint32_t *target)
{
	memset(welder->table.head, 0xff, welder->table.buckets * sizeof(uint32_t));
	memset(target, 0xff, mesh->vertices * sizeof *target);
	for (size_t t = 0; t < mesh->triangles; t++)
		for (int i = 0; i < 3; i++) {
			const uint32_t vertex = mesh->triangle[t].vertex[i];
			if (target[vertex] == NONE)
				target[vertex] = weld_vertex(welder, vertex);
			mesh->triangle[t].vertex[i] = target[vertex];
		}
}

/* The gap that it leaves is no wider than those that welding closes. */
static bool is_sliver(const struct ccp_mesh *mesh, size_t t, double reach)
{
	vec3 edge[3];
	double longest = 0;
	for (int i = 0; i < 3; i++) {
		edge[i] = vec_sub(ccp_mesh_corner(mesh, t, (i + 1) % 3), ccp_mesh_corner(mesh, t, i));
		longest = real_max(longest, vec_length(edge[i]));
	}
	/* Above rounding, the area is not zero from whichever corner it is taken. */
	const double thinnest = real_max(reach, 16 * DBL_EPSILON * longest);
	return !(vec_length(vec_cross(edge[0], edge[1])) > thinnest * longest);
}

static void sort_corners(struct ccp_triangle triangle, int64_t key[3])
{
	for (int i = 0; i < 3; i++) {
		int place = i;
		for (; place > 0 && key[place - 1] > triangle.vertex[i]; place--)
			key[place] = key[place - 1];
		key[place] = triangle.vertex[i];
	}
}

static bool is_known(const struct ccp_mesh *mesh, const struct table *table, const int64_t key[3])
{
	for (uint32_t t = *bucket(table, key); t != NONE; t = table->next[t]) {
		int64_t other[3];
		sort_corners(mesh->triangle[t], other);
		if (memcmp(other, key, sizeof other) == 0)
			return true;
	}
	return false;
}

static void drop_triangles(struct ccp_mesh *mesh, const struct table *table, double reach,
                           struct ccp_repairs *repairs)
{
	uint32_t kept = 0;
	memset(table->head, 0xff, table->buckets * sizeof *table->head);
	for (size_t t = 0; t < mesh->triangles; t++) {
		int64_t key[3];
		sort_corners(mesh->triangle[t], key);
		if (is_sliver(mesh, t, reach)) {
			repairs->slivers++;
		} else if (is_known(mesh, table, key)) {
			repairs->duplicates++;
		} else {
			mesh->triangle[kept] = mesh->triangle[t];
			insert(table, key, kept++);
		}
	}
	mesh->triangles = kept;
}

static void drop_unused_vertices(struct ccp_mesh *mesh, uint32_t *target)
{
	uint32_t kept = 0;
	memset(target, 0xff, mesh->vertices * sizeof *target);
	for (size_t t = 0; t < mesh->triangles; t++)
		for (int i = 0; i < 3; i++)
			target[mesh->triangle[t].vertex[i]] = 0;
	for (size_t v = 0; v < mesh->vertices; v++)
		if (target[v] != NONE) {
			mesh->vertex[kept] = mesh->vertex[v];
			target[v] = kept++;
		}
	for (size_t t = 0; t < mesh->triangles; t++)
		for (int i = 0; i < 3; i++)
			mesh->triangle[t].vertex[i] = target[mesh->triangle[t].vertex[i]];
	mesh->vertices = kept;
}

bool ccp_mesh_repair(struct ccp_mesh *mesh, double weld, struct ccp_repairs *repairs)
{
	const struct ccp_box box = ccp_mesh_bounds(mesh);
	const double diagonal = vec_length(vec_sub(box.high, box.low));
	*repairs = (struct ccp_repairs){0};
	if (!(diagonal > 0) || isinf(diagonal)) {
		repairs->slivers = mesh->triangles;
		mesh->vertices = mesh->triangles = 0;
		return true;
	}
	const size_t items = mesh->vertices > mesh->triangles ? mesh->vertices : mesh->triangles;
	struct ccp_pool pool = {0};
	uint32_t *target = ccp_pool_take(&pool, mesh->vertices, sizeof *target);
	struct welder welder = {.vertex = mesh->vertex, .origin = box.low};
	welder.table.buckets = items + 1;
	welder.table.head = ccp_pool_take(&pool, items + 1, sizeof(uint32_t));
	welder.table.next = ccp_pool_take(&pool, items, sizeof(uint32_t));
	welder.reach = real_clamp(weld, 0, 1) * diagonal;
	welder.cell = real_max(8 * welder.reach, DBL_EPSILON * diagonal);
	const bool done = !pool.failed;
	if (done) {
		weld_vertices(mesh, &welder, target);
		drop_triangles(mesh, &welder.table, welder.reach, repairs);
		drop_unused_vertices(mesh, target);
	}
	ccp_pool_release(&pool);
	return done;
}
