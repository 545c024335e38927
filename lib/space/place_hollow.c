/* A point is enclosed if, in some plane of a grid, no path leads from it around the walls to the
 * outside. That holds in the material of a thick wall too, which is told from the cavity by the
 * number of surfaces that lie between it and the outside. */
#include "space/place_hollow.h"

#include "base/block.h"
#include "base/memory.h"
#include "space/place_region.h"

#include <stdlib.h>
#include <string.h>

enum {
	OPEN_ACROSS_X = 1, /* and the next two bits for y and z */
	OPEN = 7,
	NEAR_WALL = 8,
	VISITED = 16,
	SEALED = 32, /* behind an odd number of surfaces */
};

/* Around the walls: a layer that stops floods, and one that they start from. */
enum { PADDING = 2 };
enum { LEAST_CELLS_ALONG = 48, MOST_CELLS = 1 << 22 };

/* In edges: no wall passes through a cell whose middle is this far from it. */
static const double CLEAR = 0.87;

/* With the nearest wall, in the world's axes. */
static struct touch nearest_wall(const struct place_hollow *h, vec3 point, double reach)
{
	const struct ccp_walls *walls = &h->view->walls;
	struct touch best = {.gap = reach};
	for (size_t i = 0; i < h->fill->inside_count; i++) {
		const size_t wall = h->fill->inside[i];
		const struct touch touch =
			place_wall_touch(h->view, wall, place_in_wall_axes(walls, wall, point), 0, best.gap);
		if (touch.gap < best.gap)
			best = (struct touch){quat_rotate(walls->orientation[wall], touch.normal), touch.gap};
	}
	return best;
}

static size_t cell_count(const struct place_map *map)
{
	return map->cells[0] * map->cells[1] * map->cells[2];
}

static size_t index_along(const struct place_map *map, size_t cell, unsigned axis)
{
	for (unsigned k = 0; k < axis; k++)
		cell /= map->cells[k];
	return cell % map->cells[axis];
}

static vec3 middle_of(const struct place_map *map, size_t cell)
{
	const vec3 at = {(double)index_along(map, cell, 0), (double)index_along(map, cell, 1),
	                 (double)index_along(map, cell, 2)};
	return quat_rotate(map->axes, vec_add_scaled(map->origin, at, map->edge));
}

/* If there are cells enough, those of the spheres' centres are all clear. */
static void choose_cells(const struct place_hollow *h, struct place_map *map)
{
	const struct ccp_box box = place_wall_bounds(h->view, h->fill, map->axes, false);
	const vec3 size = vec_sub(box.high, box.low);
	const double longest = real_max(size.x, real_max(size.y, size.z));
	map->edge = real_clamp(h->fill->sizes[0].low / (2 * CLEAR), longest / 0x1p16,
	                       longest / LEAST_CELLS_ALONG);
	for (;;) {
		for (unsigned axis = 0; axis < 3; axis++)
			map->cells[axis] =
				(size_t)(vec_at(size, axis) / map->edge + 0.5) + 3 + 2 * (size_t)PADDING;
		if (cell_count(map) <= MOST_CELLS)
			break;
		map->edge *= 1.1;
	}
	const vec3 steps = {(double)map->cells[0] - 1, (double)map->cells[1] - 1,
	                    (double)map->cells[2] - 1};
	map->origin = vec_add_scaled(vec_add_scaled(box.low, size, 0.5), steps, -map->edge / 2);
}

static void mark_walls(const struct place_hollow *h, struct place_map *map)
{
	enum { LONGEST_SKIP = 6 };
	memset(map->marks, NEAR_WALL, cell_count(map));
	for (size_t z = 1; z + 1 < map->cells[2]; z++) {
		for (size_t y = 1; y + 1 < map->cells[1]; y++) {
			const size_t line = (z * map->cells[1] + y) * map->cells[0];
			const size_t end = line + map->cells[0] - 1;
			for (size_t cell = line + 1; cell < end;) {
				const double gap =
					nearest_wall(h, middle_of(map, cell), LONGEST_SKIP * map->edge).gap;
				const double spare = gap / map->edge - CLEAR;
				for (size_t k = 0; (double)k < spare && cell + k < end; k++)
					map->marks[cell + k] = 0;
				cell += spare > 1 ? (size_t)ceil(spare) : 1;
			}
		}
	}
}

/* Marks and lists the cells that are joined to `start` by steps along any axis but `across`. */
static size_t flood(struct place_map *map, size_t start, unsigned across, uint8_t mark,
                    uint32_t *queue)
{
	const size_t strides[] = {1, map->cells[0], map->cells[0] * map->cells[1]};
	size_t count = 0;
	if (map->marks[start] & (mark | NEAR_WALL))
		return 0;
	map->marks[start] |= mark;
	queue[count++] = (uint32_t)start;
	for (size_t at = 0; at < count; at++) {
		for (unsigned side = 0; side < 6; side++) {
			const size_t next =
				side % 2 ? queue[at] + strides[side / 2] : queue[at] - strides[side / 2];
			if (side / 2 == across || map->marks[next] & (mark | NEAR_WALL))
				continue;
			map->marks[next] |= mark;
			queue[count++] = (uint32_t)next;
		}
	}
	return count;
}

static void mark_open(struct place_map *map, uint32_t *queue)
{
	for (size_t cell = 0; cell < cell_count(map); cell++) {
		for (unsigned axis = 0; axis < 3; axis++) {
			const size_t at = index_along(map, cell, axis);
			if (at != 1 && at + 2 != map->cells[axis])
				continue;
			for (unsigned turn = 1; turn < 3; turn++) {
				const unsigned across = (axis + turn) % 3;
				flood(map, cell, across, (uint8_t)(OPEN_ACROSS_X << across), queue);
			}
		}
	}
}

/* The fewest over several rays, so that a baffle or an opening does not count. */
static bool is_sealed(const struct place_hollow *h, vec3 point, quat axes)
{
	const struct ccp_walls *walls = &h->view->walls;
	size_t fewest = SIZE_MAX;
	for (unsigned side = 0; side < 6; side++) {
		const vec3 skewed = place_skewed_axis(side);
		size_t crossings = 0;
		for (size_t i = 0; i < h->fill->inside_count; i++) {
			const size_t wall = h->fill->inside[i];
			if (walls->shape[wall] == CCP_SHAPED)
				crossings +=
					place_shape_crossings(&h->view->shapes, walls->shape_row[wall],
				                          place_in_wall_axes(walls, wall, point),
				                          quat_rotate(quat_inverse(walls->orientation[wall]),
				                                      quat_rotate(axes, skewed)),
				                          0)
						.all;
		}
		fewest = crossings < fewest ? crossings : fewest;
	}
	return fewest % 2;
}

static bool is_enclosed(uint8_t mark, bool sealed)
{
	return !(mark & NEAR_WALL) && (mark & OPEN) != OPEN && !(mark & SEALED) == !sealed;
}

/* Raises each of the two volumes, not sealed and sealed, to what this map finds. */
static bool add_map(struct place_hollow *h, quat axes, double volumes[2])
{
	struct place_map *map = &h->maps[h->map_count++];
	map->axes = axes;
	choose_cells(h, map);
	map->marks = ccp_alloc(cell_count(map), sizeof *map->marks);
	uint32_t *queue = map->marks ? ccp_alloc(cell_count(map), sizeof *queue) : NULL;
	if (!queue)
		return false;
	mark_walls(h, map);
	mark_open(map, queue);
	double cells[2] = {0, 0};
	for (size_t cell = 0; cell < cell_count(map); cell++) {
		const size_t joined = flood(map, cell, 3, VISITED, queue);
		if (joined > 0 && is_sealed(h, middle_of(map, cell), axes))
			for (size_t k = 0; k < joined; k++)
				map->marks[queue[k]] |= SEALED;
		for (int sealed = 0; sealed < 2; sealed++)
			cells[sealed] += is_enclosed(map->marks[cell], sealed);
	}
	for (int sealed = 0; sealed < 2; sealed++)
		volumes[sealed] = real_max(volumes[sealed], cells[sealed] * pow(map->edge, 3));
	free(queue);
	return true;
}

static bool is_square_to_world(quat turn)
{
	const double rounding = 1e-3;
	for (unsigned axis = 0; axis < 2; axis++) {
		const vec3 v = quat_rotate(turn, vec_axis(axis));
		if (fabs(v.x) + fabs(v.y) + fabs(v.z) > 1 + rounding)
			return false;
	}
	return true;
}

bool place_hollow_build(struct place_hollow *hollow, const struct ccp_view *v,
                        const struct ccp_fill *fill)
{
	*hollow = (struct place_hollow){v, fill, .is_empty = true};
	size_t first = 0;
	while (first < fill->inside_count && v->walls.shape[fill->inside[first]] != CCP_SHAPED)
		first++;
	if (first == fill->inside_count)
		return true;
	const quat turn = v->walls.orientation[fill->inside[first]];
	double volumes[2] = {0, 0};
	if (!add_map(hollow, turn, volumes) ||
	    (!is_square_to_world(turn) && !add_map(hollow, (quat){.w = 1}, volumes)))
		return false;
	hollow->is_sealed = volumes[0] < PLACE_LEAST_CAVITY * volumes[1];
	hollow->is_empty = volumes[0] + volumes[1] == 0;
	return true;
}

void place_hollow_free(struct place_hollow *hollow)
{
	for (size_t k = 0; k < hollow->map_count; k++)
		free(hollow->maps[k].marks);
	hollow->map_count = 0;
}

static uint8_t mark_at(const struct place_map *map, vec3 point)
{
	const vec3 local = vec_sub(quat_rotate(quat_inverse(map->axes), point), map->origin);
	size_t cell = 0;
	for (unsigned axis = 3; axis-- > 0;) {
		const double at = vec_at(local, axis) / map->edge + 0.5;
		if (!(at >= 1 && at < (double)map->cells[axis] - 1))
			return OPEN;
		cell = cell * map->cells[axis] + (size_t)at;
	}
	return map->marks[cell];
}

/* A point near a wall backs away from it, by steps too short to cross another. */
static bool map_holds(const struct place_hollow *h, const struct place_map *map, vec3 point)
{
	enum { MOST_STEPS = 16 };
	uint8_t mark = mark_at(map, point);
	for (int step = 0; mark & NEAR_WALL && step < MOST_STEPS; step++) {
		const struct touch touch = nearest_wall(h, point, 2 * map->edge);
		if (touch.gap <= 0)
			return false;
		point = vec_add_scaled(point, touch.normal, 0.99 * touch.gap);
		mark = mark_at(map, point);
	}
	return is_enclosed(mark, h->is_sealed);
}

bool place_hollow_holds(const struct place_hollow *hollow, vec3 point)
{
	for (size_t k = 0; k < hollow->map_count; k++)
		if (map_holds(hollow, &hollow->maps[k], point))
			return true;
	return false;
}
