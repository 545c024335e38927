#include "render/palette.h"

#include "base/memory.h"

#include <stdlib.h>

/* Colours are counted in cells of 6 bits a channel. The group of cells with the greatest squared
 * error along a channel is split at its mean, until there are enough groups. */
enum { CELLS = 1 << 18 };

struct cell {
	double count, sum[3];
};

struct group {
	size_t begin, end;
	double mean[3], error;
	int channel;
};

static uint32_t cell_of(const uint8_t pixel[3])
{
	return (uint32_t)(pixel[0] >> 2 << 12 | pixel[1] >> 2 << 6 | pixel[2] >> 2);
}

static struct group group_of(const struct cell *cells, const uint32_t *used, size_t begin,
                             size_t end)
{
	struct group group = {begin, end};
	for (int k = 0; k < 3; k++) {
		double count = 0;
		double error = 0;
		for (size_t i = begin; i < end; i++) {
			count += cells[used[i]].count;
			group.mean[k] += cells[used[i]].sum[k];
		}
		group.mean[k] /= count;
		for (size_t i = begin; i < end; i++) {
			const struct cell *cell = &cells[used[i]];
			const double off = cell->sum[k] / cell->count - group.mean[k];
			/* Less than in proportion to their area, or the legend would lose its colours. */
			error += sqrt(cell->count) * off * off;
		}
		if (error > group.error) {
			group.error = error;
			group.channel = k;
		}
	}
	return group;
}

static int split_groups(const struct cell *cells, uint32_t *used, struct group *groups, int most)
{
	for (int count = 1; count < most; count++) {
		struct group *worst = groups;
		for (int g = 1; g < count; g++)
			worst = groups[g].error > worst->error ? &groups[g] : worst;
		size_t middle = worst->begin;
		for (size_t i = worst->begin; i < worst->end; i++) {
			const uint32_t cell = used[i];
			if (cells[cell].sum[worst->channel] / cells[cell].count < worst->mean[worst->channel]) {
				used[i] = used[middle];
				used[middle++] = cell;
			}
		}
		if (middle == worst->begin || middle == worst->end)
			return count;
		groups[count] = group_of(cells, used, middle, worst->end);
		*worst = group_of(cells, used, worst->begin, middle);
	}
	return most;
}

static uint8_t nearest(const struct ccp_palette *palette, const struct cell *cell)
{
	int best = 0;
	double least = INFINITY;
	for (int g = 0; g < palette->count; g++) {
		double error = 0;
		for (int k = 0; k < 3; k++) {
			const double off = cell->sum[k] - cell->count * palette->colour[g][k];
			error += off * off;
		}
		best = error < least ? g : best;
		least = real_min(error, least);
	}
	return (uint8_t)best;
}

uint8_t *ccp_palette_fit(struct ccp_palette *palette, const struct ccp_image *image, int most)
{
	const size_t pixels = ccp_image_pixels(image);
	struct ccp_pool pool = {0};
	struct cell *cells = ccp_pool_take_zeroed(&pool, CELLS, sizeof *cells);
	uint32_t *used = ccp_pool_take(&pool, CELLS, sizeof *used);
	uint8_t *entry = ccp_pool_take_zeroed(&pool, CELLS, sizeof *entry);
	uint8_t *indices = pool.failed ? NULL : ccp_alloc(pixels, 1);
	if (indices) {
		size_t count = 0;
		for (size_t i = 0; i < pixels; i++) {
			const uint32_t cell = cell_of(image->pixel[i]);
			if (cells[cell].count++ == 0)
				used[count++] = cell;
			for (int k = 0; k < 3; k++)
				cells[cell].sum[k] += image->pixel[i][k];
		}
		struct group groups[CCP_COUNT(palette->colour)] = {group_of(cells, used, 0, count)};
		*palette = (struct ccp_palette){split_groups(cells, used, groups, most)};
		for (int g = 0; g < palette->count; g++)
			for (int k = 0; k < 3; k++)
				palette->colour[g][k] = (uint8_t)lround(groups[g].mean[k]);
		for (size_t i = 0; i < count; i++)
			entry[used[i]] = nearest(palette, &cells[used[i]]);
		for (size_t i = 0; i < pixels; i++)
			indices[i] = entry[cell_of(image->pixel[i])];
	}
	ccp_pool_release(&pool);
	return indices;
}
