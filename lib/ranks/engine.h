/* A run across ranks, as ccp_drive wants it. */
#pragma once

#include "ranks/ranks.h"
#include "step/drive.h"

/* Start from zeros, and set the first five members. */
struct ccp_ranks_run {
	struct ccp_comm comm;
	struct ccp_stepper stepper;
	const char *scene;                 /* in place of an input; may be NULL */
	const char *encoding;              /* of the scene; may be NULL */
	const struct ccp_command *command; /* whose operands are the scene's overrides */

	struct ccp_ranks *ranks;
	uint64_t scene_hash;
	bool adopted;
	struct ccp_traffic stepping; /* without that of files */
};

/* Chooses the threads, opens the device, drives, and prints --timing. The error is the comm's. */
bool ccp_ranks_drive(struct ccp_ranks_run *run, const struct ccp_schedule *schedule,
                     struct ccp_io *io);
