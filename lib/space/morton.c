#include "space/morton.h"

#include "backend/cpu/sort.h"
#include "backend/zorder.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum { CODE_SHIFT = 32 };

/* A run of the points. A key is a point's code above its index. */
struct run {
	uint64_t *keys;
	uint32_t *seam;
	size_t count;
};

struct bounds {
	vec3 low, high;
};

CCP_INLINE struct bounds joined(struct bounds a, struct bounds b)
{
	return (struct bounds){vec_min(a.low, b.low), vec_max(a.high, b.high)};
}

CCP_PRAGMA(omp declare reduction(join
                                 : struct bounds
                                 : omp_out = joined(omp_out, omp_in))
               initializer(omp_priv = omp_orig))

static struct zorder grid_around(const vec3 *points, struct run run)
{
	struct bounds all = {points[(uint32_t)run.keys[0]], points[(uint32_t)run.keys[0]]};
#pragma omp parallel for reduction(join : all) if (run.count > 4096)
	for (size_t i = 0; i < run.count; i++)
		all = joined(all,
		             (struct bounds){points[(uint32_t)run.keys[i]], points[(uint32_t)run.keys[i]]});
	return zorder_around(all.low, all.high, run.count);
}

/* Bit k of a cell's number goes to bit 3k. */
#define SPREAD_4(base) (base), (base) | 1, (base) | 8, (base) | 9
#define SPREAD_16(base)                                                                            \
	SPREAD_4(base), SPREAD_4((base) | 1 << 6), SPREAD_4((base) | 8 << 6), SPREAD_4((base) | 9 << 6)
#define SPREAD_64(base)                                                                            \
	SPREAD_16(base), SPREAD_16((base) | 1 << 12), SPREAD_16((base) | 8 << 12),                     \
		SPREAD_16((base) | 9 << 12)
#define SPREAD_256(base)                                                                           \
	SPREAD_64(base), SPREAD_64((base) | 1 << 18), SPREAD_64((base) | 8 << 18),                     \
		SPREAD_64((base) | 9 << 18)
static const uint32_t spread[1 << ZORDER_AXIS_BITS] = {SPREAD_256(0), SPREAD_256(1 << 24),
                                                       SPREAD_256(8 << 24), SPREAD_256(9 << 24)};

static void encode(const vec3 *points, struct zorder grid, struct run run)
{
#pragma omp parallel for firstprivate(grid, run) if (run.count > 4096)
	for (size_t i = 0; i < run.count; i++) {
		const uint32_t index = (uint32_t)run.keys[i];
		const struct zorder_cell cell = zorder_cell_of(&grid, points[index]);
		const uint64_t code = spread[cell.x] << 2 | spread[cell.y] << 1 | spread[cell.z];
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

/* Each level shrinks the bounds at least a hundredfold, so the range of doubles limits the depth.
 */
static bool order_run(const vec3 *points, const int64_t *ids,
                      struct run run) // NOLINT(misc-no-recursion)
{
	const struct zorder grid = grid_around(points, run);
	run.seam[0] = UINT32_MAX;
	if (grid.scale == 0)
		return true;
	encode(points, grid, run);
	if (!ccp_sort(run.keys, run.count, CODE_SHIFT, CODE_SHIFT + grid.bits))
		return false;

	size_t ties = mark_seams(run);
	for (size_t begin = 0, end = 1; ties > 0; begin = end++) {
		while (end < run.count && run.seam[end] == 0)
			end++;
		const struct run cell = {run.keys + begin, run.seam + begin, end - begin};
		ties -= cell.count - 1;
		if (cell.count <= ZORDER_CROWDED)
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
