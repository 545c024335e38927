#pragma once

#include "render/item.h"

#include <stddef.h>

struct ccp_image {
	int width, height;
	uint8_t (*pixel)[3]; /* red, green and blue, row by row from the top; use free() */
};

static inline size_t ccp_image_pixels(const struct ccp_image *image)
{
	return (size_t)image->width * (size_t)image->height;
}

/* Lays `share` of the colour over a pixel, if that is in the image. */
static inline void ccp_image_blend(const struct ccp_image *image, int x, int y,
                                   struct ccp_colour colour, double share)
{
	if (x < 0 || y < 0 || x >= image->width || y >= image->height)
		return;
	uint8_t *pixel = image->pixel[(size_t)y * (size_t)image->width + (size_t)x];
	const float channels[3] = {colour.red, colour.green, colour.blue};
	for (int k = 0; k < 3; k++)
		pixel[k] =
			(uint8_t)real_clamp(pixel[k] * (1 - share) + 255 * share * channels[k] + 0.5, 0, 255);
}
