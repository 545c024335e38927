/* The strip at the right of a picture: the colour scale, and the time. */
#pragma once

#include "render/image.h"
#include "render/scale.h"

/* In pixels. It depends on no one frame. */
int ccp_legend_width(const struct ccp_scale *scale, const struct ccp_image *image);
void ccp_legend_draw(const struct ccp_scale *scale, double time, const struct ccp_image *image);
