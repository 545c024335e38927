/* The solid is smoothed on to a grid. The bulk is the largest box of nodes that are all about as
 * dense as is typical. */
#include "measure/bulk.h"

#include "base/block.h"
#include "measure/extent.h"

#include <stdlib.h>

enum {
	MOST_NODES = 64, /* along an axis: a row of them is the bits of one word */
	FEWEST_NODES = 4,
	ODD_BODIES = 16, /* so few may be giants that are no part of the bed */
	MOST_ZOOMS = 12,
};

static const double spacing_in_radii = 3;
static const double full_share = 0.75;   /* of the typical density; at a bed's edge it is a half */
static const double fringe_share = 0.25; /* less than this is spray */
static const double loosest_bed = 0.25;  /* of the spheres around the bodies */

/* An axis that is periodic, or too short to divide, has one node and is taken whole. */
struct grid {
	double low[3], spacing[3];
	unsigned nodes[3];
	double typical;
	double solidity; /* the bodies' volume over that of the spheres around them */
	double *density;
};

/* The nodes at its two ends. */
struct block {
	unsigned low[3], high[3];
};

static double grain_radius(const struct ccp_bodies *bodies)
{
	double largest[ODD_BODIES + 1] = {0};
	for (size_t i = 0; i < bodies->count; i++) {
		size_t k = ODD_BODIES;
		for (; k > 0 && largest[k - 1] < bodies->radius[i]; k--)
			largest[k] = largest[k - 1];
		largest[k] = bodies->radius[i];
	}
	return largest[bodies->count / 2 < ODD_BODIES ? bodies->count / 2 : ODD_BODIES - 1];
}

static size_t node_at(const struct grid *grid, unsigned x, unsigned y, unsigned z)
{
	return ((size_t)z * grid->nodes[1] + y) * grid->nodes[0] + x;
}

static size_t node_count(const struct grid *grid)
{
	return node_at(grid, 0, 0, grid->nodes[2]);
}

/* Shares an amount among the nodes around a point, in proportion to their nearness. */
static void deposit(struct grid *grid, vec3 point, double amount)
{
	unsigned first[3] = {0};
	double beyond[3] = {0};
	for (unsigned k = 0; k < 3; k++) {
		if (grid->nodes[k] == 1)
			continue;
		const double place = (vec_at(point, k) - grid->low[k]) / grid->spacing[k];
		if (!(place >= 0 && place < grid->nodes[k] - 1))
			return;
		first[k] = (unsigned)place;
		beyond[k] = place - first[k];
	}
	for (unsigned corner = 0; corner < 8; corner++) {
		const unsigned x = corner & 1;
		const unsigned y = corner >> 1 & 1;
		const unsigned z = corner >> 2;
		const double weight = (x ? beyond[0] : 1 - beyond[0]) * (y ? beyond[1] : 1 - beyond[1]) *
		                      (z ? beyond[2] : 1 - beyond[2]);
		if (weight > 0)
			grid->density[node_at(grid, first[0] + x, first[1] + y, first[2] + z)] +=
				weight * amount;
	}
}

static void lay_out(struct grid *grid, const struct ccp_zone *box, vec3 period, double spacing)
{
	for (unsigned k = 0; k < 3; k++) {
		const double length = vec_at(box->high, k) - vec_at(box->low, k);
		const unsigned nodes = (unsigned)real_min(length / spacing + 1, MOST_NODES);
		grid->nodes[k] = vec_at(period, k) > 0 || nodes < FEWEST_NODES ? 1 : nodes;
		grid->low[k] = vec_at(box->low, k);
		grid->spacing[k] = grid->nodes[k] == 1 ? length : length / (nodes - 1);
	}
}

static bool smooth(struct grid *grid, const struct ccp_view *v, const struct ccp_zone *box,
                   double spacing)
{
	lay_out(grid, box, v->world.period.length, spacing);
	free(grid->density);
	grid->density = calloc(node_count(grid), sizeof *grid->density);
	if (!grid->density)
		return false;
	const double cell = grid->spacing[0] * grid->spacing[1] * grid->spacing[2];
	double solid = 0;
	double spheres = 0;
	for (size_t i = 0; i < v->bodies.count; i++) {
		if (v->bodies.radius[i] >= spacing)
			continue;
		const double volume = ccp_body_volume(v, i);
		deposit(grid, v->bodies.position[i], volume / cell);
		solid += volume;
		spheres += sphere_volume(v->bodies.radius[i]);
	}
	grid->solidity = solid / spheres;
	/* The mean as the solid sees it, which no amount of empty space changes. */
	double sum = 0;
	double squares = 0;
	for (size_t n = 0; n < node_count(grid); n++) {
		sum += grid->density[n];
		squares += grid->density[n] * grid->density[n];
	}
	grid->typical = sum > 0 ? squares / sum : 0;
	return true;
}

static void move_faces(struct ccp_zone *box, const struct grid *grid, unsigned k, double low_node,
                       double high_node)
{
	box->low = vec_with(box->low, k, grid->low[k] + low_node * grid->spacing[k]);
	box->high = vec_with(box->high, k, grid->low[k] + high_node * grid->spacing[k]);
}

/* Strays make the grid coarse. Leaves them out of the box, if that at least halves it. */
static bool zoom(const struct grid *grid, struct ccp_zone *box)
{
	struct block dense = {{MOST_NODES, MOST_NODES, MOST_NODES}};
	for (unsigned n = 0; n < node_count(grid); n++) {
		if (!(grid->density[n] > fringe_share * grid->typical))
			continue;
		for (unsigned k = 0, rest = n; k < 3; rest /= grid->nodes[k++]) {
			const unsigned at = rest % grid->nodes[k];
			dense.low[k] = at < dense.low[k] ? at : dense.low[k];
			dense.high[k] = at > dense.high[k] ? at : dense.high[k];
		}
	}
	bool zoomed = false;
	for (unsigned k = 0; k < 3; k++)
		if (grid->nodes[k] == MOST_NODES && dense.high[k] - dense.low[k] < MOST_NODES / 2) {
			move_faces(box, grid, k, real_max(dense.low[k] - 1.0, 0),
			           real_min(dense.high[k] + 1.0, MOST_NODES - 1));
			zoomed = true;
		}
	return zoomed;
}

static uint64_t full_nodes(const struct grid *grid, unsigned y, unsigned z)
{
	uint64_t bits = 0;
	for (unsigned x = 0; x < grid->nodes[0]; x++)
		bits |= (uint64_t)(grid->density[node_at(grid, x, y, z)] > full_share * grid->typical) << x;
	return bits;
}

static unsigned cells_in(const struct grid *grid, const struct block *block)
{
	unsigned cells = 1;
	for (unsigned k = 0; k < 3; k++)
		cells *= grid->nodes[k] == 1 ? 1 : block->high[k] - block->low[k];
	return cells;
}

/* Tries the blocks that lie between `trial`'s two levels, in whose every layer `rows` are full. */
static void try_blocks(const struct grid *grid, const uint64_t *rows, struct block trial,
                       struct block *best, unsigned *most_cells)
{
	for (trial.low[1] = 0; trial.low[1] < grid->nodes[1]; trial.low[1]++) {
		uint64_t full = UINT64_MAX;
		for (unsigned y = trial.low[1]; y < grid->nodes[1] && (full &= rows[y]); y++) {
			/* What is left last is the start of the longest run of bits. */
			uint64_t starts = full;
			unsigned more = 0;
			for (; starts & starts >> 1; more++)
				starts &= starts >> 1;
			trial.low[0] = (unsigned)__builtin_ctzll(starts);
			trial.high[0] = trial.low[0] + more;
			trial.high[1] = y;
			if (cells_in(grid, &trial) > *most_cells) {
				*most_cells = cells_in(grid, &trial);
				*best = trial;
			}
		}
	}
}

static bool find_block(const struct grid *grid, struct block *best)
{
	uint64_t full[MOST_NODES][MOST_NODES] = {{0}};
	for (unsigned z = 0; z < grid->nodes[2]; z++)
		for (unsigned y = 0; y < grid->nodes[1]; y++)
			full[z][y] = full_nodes(grid, y, z);
	unsigned most_cells = 0;
	for (unsigned bottom = 0; bottom < grid->nodes[2]; bottom++)
		for (unsigned top = bottom; top < grid->nodes[2]; top++) {
			for (unsigned y = 0; y < grid->nodes[1]; y++)
				full[bottom][y] &= full[top][y];
			try_blocks(grid, full[bottom], (struct block){{0, 0, bottom}, {0, 0, top}}, best,
			           &most_cells);
		}
	return most_cells > 0;
}

bool ccp_narrow_to_bulk(const struct ccp_view *v, struct ccp_zone *box)
{
	const double radius = grain_radius(&v->bodies);
	struct grid grid = {0};
	struct ccp_zone near = *box;
	struct block block = {0};
	for (int zooms = 0;; zooms++) {
		if (!smooth(&grid, v, &near, spacing_in_radii * radius))
			return false;
		if (zooms == MOST_ZOOMS || !zoom(&grid, &near))
			break;
	}
	const bool found = grid.typical >= loosest_bed * grid.solidity && find_block(&grid, &block);
	for (unsigned k = 0; found && k < 3; k++) {
		const double margin = radius / grid.spacing[k];
		if (grid.nodes[k] > 1)
			move_faces(box, &grid, k, block.low[k] + margin, block.high[k] - margin);
	}
	free(grid.density);
	return true;
}
