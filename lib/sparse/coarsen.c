/* A contact matrix has entries of both signs, so strength goes by size, and a weight takes the sign
 * that makes the residual small. */
#include "sparse/coarsen.h"

#include "sparse/matrix.h"

#include <stdlib.h>

static const double STRONG = 0.5;

/* More would make the coarse matrices dense. */
enum { MOST_SOURCES = 2 };

#define UNDECIDED (CCP_FINE - 1)

static double strength(const struct ccp_scalars *a, const double *diagonal, const uint8_t *kind,
                       size_t row, uint32_t k)
{
	const uint32_t other = a->column[k];
	return other == row || kind[other] != kind[row] ? 0 : fabs(a->value[k]) / sqrt(diagonal[other]);
}

/* Row i has the entries of the unknowns that i strongly depends on. */
static bool keep_strong(struct ccp_scalars *strong, const struct ccp_scalars *a,
                        const double *diagonal, const uint8_t *kind)
{
	if (!ccp_scalars_open(strong, a->rows, a->start[a->rows]))
		return false;
	uint32_t count = 0;
	for (size_t row = 0; row < a->rows; strong->start[++row] = count) {
		double greatest = 0;
		for (uint32_t k = a->start[row]; k < a->start[row + 1]; k++)
			greatest = real_max(greatest, strength(a, diagonal, kind, row, k));
		for (uint32_t k = a->start[row]; k < a->start[row + 1]; k++) {
			strong->column[count] = a->column[k];
			strong->value[count] = a->value[k];
			count += strength(a, diagonal, kind, row, k) > STRONG * greatest;
		}
	}
	return true;
}

/* The most influential unknowns become coarse first, and make fine all that depend on them. */
static bool split(const struct ccp_scalars *influence, uint32_t *coarse, size_t *coarse_count)
{
	const size_t count = influence->rows;
	struct ccp_entries ranks = {count, coarse};
	for (size_t i = 0; i < count; i++)
		coarse[i] = influence->start[i + 1] - influence->start[i];
	uint32_t *start = NULL;
	uint32_t *order = ccp_entries_sort(&ranks, count + 1, 1, &start);
	for (size_t i = 0; i < count; i++)
		coarse[i] = coarse[i] ? UNDECIDED : CCP_FINE;
	*coarse_count = 0;
	for (size_t turn = count; order && turn--;) {
		const uint32_t i = order[turn];
		if (coarse[i] != UNDECIDED)
			continue;
		coarse[i] = (uint32_t)(*coarse_count)++;
		for (uint32_t k = influence->start[i]; k < influence->start[i + 1]; k++)
			if (coarse[influence->column[k]] == UNDECIDED)
				coarse[influence->column[k]] = CCP_FINE;
	}
	free(start);
	free(order);
	return order != NULL;
}

/* Keeps the greatest weights. They are scaled up to stand for the strong neighbours left out, but
 * never past a sum of 1. */
static uint32_t interpolate_row(struct ccp_scalars *p, uint32_t first,
                                const struct ccp_scalars *strong, size_t row, double diagonal,
                                const uint32_t *coarse)
{
	uint32_t count = 0;
	double all = 0;
	for (uint32_t k = strong->start[row]; k < strong->start[row + 1]; k++) {
		const double weight = -strong->value[k] / diagonal;
		all += fabs(weight);
		if (coarse[strong->column[k]] == CCP_FINE)
			continue;
		uint32_t at = first + count;
		for (; at > first && fabs(p->value[at - 1]) < fabs(weight); at--) {
			p->column[at] = p->column[at - 1];
			p->value[at] = p->value[at - 1];
		}
		p->column[at] = coarse[strong->column[k]];
		p->value[at] = weight;
		count += count < MOST_SOURCES;
	}
	double kept = 0;
	for (uint32_t k = first; k < first + count; k++)
		kept += fabs(p->value[k]);
	for (uint32_t k = first; k < first + count; k++)
		p->value[k] *= real_min(all, 1) / kept;
	return count;
}

static void interpolate(struct ccp_scalars *p, const struct ccp_scalars *strong,
                        const double *diagonal, const uint32_t *coarse)
{
	for (size_t row = 0; row < p->rows; row++) {
		const uint32_t first = p->start[row];
		p->column[first] = coarse[row];
		p->value[first] = 1;
		p->start[row + 1] =
			first + (coarse[row] != CCP_FINE
		                 ? 1
		                 : interpolate_row(p, first, strong, row, diagonal[row], coarse));
	}
}

bool ccp_coarsen(const struct ccp_scalars *a, const double *diagonal, const uint8_t *kind,
                 uint32_t *coarse, size_t *coarse_count, struct ccp_scalars *interpolation)
{
	struct ccp_scalars strong = {0};
	struct ccp_scalars influence = {0};
	const bool ok = ccp_scalars_open(interpolation, a->rows, MOST_SOURCES * a->rows) &&
	                keep_strong(&strong, a, diagonal, kind) &&
	                ccp_scalars_transpose(&influence, &strong, a->rows) &&
	                split(&influence, coarse, coarse_count);
	if (ok)
		interpolate(interpolation, &strong, diagonal, coarse);
	ccp_scalars_free(&strong);
	ccp_scalars_free(&influence);
	return ok;
}
