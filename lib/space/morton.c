#include "space/morton.h"

#include "backend/cpu/sort.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum { AXIS_BITS = 10, CODE_SHIFT = 32, CROWDED = 16 };

/* A run of the points. A key is a point's code above its index. */
struct run {
	uint64_t *keys;
	uint32_t *seam;
	size_t count;
};

struct grid {
	vec3 origin;
	double scale; /* cells a unit of length; 0 if the points cannot be told apart */
};

static struct grid grid_around(const vec3 *points, struct run run)
{
	vec3 low = points[(uint32_t)run.keys[0]];
	vec3 high = low;
#pragma omp declare reduction(lowest:vec3                                                          \
                              : omp_out = vec_min(omp_out, omp_in))                                \
	initializer(omp_priv = omp_orig)
#pragma omp declare reduction(highest:vec3                                                         \
                              : omp_out = vec_max(omp_out, omp_in))                                \
	initializer(omp_priv = omp_orig)
#pragma omp parallel for reduction(lowest : low) reduction(highest : high) if (run.count > 4096)
	for (size_t i = 0; i < run.count; i++) {
		low = vec_min(low, points[(uint32_t)run.keys[i]]);
		high = vec_max(high, points[(uint32_t)run.keys[i]]);
	}
	const vec3 edges = vec_sub(high, low);
	const double scale = ((1 << AXIS_BITS) - 0.5) / real_max(edges.x, real_max(edges.y, edges.z));
	return (struct grid){low, isfinite(scale) ? scale : 0};
}

/* Bit k of the cell's number goes to bit 3k. */
static uint32_t spread(double cell)
{
	uint32_t bits = (uint32_t)(int32_t)cell;
	bits = (bits | bits << 16) & 0x030000ff;
	bits = (bits | bits << 8) & 0x0300f00f;
	bits = (bits | bits << 4) & 0x030c30c3;
	return (bits | bits << 2) & 0x09249249;
}

static void encode(const vec3 *points, struct grid grid, struct run run)
{
	CCP_PARALLEL_FOR(run.count)
	for (size_t i = 0; i < run.count; i++) {
		const uint32_t index = (uint32_t)run.keys[i];
		const vec3 cell = vec_scale(vec_sub(points[index], grid.origin), grid.scale);
		const uint64_t code = spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z);
		run.keys[i] = code << CODE_SHIFT | index;
	}
}

static void sort_by_id(const int64_t *ids, struct run run)
{
	for (size_t i = 1; i < run.count; i++) {
		const uint64_t key = run.keys[i];
		size_t at = i;
		for (; at > 0 && ids[(uint32_t)run.keys[at - 1]] > ids[(uint32_t)key]; at--)
			run.keys[at] = run.keys[at - 1];
		run.keys[at] = key;
	}
}

/* Returns how many places share their cell with the one before. */
static size_t mark_seams(struct run run)
{
	size_t ties = 0;
#pragma omp parallel for reduction(+ : ties) if (run.count > 4096)
	for (size_t i = 1; i < run.count; i++) {
		run.seam[i] = (uint32_t)((run.keys[i] ^ run.keys[i - 1]) >> CODE_SHIFT);
		ties += run.seam[i] == 0;
	}
	return ties;
}

/* Each level shrinks the bounds a thousandfold, so the range of doubles limits the depth. */
static bool order_run(const vec3 *points, const int64_t *ids,
                      struct run run) // NOLINT(misc-no-recursion)
{
	const struct grid grid = grid_around(points, run);
	run.seam[0] = UINT32_MAX;
	if (grid.scale == 0)
		return true;
	encode(points, grid, run);
	if (!ccp_sort(run.keys, run.count, CODE_SHIFT, CODE_SHIFT + 3 * AXIS_BITS))
		return false;

	size_t ties = mark_seams(run);
	for (size_t begin = 0, end = 1; ties > 0; begin = end++) {
		while (end < run.count && run.seam[end] == 0)
			end++;
		const struct run cell = {run.keys + begin, run.seam + begin, end - begin};
		ties -= cell.count - 1;
		if (cell.count <= CROWDED)
			sort_by_id(ids, cell);
		else if (!order_run(points, ids, cell))
			return false;
		else if (end < run.count)
			run.seam[end] = UINT32_MAX;
	}
	return true;
}

bool ccp_morton_order(const vec3 *points, const int64_t *ids, size_t count, uint32_t *order,
                      uint32_t *seam)
{
	uint64_t *keys = ccp_alloc(count, sizeof *keys);
	if (!keys)
		return false;
	CCP_PARALLEL_FOR(count)
	for (size_t i = 0; i < count; i++) {
		keys[i] = i;
		seam[i] = 0;
	}
	const bool ok = count == 0 || order_run(points, ids, (struct run){keys, seam, count});
	CCP_PARALLEL_FOR(count)
	for (size_t i = 0; i < count; i++)
		order[i] = (uint32_t)keys[i];
	free(keys);
	return ok;
}
