#include "measure/stats.h"

#include "frame/flow.h"
#include "frame/ids.h"
#include "physics/inertia.h"
#include "physics/joint.h"

#include <stdlib.h>
#include <string.h>

/* Twice the energy of turning, over the mass. */
static double spin_square(const struct ccp_view *v, size_t i)
{
	const struct inertia inertia = body_inertia(v, i);
	const vec3 own = quat_rotate(quat_inverse(inertia.axes), v->bodies.spin[i]);
	return vec_dot(inertia.moments, vec_of(own.x * own.x, own.y * own.y, own.z * own.z));
}

static void measure_bodies(const struct ccp_view *v, const uint8_t *chosen, struct ccp_stats *stats)
{
	const struct ccp_bodies *bodies = &v->bodies;
	double squared_speeds = 0;
	for (size_t i = 0; i < bodies->count; i++) {
		if (!ccp_is_chosen(v, chosen, i))
			continue;
		stats->bodies++;
		stats->mass += bodies->mass[i];
		const double centre = vec_dot(bodies->velocity[i], bodies->velocity[i]);
		squared_speeds += centre;
		stats->kinetic_energy += bodies->mass[i] * (centre + spin_square(v, i)) / 2;
		stats->potential_energy -= bodies->mass[i] * vec_dot(v->world.gravity, bodies->position[i]);
	}
	stats->weight = stats->mass * vec_length(v->world.gravity);
	stats->rms_speed = sqrt(ccp_mean(squared_speeds, (double)stats->bodies));
}

static void measure_momentum(const struct ccp_view *v, const uint8_t *chosen,
                             struct ccp_stats *stats)
{
	const struct ccp_bodies *bodies = &v->bodies;
	double total = 0;
	for (size_t i = 0; i < bodies->count; i++) {
		if (!ccp_is_chosen(v, chosen, i))
			continue;
		const double mass = bodies->mass[i];
		const struct inertia inertia = body_inertia(v, i);
		const vec3 own = quat_rotate(quat_inverse(inertia.axes), bodies->spin[i]);
		const vec3 turning = vec_add(vec_cross(bodies->position[i], bodies->velocity[i]),
		                             quat_rotate(inertia.axes, vec_times(inertia.moments, own)));
		total += mass;
		stats->momentum = vec_add_scaled(stats->momentum, bodies->velocity[i], mass);
		stats->angular_momentum = vec_add_scaled(stats->angular_momentum, turning, mass);
		stats->centre = vec_add_scaled(stats->centre, bodies->position[i], mass);
	}
	stats->centre = vec_scale(stats->centre, ccp_mean(1, total));
}

/* A wall, or a body that has left the frame, is never the smaller of a pair. */
static double radius_at(const struct ccp_bodies *bodies, uint32_t row)
{
	return row < bodies->count ? bodies->radius[row] : HUGE_VAL;
}

static void measure_contacts(const struct ccp_view *v, const uint8_t *chosen,
                             struct ccp_stats *stats)
{
	const struct ccp_contacts *contacts = &v->contacts;
	size_t overlapping = 0;
	double sum = 0;
	for (size_t c = 0; c < contacts->count; c++) {
		const struct ccp_pair pair = contacts->rows[c];
		if (!ccp_is_chosen(v, chosen, pair.a) && !ccp_is_chosen(v, chosen, pair.b))
			continue;
		const double radius =
			real_min(radius_at(&v->bodies, pair.a), radius_at(&v->bodies, pair.b));
		const double overlap = -contacts->gap[c] / radius;
		stats->contacts++;
		stats->active_contacts += !vec_is_zero(contacts->impulse[c]);
		if (overlap > 0) {
			overlapping++;
			sum += overlap;
			stats->max_overlap = real_max(stats->max_overlap, overlap);
		}
	}
	stats->mean_overlap = ccp_mean(sum, (double)overlapping);
}

static void count_imported(const struct ccp_frame *frame, struct ccp_stats *stats)
{
	const vec3 *imported = ccp_get(frame, CCP_PROBLEM_IMPULSE);
	for (size_t c = 0, count = ccp_imported_contacts(frame); c < count; c++) {
		stats->contacts++;
		stats->active_contacts += !vec_is_zero(imported[c]);
	}
}

static void measure_joints(const struct ccp_view *v, struct ccp_stats *stats)
{
	for (size_t j = 0; j < v->joints.count; j++) {
		const struct joint_pose pose = joint_pose_at(v, j);
		for (int k = 0; k < CCP_COORDINATES; k++)
			stats->max_joint_error[k] =
				real_max(stats->max_joint_error[k], joint_error(&v->joints, j, &pose, k));
	}
}

/* Counts stick at the largest that there is. */
static int64_t plus(int64_t sum, int64_t count)
{
	return count > INT64_MAX - sum ? INT64_MAX : sum + count;
}

struct ccp_traffic ccp_traffic_through(const struct ccp_frame *frame, enum ccp_table_id table,
                                       const char *name)
{
	const bool in = table == CCP_INLETS;
	const int32_t *names = ccp_get(frame, in ? CCP_INLET_NAME : CCP_OUTLET_NAME);
	const int64_t *count = ccp_get(frame, in ? CCP_INLET_COUNT : CCP_OUTLET_COUNT);
	const double *mass = ccp_get(frame, in ? CCP_INLET_MASS : CCP_OUTLET_MASS);
	const struct ccp_passed *edited = ccp_get(frame, in ? CCP_INLET_EDITED : CCP_OUTLET_EDITED);
	struct ccp_traffic sum = {0};
	for (size_t k = 0; names && k < ccp_rows(frame, table); k++) {
		if (name && strcmp(ccp_name(frame, names[k]), name) != 0)
			continue;
		sum.count = plus(sum.count, count[k]);
		sum.mass += mass[k];
		if (edited)
			sum.edited = (struct ccp_passed){edited[k].time, sum.edited.mass + edited[k].mass};
	}
	return sum;
}

static void measure_flow(const struct ccp_frame *frame, struct ccp_stats *stats)
{
	const struct ccp_inlets inlets = ccp_inlets_of(frame);
	const struct ccp_outlets outlets = ccp_outlets_of(frame);
	stats->in = ccp_traffic_through(frame, CCP_INLETS, NULL);
	stats->out = ccp_traffic_through(frame, CCP_OUTLETS, NULL);
	for (size_t k = 0; k < inlets.count; k++)
		stats->waiting = plus(stats->waiting, inlets.waiting[k]);
	struct ccp_residence all = {0};
	for (size_t k = 0; k < outlets.count; k++) {
		all.sum += outlets.residence[k].sum;
		all.square_sum += outlets.residence[k].square_sum;
	}
	const double mean = ccp_mean(all.sum, (double)stats->out.count);
	const double variance = ccp_mean(all.square_sum, (double)stats->out.count) - mean * mean;
	stats->mean_residence = mean;
	stats->residence_deviation = sqrt(real_max(variance, 0));
}

static bool measure_walls(struct ccp_frame *frame, const uint8_t *chosen, struct ccp_stats *stats,
                          struct ccp_error *err)
{
	stats->wall_loads = ccp_wall_loads(frame, chosen, err);
	for (size_t w = 0; stats->wall_loads && w < ccp_walls_of(frame).count; w++)
		stats->wall_force = vec_add(stats->wall_force, stats->wall_loads[w].force);
	return stats->wall_loads != NULL;
}

struct ccp_wrench ccp_load_on(const struct ccp_frame *frame, const struct ccp_stats *stats,
                              const char *name)
{
	const struct ccp_walls walls = ccp_walls_of(frame);
	size_t first = walls.count;
	for (size_t w = 0; w < walls.count; w++)
		if (strcmp(ccp_name(frame, walls.name[w]), name) == 0 &&
		    (first == walls.count || walls.id[w] > walls.id[first]))
			first = w;
	struct ccp_wrench sum = {0};
	for (size_t w = 0; w < walls.count; w++) {
		if (strcmp(ccp_name(frame, walls.name[w]), name) != 0)
			continue;
		const struct ccp_wrench load = stats->wall_loads[w];
		const vec3 arm = vec_sub(walls.position[w], walls.position[first]);
		sum.force = vec_add(sum.force, load.force);
		sum.torque = vec_add(sum.torque, vec_add(load.torque, vec_cross(arm, load.force)));
	}
	return sum;
}

static bool measure_region(struct ccp_frame *frame, const struct ccp_inquiry *inquiry,
                           const uint8_t *chosen, struct ccp_stats *stats, struct ccp_error *err)
{
	const struct ccp_view v = ccp_view_of(frame);
	struct ccp_bin bin = {0};
	struct ccp_coverage coverage = {0};
	if (!ccp_coverage_add(&coverage, &inquiry->region, &v, err))
		return false;
	struct ccp_bins one = {ccp_region_of(&inquiry->region, &coverage, false), .count = 1,
	                       .at = &bin};
	if (!ccp_bins_add(&one, frame, inquiry, chosen, err))
		return false;
	stats->region = one.zone;
	stats->region_volume = bin.volume;
	stats->region_bodies = (int64_t)bin.bodies;
	stats->bulk = ccp_bulk_of(&bin);
	return true;
}

bool ccp_stats_measure(struct ccp_frame *frame, const struct ccp_inquiry *inquiry,
                       struct ccp_stats *stats, struct ccp_error *err)
{
	/* Before the first solve, nothing has fallen short. */
	*stats = (struct ccp_stats){frame->step, frame->time, .outcome.converged = true};
	uint8_t *chosen = NULL;
	if (!ccp_contact_rows(frame, err) || !ccp_inquiry_choose(inquiry, frame, &chosen, err))
		return false;
	const struct ccp_view v = ccp_view_of(frame);
	const unsigned needs = inquiry->needs;
	ccp_outcome_of(frame, &stats->outcome);
	stats->converged = stats->outcome.converged;
	measure_flow(frame, stats);
	if (needs & CCP_NEEDS_BODIES)
		measure_bodies(&v, chosen, stats);
	if (needs & CCP_NEEDS_MOMENTUM)
		measure_momentum(&v, chosen, stats);
	if (needs & CCP_NEEDS_JOINTS)
		measure_joints(&v, stats);
	if (needs & CCP_NEEDS_CONTACTS) {
		measure_contacts(&v, chosen, stats);
		count_imported(frame, stats);
	}
	const bool ok =
		(!(needs & CCP_NEEDS_WALLS) || measure_walls(frame, chosen, stats, err)) &&
		(!(needs & CCP_NEEDS_REGION) || measure_region(frame, inquiry, chosen, stats, err));
	free(chosen);
	return ok;
}

void ccp_stats_free(struct ccp_stats *stats)
{
	free(stats->wall_loads);
	stats->wall_loads = NULL;
}
