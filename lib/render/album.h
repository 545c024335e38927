/* Where pictures go: one file, a numbered file each, or an animation. */
#pragma once

#include "base/options.h"
#include "render/encode.h"

enum ccp_album_kind { CCP_STILL, CCP_NUMBERED, CCP_APNG, CCP_GIF };

/* Start from zeros. */
struct ccp_album {
	/* ccp_album_options */
	const char *path;
	bool animate, live;
	double rate;
	int64_t colours;

	enum ccp_album_kind kind;
	struct ccp_sink sink; /* of numbered files, the first's */
	char *first_name;
	struct ccp_movie movie;
	uint64_t pictures, old_end; /* the second, of the numbered files that were there */
	bool has_strangers;         /* once closed: files that it did not make follow its own */
};

extern const struct ccp_option ccp_album_options[];

/* Close it in any case. */
bool ccp_album_open(struct ccp_album *album, struct ccp_error *err);

/* `total` is how many there will be, unless the album is live. */
bool ccp_album_add(struct ccp_album *album, const struct ccp_image *image, uint64_t total,
                   struct ccp_error *err);
bool ccp_album_close(struct ccp_album *album, struct ccp_error *err);
