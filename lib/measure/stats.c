#include "measure/stats.h"

#include "frame/ids.h"
#include "physics/sphere.h"

static void measure_bodies(const struct ccp_bodies *bodies, vec3 gravity, struct ccp_stats *stats)
{
	double squared_speeds = 0;
	for (size_t i = 0; i < bodies->count; i++) {
		const double centre = vec_dot(bodies->velocity[i], bodies->velocity[i]);
		const vec3 rim = vec_scale(bodies->spin[i], bodies->radius[i]);
		squared_speeds += centre;
		stats->kinetic_energy +=
			bodies->mass[i] * (centre + SPHERE_INERTIA * vec_dot(rim, rim)) / 2;
		stats->potential_energy -= bodies->mass[i] * vec_dot(gravity, bodies->position[i]);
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

bool ccp_stats_measure(struct ccp_frame *frame, struct ccp_stats *stats, struct ccp_error *err)
{
	const struct ccp_pair *pairs = ccp_contact_rows(frame, err);
	if (!pairs)
		return false;
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	const struct ccp_contacts contacts = ccp_contacts_of(frame);
	/* Before the first solve, nothing has fallen short. */
	*stats = (struct ccp_stats){.outcome.converged = true};
	ccp_outcome_of(frame, &stats->outcome);
	measure_bodies(&bodies, ccp_world_of(frame).gravity, stats);
	measure_contacts(&contacts, pairs, &bodies, stats);
	return true;
}
