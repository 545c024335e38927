#include "measure/region.h"

#include "measure/bulk.h"
#include "measure/extent.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NUMBERS = 6 };

/* How many numbers follow `prefix`, or 0 if the text is anything else. */
static size_t numbers_after(const char *prefix, const char *text, double numbers[MOST_NUMBERS])
{
	if (strncmp(text, prefix, strlen(prefix)) != 0)
		return 0;
	text += strlen(prefix);
	for (size_t k = 0; k < MOST_NUMBERS; k++) {
		char *end = NULL;
		numbers[k] = strtod(text, &end);
		if (end == text || !isfinite(numbers[k]) || (*end && *end != ','))
			return 0;
		if (!*end)
			return k + 1;
		text = end + 1;
	}
	return 0;
}

static struct ccp_zone cylinder_of(vec3 axis, double bottom, double top, double radius)
{
	return (struct ccp_zone){{axis.x - radius, axis.y - radius, bottom},
	                         {axis.x + radius, axis.y + radius, top},
	                         .outer_radius = radius};
}

bool ccp_region_parse(struct ccp_region_choice *choice, const char *text, struct ccp_error *err)
{
	double n[MOST_NUMBERS] = {0};
	struct ccp_zone *zone = &choice->given;
	choice->kind = strcmp(text, "bulk") == 0  ? CCP_REGION_BULK
	               : strcmp(text, "all") == 0 ? CCP_REGION_ALL
	                                          : CCP_REGION_GIVEN;
	if (choice->kind != CCP_REGION_GIVEN)
		return true;
	if (numbers_after("box:", text, n) == MOST_NUMBERS) {
		*zone = (struct ccp_zone){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
	} else if (numbers_after("cylinder:", text, n) >= MOST_NUMBERS - 1) {
		*zone = cylinder_of(vec_of(n[0], n[1], 0), n[2], n[3], n[4]);
		zone->inner_radius = n[5];
		if (n[5] < 0 || n[5] >= n[4])
			return CCP_FAIL_USAGE(err, "--region: '%.200s' needs 0 <= INNER < RADIUS", text);
	} else {
		return CCP_FAIL_USAGE(err,
		                      "--region: '%.200s' is not bulk, all, box:X0,Y0,Z0,X1,Y1,Z1 or "
		                      "cylinder:X,Y,Z0,Z1,RADIUS[,INNER]",
		                      text);
	}
	return (zone->low.x < zone->high.x && zone->low.y < zone->high.y &&
	        zone->low.z < zone->high.z) ||
	       CCP_FAIL_USAGE(
			   err, "--region: '%.200s' is empty: each low end must be below its high end", text);
}

static struct ccp_zone box_of_bodies(const struct ccp_view *v)
{
	const struct ccp_box tight = ccp_box_of_bodies(v);
	struct ccp_zone box = {tight.low, tight.high};
	const struct ccp_period *period = &v->world.period;
	for (unsigned k = 0; k < 3; k++)
		if (vec_at(period->length, k) > 0) {
			box.low = vec_with(box.low, k, vec_at(period->low, k));
			box.high = vec_with(box.high, k, vec_at(vec_add(period->low, period->length), k));
		}
	return box;
}

static bool is_upright_and_round(const struct ccp_walls *walls, size_t w)
{
	const double rounding = 1e-9;
	return (walls->shape[w] == CCP_TUBE || walls->shape[w] == CCP_FUNNEL) &&
	       fabs(quat_rotate(walls->orientation[w], vec_of(0, 0, 1)).z) > 1 - rounding;
}

/* That of the first round wall, or else the box's. */
static vec3 axis_of(const struct ccp_view *v, const struct ccp_zone *box)
{
	for (size_t w = 0; w < v->walls.count; w++)
		if (is_upright_and_round(&v->walls, w))
			return v->walls.position[w];
	return zone_centre(box);
}

static double half_diagonal(const struct ccp_zone *box)
{
	return hypot(box->high.x - box->low.x, box->high.y - box->low.y) / 2;
}

static bool is_periodic_across(const struct ccp_period *period)
{
	return period->length.x > 0 || period->length.y > 0;
}

/* To the least circle around that of the frames before and another. */
static void widen_circle(struct ccp_coverage *coverage, vec3 axis, double radius)
{
	const double apart = hypot(axis.x - coverage->axis.x, axis.y - coverage->axis.y);
	if (!coverage->has_bodies || apart + coverage->radius <= radius) {
		coverage->axis = axis;
		coverage->radius = radius;
	} else if (apart + radius > coverage->radius) {
		const double growth = (apart + radius - coverage->radius) / 2;
		coverage->axis =
			vec_add_scaled(coverage->axis, vec_sub(axis, coverage->axis), growth / apart);
		coverage->radius += growth;
	}
}

bool ccp_coverage_add(struct ccp_coverage *coverage, const struct ccp_region_choice *choice,
                      const struct ccp_view *v, struct ccp_error *err)
{
	coverage->period = v->world.period;
	if (choice->kind == CCP_REGION_GIVEN || v->bodies.count == 0)
		return true;
	const struct ccp_zone all = box_of_bodies(v);
	struct ccp_zone box = all;
	if (choice->kind == CCP_REGION_BULK && !ccp_narrow_to_bulk(v, &box))
		return CCP_FAIL_MEMORY(err);
	const bool is_whole = box.low.x == all.low.x && box.low.y == all.low.y;
	if (is_whole && !is_periodic_across(&coverage->period))
		widen_circle(coverage, axis_of(v, &box), ccp_reach_of_bodies(v, axis_of(v, &box)));
	else
		widen_circle(coverage, zone_centre(&box), half_diagonal(&box));
	coverage->box.low = coverage->has_bodies ? vec_min(coverage->box.low, box.low) : box.low;
	coverage->box.high = coverage->has_bodies ? vec_max(coverage->box.high, box.high) : box.high;
	coverage->is_whole |= is_whole;
	coverage->has_bodies = true;
	return true;
}

/* The corners of a box that is as wide as the bed may be outside its vessel, so a cylinder takes
 * its place if that is tighter. Rings in a periodic cell go on into its corners. */
static struct ccp_zone zone_around(const struct ccp_coverage *coverage, bool round)
{
	struct ccp_zone box = coverage->box;
	if (is_periodic_across(&coverage->period)) {
		box.outer_radius = round ? half_diagonal(&box) : 0;
		return box;
	}
	const vec3 size = vec_sub(box.high, box.low);
	return round || CCP_PI * coverage->radius * coverage->radius < size.x * size.y
	           ? cylinder_of(coverage->axis, box.low.z, box.high.z, coverage->radius)
	           : box;
}

/* More would count bodies twice. */
static void cut_to_one_period(struct ccp_zone *zone, const struct ccp_period *period)
{
	for (unsigned k = 0; k < 3; k++) {
		const double length = vec_at(period->length, k);
		if (length == 0 || vec_at(zone->high, k) - vec_at(zone->low, k) <= length)
			continue;
		const bool keeps_axis = zone->outer_radius > 0 && k < 2;
		const double low =
			keeps_axis ? vec_at(zone_centre(zone), k) - length / 2 : vec_at(period->low, k);
		zone->low = vec_with(zone->low, k, low);
		zone->high = vec_with(zone->high, k, low + length);
	}
}

struct ccp_zone ccp_region_of(const struct ccp_region_choice *choice,
                              const struct ccp_coverage *coverage, bool round)
{
	struct ccp_zone zone = choice->kind == CCP_REGION_GIVEN ? choice->given
	                       : coverage->is_whole             ? zone_around(coverage, round)
	                                                        : coverage->box;
	cut_to_one_period(&zone, &coverage->period);
	const vec3 size = vec_sub(zone.high, zone.low);
	return round && zone.outer_radius == 0 ? cylinder_of(zone_centre(&zone), zone.low.z,
	                                                     zone.high.z, real_min(size.x, size.y) / 2)
	                                       : zone;
}
