/* A frame that can be stepped, from a file of bodies and no scene. */
#pragma once

#include "formats/body_reader.h"
#include "frame/frame.h"

struct ccp_import_config {
	double density, friction;
	double radius, time_step; /* 0 if not given */
	bool walls, periodic;
};

/* Of the table that the reader holds, whose rows it uses up. `frame` starts from zeros, and is to
 * be freed even on failure. */
bool ccp_import_frame(struct ccp_frame *frame, struct ccp_body_reader *reader,
                      const struct ccp_import_config *config, struct ccp_error *err);
