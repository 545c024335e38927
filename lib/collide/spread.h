/* Passes shoves on from body to body, a hop at a time. A hop's cost follows the bodies that it
 * moves, and its result does not depend on the order that they are taken in. */
#pragma once

#include "collide/bins.h"
#include "collide/envelope.h"

/* A link, in the lists of both its bodies. A place in a list is twice the strand, plus the end. */
struct ccp_strand {
	uint32_t body[2], next[2];
	float room;
};

/* Start from zeros, the envelope and the balls. */
struct ccp_web {
	const struct ccp_envelope *envelope;
	const struct ccp_ball *balls; /* of the last search */
	uint32_t *head;               /* of each body's list */
	struct ccp_strand *strands;
	size_t count, capacity;
	uint32_t *shoved[2]; /* the bodies of this hop and the next */
	struct ccp_pool pool;
};

/* These return false if memory runs out. The bins are read once, when a shove first needs them. */
bool ccp_web_spread(struct ccp_web *web, const struct ccp_bins *bins);

/* More links, which also carry the shoves that their bodies have had so far. */
bool ccp_web_extend(struct ccp_web *web, const struct ccp_bins *bins, const uint64_t *links,
                    const float *room, size_t count);

void ccp_web_free(struct ccp_web *web);
