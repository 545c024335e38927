/* A frame in a few numbers. man/ccp-stats.1.md defines them. */
#pragma once

#include "frame/views.h"

struct ccp_stats {
	int64_t bodies, contacts, active_contacts;
	double kinetic_energy, potential_energy, rms_speed;
	double mean_overlap, max_overlap;
	double max_joint_error[CCP_COORDINATES];
	struct ccp_outcome outcome;
};

bool ccp_stats_measure(struct ccp_frame *frame, struct ccp_stats *stats, struct ccp_error *err);
