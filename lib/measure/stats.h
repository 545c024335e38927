/* A frame in a few numbers. man/ccp-stats.1.md defines them. */
#pragma once

#include "frame/flow.h"
#include "frame/wall_loads.h"
#include "measure/bins.h"

/* What has come in by inlets, or left by outlets. */
struct ccp_traffic {
	int64_t count;
	double mass;
	struct ccp_passed edited; /* when the frame was last edited; zeros if that was at time 0 */
};

/* What the inquiry does not need stays 0. */
struct ccp_stats {
	int64_t step;
	double time;
	int64_t bodies, contacts, active_contacts;
	double kinetic_energy, potential_energy, rms_speed;
	double mean_overlap, max_overlap;
	double max_joint_error[CCP_COORDINATES];
	struct ccp_outcome outcome;
	int64_t converged;

	double mass, weight;
	vec3 momentum, angular_momentum, centre;

	vec3 wall_force;
	struct ccp_wrench *wall_loads;

	struct ccp_traffic in, out;
	int64_t waiting;
	double mean_residence, residence_deviation;

	struct ccp_zone region;
	double region_volume;
	int64_t region_bodies;
	struct ccp_bulk bulk;
};

/* Free `stats` in any case. */
bool ccp_stats_measure(struct ccp_frame *frame, const struct ccp_inquiry *inquiry,
                       struct ccp_stats *stats, struct ccp_error *err);
void ccp_stats_free(struct ccp_stats *stats);

/* The sum over the walls of one name, about the position of the one that was made first. */
struct ccp_wrench ccp_load_on(const struct ccp_frame *frame, const struct ccp_stats *stats,
                              const char *name);

/* The sum over the inlets or the outlets of one name, or over all if that is NULL. */
struct ccp_traffic ccp_traffic_through(const struct ccp_frame *frame, enum ccp_table_id table,
                                       const char *name);
