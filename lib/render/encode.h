/* Images as the bytes of PNG and GIF files. Only this needs libpng and giflib. */
#pragma once

#include "base/sink.h"
#include "render/image.h"

/* With `colours` of 0 there is no palette. */
bool ccp_png_write(const struct ccp_image *image, int colours, struct ccp_sink *sink,
                   struct ccp_error *err);

/* Whether that wrote the file: it names ccp-render as its software. */
bool ccp_png_is_ours(const char *path);

/* Set the first three, and start the rest from zeros. */
struct ccp_movie {
	struct ccp_sink *sink;
	double rate;
	uint64_t frames; /* in all; only a PNG must know */
	uint64_t written;
	uint32_t sequence;
	struct GifFileType *gif;
	struct ccp_error *err; /* for giflib's callback */
};

bool ccp_apng_add(struct ccp_movie *movie, const struct ccp_image *image, struct ccp_error *err);
bool ccp_gif_add(struct ccp_movie *movie, const struct ccp_image *image, int colours,
                 struct ccp_error *err);

/* Ends either kind, if it has begun. Call it after a failure too. */
bool ccp_movie_end(struct ccp_movie *movie, struct ccp_error *err);
