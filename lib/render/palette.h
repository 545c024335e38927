/* An image in a few colours. */
#pragma once

#include "render/image.h"

struct ccp_palette {
	int count;
	uint8_t colour[256][3];
};

/* Chooses up to `most` colours, and returns each pixel's, for free(). NULL if memory runs out. */
uint8_t *ccp_palette_fit(struct ccp_palette *palette, const struct ccp_image *image, int most);
