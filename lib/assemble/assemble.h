#pragma once

#include "backend/device.h"
#include "base/options.h"
#include "physics/stabiliser.h"

struct ccp_assemble_config {
	uint32_t given; /* the options that override the frame's settings */
	int stabilisation;
	double push_out;
	double recovery_speed; /* 0: derived from the scene */
	bool explicit_n;
};

extern const struct ccp_option ccp_assemble_options[];

/* Gives each contact its friction and its part of r. */
bool ccp_assemble(struct ccp_frame *frame, struct ccp_device *device,
                  const struct ccp_assemble_config *config, struct ccp_error *err);
