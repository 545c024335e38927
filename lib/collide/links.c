#include "collide/links.h"

#include "backend/cpu/sort.h"
#include "collide/shoves.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HOPS = 64, MOST_SEARCHES = 32, SAMPLE = 15 };

/* In radii. */
static const double SPARE = 0.02;

struct finder {
	struct ccp_bins *bins;
	struct ccp_envelope *envelope;
	struct ccp_tree tree;
	ccp_tree_search *search;
	const struct ccp_shove_passes *shoves;
	float *allowed; /* the margin that each body's ball has room for */
};

static int compare_reals(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Travel that most bodies share brings no pair together, so the search leaves it out. */
static vec3 median_travel(const struct ccp_envelope *e)
{
	double sample[3][SAMPLE];
	for (size_t k = 0; k < SAMPLE; k++) {
		const vec3 travel = e->path[(2 * k + 1) * e->bodies.count / (2 * (size_t)SAMPLE)].travel;
		sample[0][k] = travel.x;
		sample[1][k] = travel.y;
		sample[2][k] = travel.z;
	}
	for (int axis = 0; axis < 3; axis++)
		qsort(sample[axis], SAMPLE, sizeof(double), compare_reals);
	return vec_of(sample[0][SAMPLE / 2], sample[1][SAMPLE / 2], sample[2][SAMPLE / 2]);
}

/* A little more than the margin: that costs less than searching again for each body that is nudged.
 */
CCP_INLINE float allowance(const struct ccp_envelope *e, size_t body)
{
	return (float)(ccp_envelope_pair_margin(e, body) + SPARE * e->bodies.radius[body]);
}

/* Each ball holds its body all through the step. */
static void place_balls(struct finder *f)
{
	const struct ccp_envelope e = *f->envelope;
	const vec3 common = median_travel(&e);
#pragma omp parallel for firstprivate(e, common) if (e.bodies.count > 4096)
	for (size_t i = 0; i < e.bodies.count; i++) {
		const vec3 half = vec_scale(vec_sub(e.path[i].travel, common), 0.5);
		const vec3 centre = vec_add(e.path[i].start, half);
		f->allowed[i] = allowance(&e, i);
		f->tree.ball[i] = (struct ccp_ball){centre, e.path[i].radius + vec_length(half) + (double)f->allowed[i]};
	}
}

static bool any_outgrown(const struct finder *f)
{
	const struct ccp_envelope e = *f->envelope;
	for (size_t i = 0; i < e.bodies.count; i++)
		if (e.margin[i] > f->allowed[i] && ccp_envelope_pair_margin(&e, i) > (double)f->allowed[i])
			return true;
	return false;
}

static void grow_balls(struct finder *f)
{
	const struct ccp_envelope e = *f->envelope;
#pragma omp parallel for firstprivate(e) if (e.bodies.count > 4096)
	for (size_t i = 0; i < e.bodies.count; i++) {
		if (e.margin[i] <= f->allowed[i] ||
		    ccp_envelope_pair_margin(&e, i) <= (double)f->allowed[i])
			continue;
		const float allowed = allowance(&e, i);
		f->tree.ball[i].reach += (double)(allowed - f->allowed[i]);
		f->allowed[i] = allowed;
	}
}

static bool search_bin(const struct finder *f, struct ccp_bin *bin)
{
	enum { USUAL_LINKS_A_BODY = 4 };
	if (!ccp_reserve(&bin->links.at, &bin->links.capacity,
	                 USUAL_LINKS_A_BODY * (bin->bodies.end - bin->bodies.begin),
	                 sizeof(uint64_t)) ||
	    !f->search(&f->tree, bin->leaves, &bin->links))
		return false;
	bin->room = malloc((bin->links.count + 1) * sizeof *bin->room);
	if (bin->room)
		f->shoves->measure(f->envelope, bin->links.at, bin->links.count, bin->room);
	return bin->room != NULL;
}

static bool search_first(struct finder *f)
{
	size_t failures = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failures) if (f->bins->count > 1)
	for (size_t i = 0; i < f->bins->count; i++)
		failures += !search_bin(f, &f->bins->at[i]);
	return failures == 0;
}

static bool append_pairs(struct ccp_pairs *all, const struct ccp_pairs *some)
{
	if (some->count == 0)
		return true;
	if (!ccp_reserve(&all->at, &all->capacity, all->count + some->count, sizeof *all->at))
		return false;
	memcpy(all->at + all->count, some->at, some->count * sizeof *all->at);
	all->count += some->count;
	return true;
}

static bool find_new_pairs(struct finder *f, struct ccp_pairs *all)
{
	size_t failures = 0;
#pragma omp parallel reduction(+ : failures) if (f->bins->count > 1)
	{
		struct ccp_pairs pairs = {0};
#pragma omp for schedule(dynamic) nowait
		for (size_t i = 0; i < f->bins->count; i++)
			failures += !f->search(&f->tree, f->bins->at[i].leaves, &pairs);
#pragma omp critical
		failures += !append_pairs(all, &pairs);
		free(pairs.at);
	}
	const unsigned bits = ccp_bit_length(f->tree.balls);
	return failures == 0 && ccp_sort(all->at, all->count, 0, bits) &&
	       ccp_sort(all->at, all->count, 32, 32 + bits);
}

/* The new links also carry the shoves that their bodies have had so far. */
static bool add_to_bin(struct finder *f, struct ccp_bin *bin, const struct ccp_pairs *pairs)
{
	const size_t begin = ccp_lower_bound(pairs->at, pairs->count, bin->bodies.begin << 32);
	const size_t count = ccp_lower_bound(pairs->at, pairs->count, bin->bodies.end << 32) - begin;
	if (count == 0)
		return true;
	float *room = malloc(count * sizeof *room);
	if (!room)
		return false;
	f->shoves->measure(f->envelope, pairs->at + begin, count, room);
	f->shoves->pass_on(f->envelope, f->envelope->margin, pairs->at + begin, count, room);
	const bool ok = ccp_bin_merge(bin, pairs->at + begin, room, count);
	free(room);
	return ok;
}

static bool search_again(struct finder *f)
{
	struct ccp_pairs pairs = {0};
	size_t failures = !find_new_pairs(f, &pairs);
	if (!failures) {
#pragma omp parallel for schedule(dynamic) reduction(+ : failures) if (f->bins->count > 1)
		for (size_t i = 0; i < f->bins->count; i++)
			failures += !add_to_bin(f, &f->bins->at[i], &pairs);
	}
	free(pairs.at);
	return failures == 0;
}

static void spread_shoves(struct finder *f)
{
	for (int hop = 0; ccp_envelope_hop(f->envelope) && hop < MOST_HOPS; hop++) {
		CCP_PARALLEL_TASKS(f->bins->count)
		for (size_t i = 0; i < f->bins->count; i++) {
			const struct ccp_bin *bin = &f->bins->at[i];
			f->shoves->pass_on(f->envelope, f->envelope->passed_on, bin->links.at, bin->links.count,
			                   bin->room);
		}
	}
}

static void keep_within_envelope(struct finder *f)
{
	float *margin = f->allowed;
	CCP_PARALLEL_FOR(f->tree.balls)
	for (size_t i = 0; i < f->tree.balls; i++)
		margin[i] = (float)ccp_envelope_pair_margin(f->envelope, i);

	CCP_PARALLEL_TASKS(f->bins->count)
	for (size_t i = 0; i < f->bins->count; i++) {
		const struct ccp_bin bin = f->bins->at[i];
		size_t kept = 0;
		uint64_t last = 0;
		for (size_t k = 0; k < bin.links.count; k++) {
			const uint64_t link = bin.links.at[k];
			bin.links.at[kept] = link;
			kept += (size_t)(link != last) & (bin.room[k] < margin[ccp_link_body(link)] + margin[ccp_link_other(link)]);
			last = link;
		}
		free(bin.room);
		f->bins->at[i].room = NULL;
		f->bins->at[i].links.count = kept;
	}
}

static bool find(struct finder *f)
{
	place_balls(f);
	ccp_tree_fit(&f->tree);
	if (!ccp_bins_make(f->bins, &f->tree) || !search_first(f))
		return false;
	spread_shoves(f);
	for (int searches = 1; searches < MOST_SEARCHES && any_outgrown(f); searches++) {
		if (!ccp_tree_mark_searched(&f->tree))
			return false;
		grow_balls(f);
		ccp_tree_fit(&f->tree);
		if (!search_again(f))
			return false;
		spread_shoves(f);
	}
	keep_within_envelope(f);
	return true;
}

bool ccp_links_find(struct ccp_bins *bins, struct ccp_envelope *envelope, const uint32_t *seam)
{
	const size_t bodies = envelope->bodies.count;
	*bins = (struct ccp_bins){0};
	if (bodies == 0)
		return true;
	struct finder f = {
		.bins = bins,
		.envelope = envelope,
		.search = CCP_PICK_ISA(ccp_tree_search),
		.shoves = CCP_PICK_ISA(ccp_shove_passes),
		.allowed = ccp_alloc(bodies, sizeof *f.allowed),
	};
	const bool ok = f.allowed && ccp_tree_open(&f.tree, seam, bodies) && find(&f);
	ccp_tree_close(&f.tree);
	free(f.allowed);
	return ok;
}
