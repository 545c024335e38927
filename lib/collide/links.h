/* Links are the pairs that may become contacts, kept in order in bins of consecutive bodies. */
#pragma once

#include "collide/envelope.h"
#include "physics/wall.h"
#include "space/tree.h"

struct ccp_link {
	uint32_t body;
	uint32_t other; /* a higher body, or ccp_wall_partner */
	double room;    /* see sphere_pair_room */
};

struct ccp_link_list {
	struct ccp_link *at;
	size_t count, capacity;
};

struct ccp_bin {
	struct ccp_span leaves, bodies;
	struct ccp_link_list links;
};

struct ccp_links {
	struct ccp_bin *bins;
	size_t count;
};

/* Wall features are numbered after the bodies. */
static inline uint32_t ccp_wall_partner(size_t bodies, size_t wall, int feature)
{
	return (uint32_t)(bodies + wall * WALL_FEATURES + (size_t)feature);
}

/* All of these return false if memory runs out. Free the links in any case. */

/* Widens the envelope until it holds every shove, and keeps the pairs of bodies that lie within it.
 */
bool ccp_links_find(struct ccp_links *links, struct ccp_envelope *envelope, const uint32_t *seam);

/* Merges sorted links into a sorted list. */
bool ccp_link_list_merge(struct ccp_link_list *list, const struct ccp_link_list *more);

void ccp_links_free(struct ccp_links *links);
