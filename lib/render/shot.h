/* Where to look and how to colour. It is learnt from the frames before any is drawn, so that
 * an animation holds steady. */
#pragma once

#include "render/raster.h"
#include "render/scale.h"

/* Three axes of the stage, of which the last is up, and two of the picture. */
enum { CCP_STAGE_AXES = 3, CCP_RIGHT = 3, CCP_DOWN, CCP_SHOT_AXES };

/* Start from zeros. */
struct ccp_shot {
	uint64_t frames;
	quat upright;
	vec3 axis[CCP_SHOT_AXES];
	struct ccp_interval bodies[CCP_SHOT_AXES]; /* less strays */
	struct ccp_interval walls[CCP_SHOT_AXES];  /* those that should be in the picture */
	double grain;                              /* the median radius */
	struct ccp_scale scale;
};

bool ccp_shot_take(struct ccp_shot *shot, const struct ccp_look *look, struct ccp_frame *frame,
                   struct ccp_error *err);

/* A box around the bodies, with a margin. */
struct ccp_item ccp_shot_stage(const struct ccp_shot *shot);

/* Fits the scene into all but the last `reserved` columns. */
struct ccp_camera ccp_shot_camera(const struct ccp_shot *shot, double zoom, int width, int height,
                                  int reserved);
