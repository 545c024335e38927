#pragma once

#include "backend/device.h"
#include "base/options.h"

enum ccp_broad_phase { CCP_BROAD_PHASE_GRID, CCP_BROAD_PHASE_SAP };

struct ccp_collide_config {
	uint32_t given; /* the options that override the frame's settings */
	int broad_phase;
};

extern const struct ccp_option ccp_collide_options[];

/* Puts the bodies in Morton order, finds the contacts that may act during this step, and carries
 * the last step's impulses over to them. */
bool ccp_collide(struct ccp_frame *frame, struct ccp_device *device,
                 const struct ccp_collide_config *config, struct ccp_error *err);
