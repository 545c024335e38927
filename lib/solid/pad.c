/* Pads a mesh with inscribed spheres. Of many candidates, each as large as fits under a spot of the
 * surface, a greedy cover picks few that come near every spot. A denser set of spots then measures
 * the error, and gets a sphere wherever that is too large. */
#include "base/memory.h"
#include "solid/concave.h"
#include "solid/region.h"

#include <stdlib.h>

enum { CANDIDATES = 2000, TARGETS = 2000, CHECKS = 20000, CORNERS = 20000, EVENING_ROUNDS = 12 };

/* A sphere that must touch its own spot is held small by the creases of a curved surface. Every
 * other candidate may stand off by this much. */
#define SLACK 0.004

struct ball {
	vec3 centre;
	double radius;
};

struct work {
	struct ccp_region region;
	struct ball candidate[CANDIDATES];
	size_t gain[CANDIDATES]; /* no fewer than the open targets that each would cover */
	vec3 target[3 * TARGETS + CANDIDATES], open[3 * TARGETS + CANDIDATES];
	size_t owner[3 * TARGETS + CANDIDATES]; /* the chosen sphere that is nearest */
	struct ccp_spot spot[2 * CHECKS + CORNERS];
	double gap[2 * CHECKS + CORNERS];
	struct ball *chosen;
	size_t candidates, targets, count, room;
};

/* Shrinks a sphere under the spot until the surface no longer cuts it. The radius is 0 on failure.
 */
static struct ball inscribe(const struct ccp_region *region, struct ccp_spot spot, double slack)
{
	enum { MOST_ROUNDS = 30 };
	const vec3 normal = spot.facet->normal;
	struct ball ball = {0};
	double depth = 0.5;
	for (int round = 0; round < MOST_ROUNDS && depth > 0; round++) {
		ball.centre = vec_add_scaled(spot.point, normal, -depth);
		const vec3 nearest = ccp_region_nearest(region, ball.centre);
		const vec3 chord = vec_sub(nearest, spot.point);
		ball.radius = vec_length(vec_sub(nearest, ball.centre));
		if (ball.radius >= (depth - slack) * (1 - 1e-4))
			break;
		depth = (slack * slack - vec_dot(chord, chord)) / (2 * (vec_dot(chord, normal) + slack));
	}
	if (!(ball.radius > CCP_REGION_NOISE) || !ccp_region_holds(region, ball.centre))
		ball.radius = 0;
	return ball;
}

static double gap_to(struct ball ball, vec3 point)
{
	return vec_length(vec_sub(point, ball.centre)) - ball.radius;
}

/* Faces, edges and corners: the last two are the hardest to reach. */
static size_t scatter(struct work *work, size_t each, size_t most_corners)
{
	const struct ccp_region *region = &work->region;
	const size_t corners = 3 * (size_t)region->facets;
	size_t count =
		ccp_region_scatter(region, region->facet, region->facets, false, work->spot, each);
	count +=
		ccp_region_scatter(region, region->facet, region->facets, true, work->spot + count, each);
	for (size_t i = 0; i < corners; i += corners / most_corners + 1) {
		work->spot[count] =
			(struct ccp_spot){region->facet[i / 3].corner[i % 3], &region->facet[i / 3]};
		count += !ccp_region_buries(region, work->spot[count]);
	}
	return count;
}

static void prepare(struct work *work)
{
	const struct ccp_region *region = &work->region;
	size_t spots =
		ccp_region_scatter(region, region->facet, region->facets, false, work->spot, CANDIDATES);
	for (size_t i = 0; i < spots; i++) {
		const struct ball ball = inscribe(region, work->spot[i], i % 2 ? SLACK : 0);
		if (ball.radius == 0)
			continue;
		work->candidate[work->candidates++] = ball;
		work->target[work->targets++] = ball.centre; /* so that no void is left inside */
	}
	spots = scatter(work, TARGETS, TARGETS);
	for (size_t i = 0; i < spots; i++)
		work->target[work->targets++] = work->spot[i].point;
}

static bool covers(struct ball ball, vec3 point, double error)
{
	const vec3 offset = vec_sub(point, ball.centre);
	return vec_dot(offset, offset) <= (ball.radius + error) * (ball.radius + error);
}

/* Gains only fall, so a candidate is counted again only while it seems the best. */
static size_t best_candidate(struct work *work, size_t open, double error)
{
	size_t best = 0, most = 0;
	for (size_t c = 0; c < work->candidates; c++) {
		if (work->gain[c] <= most)
			continue;
		size_t gain = 0;
		for (size_t i = 0; i < open; i++)
			gain += covers(work->candidate[c], work->open[i], error);
		work->gain[c] = gain;
		best = gain > most ? c : best;
		most = gain > most ? gain : most;
	}
	return best;
}

/* False if `most` are too few. A target that no candidate reaches is left for `top_up`. */
static bool cover(struct work *work, double error, size_t most)
{
	size_t open = work->targets;
	for (size_t i = 0; i < open; i++)
		work->open[i] = work->target[i];
	for (size_t c = 0; c < work->candidates; c++)
		work->gain[c] = open;
	for (work->count = 0; open > 0 && work->count < most;) {
		const size_t best = best_candidate(work, open, error);
		if (work->gain[best] == 0)
			return true;
		work->chosen[work->count++] = work->candidate[best];
		size_t kept = 0;
		for (size_t i = 0; i < open; i++)
			if (!covers(work->candidate[best], work->open[i], error))
				work->open[kept++] = work->open[i];
		open = kept;
	}
	return open == 0;
}

/* Stops early once it reaches the limit. */
static double widest_gap(struct ball ball, const vec3 *point, size_t count, double limit)
{
	double widest = 0;
	for (size_t i = 0; i < count && widest < limit; i++)
		widest = real_max(widest, gap_to(ball, point[i]));
	return widest;
}

/* A round of Lloyd's method: each sphere gives way to the candidate that best serves the targets
 * nearest to it. */
static void even_out(struct work *work)
{
	for (size_t i = 0; i < work->targets; i++) {
		double least = INFINITY;
		for (size_t b = 0; b < work->count; b++) {
			const double gap = gap_to(work->chosen[b], work->target[i]);
			work->owner[i] = gap < least ? b : work->owner[i];
			least = real_min(gap, least);
		}
	}
	for (size_t b = 0; b < work->count; b++) {
		size_t own = 0;
		for (size_t i = 0; i < work->targets; i++)
			if (work->owner[i] == b)
				work->open[own++] = work->target[i];
		double least = widest_gap(work->chosen[b], work->open, own, INFINITY);
		for (size_t c = 0; c < work->candidates; c++) {
			const double gap = widest_gap(work->candidate[c], work->open, own, least);
			work->chosen[b] = gap < least ? work->candidate[c] : work->chosen[b];
			least = real_min(gap, least);
		}
	}
}

/* Spheres that run out would leave one end bare, so this seeks the least error that they can meet.
 */
static void cover_evenly(struct work *work, double error, size_t most)
{
	double low = real_max(error, 1e-4), high = 1;
	if (cover(work, low, most))
		return;
	while (high > 1.05 * low) {
		const double middle = sqrt(low * high);
		*(cover(work, middle, most) ? &high : &low) = middle;
	}
	cover(work, high, most);
	for (int round = 0; round < EVENING_ROUNDS; round++)
		even_out(work);
}

/* The largest sphere that is within `goal` of the spot, or else the nearest. */
static struct ball approach(const struct work *work, struct ccp_spot spot, double goal)
{
	enum { HALVINGS = 12 };
	struct ball best = work->candidate[0];
	vec3 aside = vec_sub(ccp_facet_middle(spot.facet), spot.point);
	for (size_t i = 1; i < work->candidates + HALVINGS; i++) {
		struct ball ball;
		if (i < work->candidates) {
			ball = work->candidate[i];
		} else {
			ball = inscribe(&work->region,
			                (struct ccp_spot){vec_add(spot.point, aside), spot.facet}, 0);
			aside = vec_scale(aside, 0.5);
		}
		const double lead =
			real_max(gap_to(best, spot.point), goal) - real_max(gap_to(ball, spot.point), goal);
		if (ball.radius > 0 && (lead > 0 || (lead == 0 && ball.radius > best.radius)))
			best = ball;
	}
	return best;
}

/* Sets the error that is left. False if memory runs out. */
static bool top_up(struct work *work, double error, size_t most, double *left)
{
	const size_t spots = scatter(work, CHECKS, CORNERS);
	for (size_t i = 0; i < spots; i++)
		work->gap[i] = INFINITY;
	for (size_t counted = 0; spots > 0;) {
		size_t worst = 0;
		for (size_t i = 0; i < spots; i++) {
			for (size_t b = counted; b < work->count; b++)
				work->gap[i] = real_min(work->gap[i], gap_to(work->chosen[b], work->spot[i].point));
			worst = work->gap[i] > work->gap[worst] ? i : worst;
		}
		counted = work->count;
		*left = real_max(work->gap[worst], 0);
		if (*left <= error || work->count >= most)
			break;
		const struct ball ball =
			approach(work, work->spot[worst], real_max(0.7 * error, 0.5 * *left));
		if (gap_to(ball, work->spot[worst].point) >= *left - CCP_REGION_NOISE)
			break;
		if (!ccp_reserve(&work->chosen, &work->room, work->count + 1, sizeof ball))
			return false;
		work->chosen[work->count++] = ball;
	}
	return true;
}

static bool pad(struct ccp_padding *padding, struct work *work, double error, size_t most,
                struct ccp_error *err)
{
	prepare(work);
	if (work->candidates == 0)
		return CCP_FAIL(err, "the mesh is too thin to hold a sphere");
	if (!ccp_reserve(&work->chosen, &work->room, CANDIDATES, sizeof *work->chosen))
		return CCP_FAIL_MEMORY(err);
	/* With a margin for the surface between the targets. */
	cover_evenly(work, 0.9 * error, most);
	if (!top_up(work, error, most, &padding->error))
		return CCP_FAIL_MEMORY(err);
	padding->centre = ccp_alloc(work->count, sizeof *padding->centre);
	padding->radius = ccp_alloc(work->count, sizeof *padding->radius);
	if (!padding->centre || !padding->radius)
		return CCP_FAIL_MEMORY(err);
	const struct ccp_region *region = &work->region;
	for (size_t b = 0; b < work->count; b++) {
		padding->centre[b] =
			vec_add_scaled(region->centre, work->chosen[b].centre, region->diagonal);
		padding->radius[b] = work->chosen[b].radius * region->diagonal;
	}
	padding->count = work->count;
	return true;
}

bool ccp_mesh_pad(struct ccp_padding *padding, const struct ccp_mesh *mesh, double error,
                  size_t most, struct ccp_error *err)
{
	struct work *work = calloc(1, sizeof *work);
	if (!work)
		return CCP_FAIL_MEMORY(err);
	const bool done =
		ccp_region_make(&work->region, mesh, err) && pad(padding, work, error, most, err);
	ccp_region_free(&work->region);
	free(work->chosen);
	free(work);
	return done;
}
