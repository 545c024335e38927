/* From samples to pixels: sun and shadow, sky and its occlusion, and layers that show through. */
#pragma once

#include "render/image.h"
#include "render/raster.h"

/* A pixel is the mean of this many samples each way. */
enum { CCP_SAMPLES = 2 };

struct ccp_scenery {
	struct ccp_layer solids, walls, ghosts;
	struct ccp_camera camera;
	struct ccp_item stage; /* shadows fall from what is in it */
	double grain;
};

/* False if memory runs out. */
bool ccp_shade(const struct ccp_scenery *scenery, const struct ccp_image *image);
