/* A small font of strokes, so that pictures need none from the system. */
#pragma once

#include "render/image.h"

/* `size` is the height of a capital, and `y` the baseline, in pixels. */
void ccp_text_draw(const struct ccp_image *image, double x, double y, double size,
                   const char *text);
double ccp_text_width(double size, const char *text);
