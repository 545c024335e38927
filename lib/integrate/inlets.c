#include "integrate/inlets.h"

#include "frame/splice.h"
#include "physics/volume.h"
#include "space/sizes.h"
#include "space/vacancy.h"

#include <stdlib.h>
#include <string.h>

enum stream { SIZES, RETURNS, PLACES };

struct newcomer {
	vec3 position;
	double radius, mass;
};

struct newcomers {
	struct newcomer *at;
	size_t count, capacity;
};

struct inlet {
	struct ccp_frame *frame;
	struct ccp_inlets all;
	size_t row;
};

static uint64_t stream_of(const struct ccp_frame *frame, size_t inlet, enum stream stream)
{
	const int64_t *seed = ccp_get(frame, CCP_WORLD_SEED);
	return ccp_mix(ccp_mix(~(uint64_t)*seed) + 3 * inlet + stream);
}

static struct ccp_vacancy vacancy_of(const struct inlet *in, enum stream stream, double widest)
{
	return (struct ccp_vacancy){
		ccp_view_of(in->frame), in->all.region[in->row], widest,
		.random = {stream_of(in->frame, in->row, stream) + (uint64_t)in->frame->step}};
}

/* Shares step by the golden ratio, so any run of bodies follows the distribution closely. A body
 * that finds no room keeps its size, or small ones would be favoured. */
static struct newcomer next_of(const struct ccp_frame *frame, const struct ccp_inlets *all,
                               size_t k)
{
	const uint64_t bits = stream_of(frame, k, SIZES) + (uint64_t)all->made[k] * 0x9e3779b97f4a7c15U;
	const double radius = ccp_size_at(all->bin + all->sizes[k].first, all->sizes[k].count,
	                                  (double)(bits >> 11) * 0x1p-53);
	const double *density = ccp_get(frame, CCP_MATERIAL_DENSITY);
	const struct ccp_shapes shapes = {.radius = ccp_get(frame, CCP_SHAPE_RADIUS),
	                                  .volume = ccp_get(frame, CCP_SHAPE_VOLUME)};
	const double volume = volume_at_size(&shapes, all->shape_row[k], radius);
	return (struct newcomer){.radius = radius,
	                         .mass = all->body_mass[k] > 0 ? all->body_mass[k]
	                                                       : density[all->material[k]] * volume};
}

/* How many more are due, were they all of that mass. */
static double bodies_due(const struct ccp_frame *frame, const struct ccp_inlets *all, size_t k,
                         double mass)
{
	const double rounding = 1e-6;
	const struct ccp_feed *feed = &all->feed[k];
	const double open = real_min(frame->time, feed->until) - feed->from;
	const bool by_mass = feed->mass_rate > 0;
	const double count = by_mass ? feed->most : real_min(feed->most, feed->rate * open + rounding);
	const double whole = real_min(feed->most_mass, by_mass ? feed->mass_rate * open : CCP_NEVER);
	return real_clamp(real_min(floor(count) - (double)all->made[k],
	                           ceil((whole - all->made_mass[k]) / mass - rounding)),
	                  0, 0x1p60);
}

int64_t ccp_inlet_bodies_due(const struct ccp_frame *frame, const struct ccp_inlets *all, size_t k)
{
	return all->sizes[k].count > 0 ? (int64_t)bodies_due(frame, all, k, next_of(frame, all, k).mass)
	                               : 0;
}

bool ccp_inlet_is_due(const struct ccp_frame *frame, const struct ccp_inlets *all, size_t k)
{
	return !ccp_time_has_come(frame, all->feed[k].until + ccp_world_of(frame).time_step) &&
	       ccp_inlet_bodies_due(frame, all, k) > 0;
}

bool ccp_any_inlet_is_due(const struct ccp_frame *frame)
{
	const struct ccp_inlets all = ccp_inlets_of(frame);
	for (size_t k = 0; k < all.count; k++)
		if (ccp_inlet_is_due(frame, &all, k))
			return true;
	return false;
}

static void admit(const struct inlet *in, const struct ccp_bodies *bodies, size_t row,
                  vec3 position)
{
	bodies->position[row] = bodies->entry_position[row] = position;
	bodies->entry_time[row] = in->frame->time;
	bodies->velocity[row] = in->all.velocity[in->row];
	bodies->spin[row] = in->all.spin[in->row];
	in->all.entered[in->row]++;
	in->all.entered_mass[in->row] += bodies->mass[row];
}

/* The nearest point of a zone, kept clear of its round sides by more than rounding. */
static vec3 nearest_within(const struct ccp_zone *zone, vec3 point)
{
	const double clear = 1e-6 * (zone->outer_radius - zone->inner_radius);
	const double distance = zone->outer_radius > 0 ? zone_distance_from_axis(zone, point) : 0;
	if (distance > 0) {
		const double wanted =
			real_clamp(distance, zone->inner_radius + clear, zone->outer_radius - clear);
		const vec3 out = vec_sub(point, zone_centre(zone));
		point = vec_add_scaled(point, vec_of(out.x, out.y, 0), wanted / distance - 1);
	} else if (zone->inner_radius > 0) {
		point.x += zone->inner_radius + clear;
	}
	return vec_min(vec_max(point, zone->low), zone->high);
}

/* It stops in the outlet, as on a conveyor that is backed up, and is found there again. */
static void hold(const struct inlet *in, const struct ccp_view *v, struct ccp_leaver *leaver)
{
	const struct ccp_zone *outlet = &ccp_outlets_of(in->frame).region[leaver->outlet];
	const vec3 end = v->bodies.position[leaver->row];
	const vec3 travel = vec_scale(v->bodies.velocity[leaver->row], v->world.time_step);
	const vec3 start = period_wrap(&v->world.period, vec_sub(end, travel));
	const bool beyond_a_side = v->world.period.any && !zone_is_crossed(outlet, start, travel);
	v->bodies.position[leaver->row] = nearest_within(outlet, beyond_a_side ? end : start);
	v->bodies.velocity[leaver->row] = v->bodies.spin[leaver->row] = vec_of(0, 0, 0);
	leaver->held = true;
	in->all.waiting[in->row]++;
}

static bool take_back(const struct inlet *in, struct ccp_leavers *leavers)
{
	const int32_t *inlet_of = ccp_outlets_of(in->frame).inlet;
	const double *radius = ccp_get(in->frame, CCP_BODY_RADIUS);
	const struct ccp_leaver *end = leavers->at + leavers->count;
	double widest = 0;
	for (const struct ccp_leaver *l = leavers->at; l < end; l++)
		if ((size_t)inlet_of[l->outlet] == in->row)
			widest = real_max(widest, radius[l->row]);
	if (widest == 0)
		return true;
	struct ccp_vacancy vacancy = vacancy_of(in, RETURNS, widest);
	ccp_vacancy_open(&vacancy, leavers->count);
	double too_large = HUGE_VAL;
	for (struct ccp_leaver *l = leavers->at; l < end; l++) {
		vec3 place;
		if ((size_t)inlet_of[l->outlet] != in->row)
			continue;
		if (radius[l->row] < too_large && ccp_vacancy_take(&vacancy, radius[l->row], &place)) {
			admit(in, &vacancy.v.bodies, l->row, place);
		} else {
			too_large = real_min(too_large, radius[l->row] / 2);
			hold(in, &vacancy.v, l);
		}
	}
	return ccp_vacancy_close(&vacancy);
}

bool ccp_inlets_take_back(struct ccp_frame *frame, struct ccp_leavers *leavers,
                          struct ccp_error *err)
{
	struct inlet in = {frame, ccp_inlets_of(frame)};
	for (; leavers->count && in.row < in.all.count; in.row++)
		if (!take_back(&in, leavers))
			return CCP_FAIL_MEMORY(err);
	return true;
}

static bool find_places(const struct inlet *in, struct newcomers *list)
{
	const struct ccp_inlets *all = &in->all;
	const size_t k = in->row;
	const double widest = ccp_largest_size(all->bin + all->sizes[k].first, all->sizes[k].count);
	struct ccp_vacancy vacancy = vacancy_of(in, PLACES, widest);
	struct newcomer next = next_of(in->frame, all, k);
	ccp_vacancy_open(&vacancy, (size_t)bodies_due(in->frame, all, k, next.mass));
	while (bodies_due(in->frame, all, k, next.mass) > 0 &&
	       ccp_vacancy_take(&vacancy, next.radius, &next.position)) {
		vacancy.out_of_memory |=
			!ccp_reserve(&list->at, &list->capacity, list->count + 1, sizeof next);
		if (vacancy.out_of_memory)
			break;
		list->at[list->count++] = next;
		all->made[k]++;
		all->made_mass[k] += next.mass;
		next = next_of(in->frame, all, k);
	}
	all->waiting[k] += (int64_t)bodies_due(in->frame, all, k, next.mass);
	return ccp_vacancy_close(&vacancy);
}

static bool make_bodies(const struct inlet *in, const struct newcomers *list, struct ccp_error *err)
{
	const size_t k = in->row;
	const size_t first = ccp_rows(in->frame, CCP_BODIES);
	const int64_t id = ccp_next_id(in->frame);
	const int32_t shape = in->all.shape_row[k];
	if (id < 0 || id > INT64_MAX - (int64_t)list->count)
		return CCP_FAIL(err, "there are no ids left for new bodies");
	if ((shape >= 0 && !ccp_allow_shapes(in->frame, err)) ||
	    !ccp_add_bodies(in->frame, list->count, err))
		return false;
	const struct ccp_bodies bodies = ccp_bodies_of(in->frame);
	const bool at_random = quat_norm_squared(in->all.orientation[k]) == 0;
	for (size_t n = 0, row = first; n < list->count; n++, row++) {
		bodies.id[row] = id + (int64_t)n;
		struct ccp_random random = {stream_of(in->frame, k, SIZES) + (uint64_t)bodies.id[row]};
		bodies.name[row] = in->all.name[k];
		bodies.material[row] = in->all.material[k];
		bodies.radius[row] = list->at[n].radius;
		bodies.mass[row] = list->at[n].mass;
		bodies.orientation[row] = at_random ? ccp_random_turn(&random) : in->all.orientation[k];
		if (shape >= 0)
			bodies.shape_row[row] = shape;
		admit(in, &bodies, row, list->at[n].position);
	}
	return true;
}

bool ccp_inlets_feed(struct ccp_frame *frame, struct ccp_error *err)
{
	struct inlet in = {frame, ccp_inlets_of(frame)};
	struct newcomers list = {0};
	for (; in.row < in.all.count && err->status == CCP_OK; in.row++, list.count = 0) {
		if (!ccp_inlet_is_due(frame, &in.all, in.row))
			continue;
		if (!isnormal(next_of(frame, &in.all, in.row).mass))
			ccp_error_set(err, CCP_FAILED, "the bodies of inlet '%.80s' would have no mass",
			              ccp_name(frame, in.all.name[in.row]));
		else if (!find_places(&in, &list))
			ccp_error_set(err, CCP_FAILED, "out of memory");
		else if (list.count)
			make_bodies(&in, &list, err);
	}
	free(list.at);
	return err->status == CCP_OK;
}
