#include "collide/links.h"

#include "backend/cpu/sort.h"
#include "physics/sphere.h"

#include <stdlib.h>
#include <string.h>

enum { LEAVES_A_BIN = 64, MOST_HOPS = 32, MOST_SEARCHES = 8, SAMPLE = 15 };

/* A shove fades even along a line of light bodies pushed by a heavy one. */
static const double FADING = 0.9;

struct finder {
	struct ccp_links *links;
	struct ccp_envelope *envelope;
	struct ccp_tree tree;
	ccp_tree_search *search;
	vec3 common_travel;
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
		const vec3 travel = e->travel[(2 * k + 1) * e->bodies.count / (2 * (size_t)SAMPLE)];
		sample[0][k] = travel.x;
		sample[1][k] = travel.y;
		sample[2][k] = travel.z;
	}
	for (int axis = 0; axis < 3; axis++)
		qsort(sample[axis], SAMPLE, sizeof(double), compare_reals);
	return vec_of(sample[0][SAMPLE / 2], sample[1][SAMPLE / 2], sample[2][SAMPLE / 2]);
}

static vec3 half_travel(const struct finder *f, size_t body)
{
	return vec_scale(vec_sub(f->envelope->travel[body], f->common_travel), 0.5);
}

/* The radius of a ball that holds the body all through the step. */
static double needed_reach(const struct finder *f, size_t body)
{
	return f->envelope->bodies.radius[body] + vec_length(half_travel(f, body)) +
	       f->envelope->margin[body];
}

/* A little extra reach costs less than searching again for each body that is nudged. */
static double spare_reach(const struct finder *f, size_t body)
{
	return 0.01 * f->envelope->bodies.radius[body];
}

static void place_balls(struct finder *f)
{
	f->common_travel = median_travel(f->envelope);
	CCP_PARALLEL_FOR(f->tree.balls)
	for (size_t i = 0; i < f->tree.balls; i++) {
		const vec3 centre = vec_add(f->envelope->bodies.position[i], half_travel(f, i));
		f->tree.centre[0][i] = centre.x;
		f->tree.centre[1][i] = centre.y;
		f->tree.centre[2][i] = centre.z;
		f->tree.reach[i] = needed_reach(f, i) + spare_reach(f, i);
	}
}

/* Returns whether any ball had become too small. */
static bool grow_balls(struct finder *f)
{
	size_t grown = 0;
#pragma omp parallel for reduction(+ : grown) if (f->tree.balls > 4096)
	for (size_t i = 0; i < f->tree.balls; i++) {
		const double needed = needed_reach(f, i);
		if (needed > f->tree.reach[i]) {
			f->tree.reach[i] = needed + spare_reach(f, i);
			grown++;
		}
	}
	return grown > 0;
}

static bool make_bins(struct finder *f)
{
	const size_t count = ccp_span_count(f->tree.leaves, LEAVES_A_BIN);
	struct ccp_bin *bins = calloc(count, sizeof *bins);
	*f->links = (struct ccp_links){bins, bins ? count : 0};
	for (size_t i = 0; i < f->links->count; i++) {
		const struct ccp_span leaves = ccp_span_at(i, f->tree.leaves, LEAVES_A_BIN);
		bins[i].leaves = leaves;
		bins[i].bodies =
			(struct ccp_span){f->tree.leaf_start[leaves.begin], f->tree.leaf_start[leaves.end]};
	}
	return bins != NULL;
}

/* Bodies that touch on their free paths push each other by their relative travel. */
static void push_if_touching(struct ccp_envelope *e, struct ccp_link link, vec3 travel)
{
	const uint32_t a = link.body;
	const uint32_t b = link.other;
	const double least_a = ccp_envelope_least_margin(e, a);
	const double least_b = ccp_envelope_least_margin(e, b);
	if (link.room >= least_a + least_b)
		return;
	const double push = vec_length(travel);
	if (push > e->margin[a])
		ccp_envelope_push(e, a, push, (float)e->bodies.mass[b]);
	if (push > e->margin[b])
		ccp_envelope_push(e, b, push, (float)e->bodies.mass[a]);
}

static bool measure_pairs(struct ccp_envelope *e, const uint64_t *pairs, size_t count,
                          struct ccp_link_list *list)
{
	if (!ccp_reserve(&list->at, &list->capacity, count, sizeof *list->at))
		return false;
	const struct ccp_bodies bodies = e->bodies;
	list->count = count;
	for (size_t i = 0; i < count; i++) {
		const uint32_t a = (uint32_t)(pairs[i] >> 32);
		const uint32_t b = (uint32_t)pairs[i];
		const vec3 apart = vec_sub(bodies.position[b], bodies.position[a]);
		const vec3 travel = vec_sub(e->travel[b], e->travel[a]);
		const double radii = bodies.radius[a] + bodies.radius[b];
		list->at[i] = (struct ccp_link){a, b, sphere_pair_room(apart, travel, radii)};
		push_if_touching(e, list->at[i], travel);
	}
	return true;
}

static bool search_first(struct finder *f)
{
	size_t failures = 0;
#pragma omp parallel reduction(+ : failures) if (f->links->count > 1)
	{
		struct ccp_pairs pairs = {0};
#pragma omp for schedule(dynamic) nowait
		for (size_t i = 0; i < f->links->count; i++) {
			struct ccp_bin *bin = &f->links->bins[i];
			pairs.count = 0;
			failures += !f->search(&f->tree, bin->leaves, &pairs) ||
			            !measure_pairs(f->envelope, pairs.at, pairs.count, &bin->links);
		}
		free(pairs.at);
	}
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
#pragma omp parallel reduction(+ : failures) if (f->links->count > 1)
	{
		struct ccp_pairs pairs = {0};
#pragma omp for schedule(dynamic) nowait
		for (size_t i = 0; i < f->links->count; i++)
			failures += !f->search(&f->tree, f->links->bins[i].leaves, &pairs);
#pragma omp critical
		failures += !append_pairs(all, &pairs);
		free(pairs.at);
	}
	const unsigned bits = ccp_bit_length(f->tree.balls);
	return failures == 0 && ccp_sort(all->at, all->count, 0, bits) &&
	       ccp_sort(all->at, all->count, 32, 32 + bits);
}

static bool add_to_bin(struct finder *f, struct ccp_bin *bin, const struct ccp_pairs *pairs)
{
	const size_t begin = ccp_lower_bound(pairs->at, pairs->count, bin->bodies.begin << 32);
	const size_t end = ccp_lower_bound(pairs->at, pairs->count, bin->bodies.end << 32);
	struct ccp_link_list more = {0};
	const bool ok =
		begin == end || (measure_pairs(f->envelope, pairs->at + begin, end - begin, &more) &&
	                     ccp_link_list_merge(&bin->links, &more));
	free(more.at);
	return ok;
}

static bool search_again(struct finder *f)
{
	struct ccp_pairs pairs = {0};
	size_t failures = !find_new_pairs(f, &pairs);
	if (!failures) {
#pragma omp parallel for schedule(dynamic) reduction(+ : failures) if (f->links->count > 1)
		for (size_t i = 0; i < f->links->count; i++)
			failures += !add_to_bin(f, &f->links->bins[i], &pairs);
	}
	free(pairs.at);
	return failures == 0;
}

static void pass_on(struct ccp_envelope *e, size_t from, size_t to, double room)
{
	const double push = FADING * ccp_envelope_wall_margin(e, from) - real_max(room, 0);
	if (push > e->margin[to] && e->shove[from].mass > 0)
		ccp_envelope_push(e, to, push, e->shove[from].mass);
}

/* `all` takes in the links that are new since their bodies were shoved. */
static void pass_on_shoves(struct finder *f, bool all)
{
	struct ccp_envelope *e = f->envelope;
	CCP_PARALLEL_TASKS(f->links->count)
	for (size_t i = 0; i < f->links->count; i++) {
		const struct ccp_link_list links = f->links->bins[i].links;
		for (const struct ccp_link *link = links.at; link != links.at + links.count; link++) {
			if (all || e->shoved[link->body])
				pass_on(e, link->body, link->other, link->room);
			if (all || e->shoved[link->other])
				pass_on(e, link->other, link->body, link->room);
		}
	}
}

static void spread_shoves(struct finder *f)
{
	for (int hop = 0; ccp_envelope_hop(f->envelope) && hop < MOST_HOPS; hop++)
		pass_on_shoves(f, false);
}

static void keep_within_envelope(struct finder *f)
{
	const double *margin = f->envelope->margin;
	CCP_PARALLEL_TASKS(f->links->count)
	for (size_t i = 0; i < f->links->count; i++) {
		struct ccp_link_list *links = &f->links->bins[i].links;
		size_t kept = 0;
		for (size_t k = 0; k < links->count; k++) {
			const struct ccp_link link = links->at[k];
			links->at[kept] = link;
			kept += link.room < margin[link.body] + margin[link.other];
		}
		links->count = kept;
	}
}

static bool find(struct finder *f)
{
	place_balls(f);
	ccp_tree_fit(&f->tree);
	if (!make_bins(f) || !search_first(f))
		return false;
	spread_shoves(f);
	for (int searches = 1; searches < MOST_SEARCHES; searches++) {
		if (!ccp_tree_mark_searched(&f->tree))
			return false;
		if (!grow_balls(f))
			break;
		ccp_tree_fit(&f->tree);
		if (!search_again(f))
			return false;
		pass_on_shoves(f, true);
		spread_shoves(f);
	}
	keep_within_envelope(f);
	return true;
}

bool ccp_links_find(struct ccp_links *links, struct ccp_envelope *envelope, const uint32_t *seam)
{
	*links = (struct ccp_links){0};
	if (envelope->bodies.count == 0)
		return true;
	struct finder f = {
		.links = links, .envelope = envelope, .search = CCP_PICK_ISA(ccp_tree_search)};
	const bool ok = ccp_tree_open(&f.tree, seam, envelope->bodies.count) && find(&f);
	ccp_tree_close(&f.tree);
	return ok;
}

static uint64_t key_of(struct ccp_link link)
{
	return (uint64_t)link.body << 32 | link.other;
}

bool ccp_link_list_merge(struct ccp_link_list *list, const struct ccp_link_list *more)
{
	if (!ccp_reserve(&list->at, &list->capacity, list->count + more->count, sizeof *list->at))
		return false;
	struct ccp_link *links = list->at;
	size_t old = list->count;
	list->count += more->count;
	for (size_t left = more->count; left; left--) {
		const struct ccp_link link = more->at[left - 1];
		for (; old && key_of(links[old - 1]) > key_of(link); old--)
			links[old + left - 1] = links[old - 1];
		links[old + left - 1] = link;
	}
	return true;
}

void ccp_links_free(struct ccp_links *links)
{
	for (size_t i = 0; i < links->count; i++)
		free(links->bins[i].links.at);
	free(links->bins);
	*links = (struct ccp_links){0};
}
