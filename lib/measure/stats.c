#include "measure/stats.h"

#include "frame/ids.h"
#include "physics/inertia.h"
#include "physics/joint.h"

/* Twice the energy of turning, over the mass. */
static double spin_square(const struct ccp_view *v, size_t i)
{
	const struct inertia inertia = body_inertia(v, i);
	const vec3 own = quat_rotate(quat_inverse(inertia.axes), v->bodies.spin[i]);
	return vec_dot(inertia.moments, vec_of(own.x * own.x, own.y * own.y, own.z * own.z));
}

static void measure_bodies(const struct ccp_view *v, struct ccp_stats *stats)
{
	const struct ccp_bodies *bodies = &v->bodies;
	double squared_speeds = 0;
	for (size_t i = 0; i < bodies->count; i++) {
		const double centre = vec_dot(bodies->velocity[i], bodies->velocity[i]);
		squared_speeds += centre;
		stats->kinetic_energy += bodies->mass[i] * (centre + spin_square(v, i)) / 2;
		stats->potential_energy -= bodies->mass[i] * vec_dot(v->world.gravity, bodies->position[i]);
	}
	stats->bodies = (int64_t)bodies->count;
	stats->rms_speed = bodies->count ? sqrt(squared_speeds / (double)bodies->count) : 0;
}

/* A wall, or a body that has left the frame, is never the smaller of a pair. */
static double radius_at(const struct ccp_bodies *bodies, uint32_t row)
{
	return row < bodies->count ? bodies->radius[row] : HUGE_VAL;
}

static void measure_contacts(const struct ccp_contacts *contacts, const struct ccp_pair *pairs,
                             const struct ccp_bodies *bodies, struct ccp_stats *stats)
{
	size_t overlapping = 0;
	double sum = 0;
	for (size_t c = 0; c < contacts->count; c++) {
		const double radius =
			real_min(radius_at(bodies, pairs[c].a), radius_at(bodies, pairs[c].b));
		const double overlap = -contacts->gap[c] / radius;
		stats->active_contacts += !vec_is_zero(contacts->impulse[c]);
		if (overlap > 0) {
			overlapping++;
			sum += overlap;
			stats->max_overlap = real_max(stats->max_overlap, overlap);
		}
	}
	stats->contacts = (int64_t)contacts->count;
	stats->mean_overlap = overlapping ? sum / (double)overlapping : 0;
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

bool ccp_stats_measure(struct ccp_frame *frame, struct ccp_stats *stats, struct ccp_error *err)
{
	const struct ccp_pair *pairs = ccp_contact_rows(frame, err);
	if (!pairs)
		return false;
	const struct ccp_view v = ccp_view_of(frame);
	/* Before the first solve, nothing has fallen short. */
	*stats = (struct ccp_stats){.outcome.converged = true};
	ccp_outcome_of(frame, &stats->outcome);
	measure_bodies(&v, stats);
	measure_joints(&v, stats);
	measure_contacts(&v.contacts, pairs, &v.bodies, stats);
	const vec3 *imported = ccp_get(frame, CCP_PROBLEM_IMPULSE);
	for (size_t c = 0, count = ccp_imported_contacts(frame); c < count; c++) {
		stats->contacts++;
		stats->active_contacts += !vec_is_zero(imported[c]);
	}
	return true;
}
