/* Holes and grooves that a piece's hull fills. They matter however small they are beside the whole
 * mesh, unlike the dents of a rock. */
#pragma once

#include "solid/piece.h"

/* What counts as a feature in one mesh. */
struct ccp_features {
	const struct ccp_region *region;
	bool
		is_machined; /* flat faces of over three corners are most of its surface, unlike a scan's */
	double facing;   /* the greatest cosine between the two walls of a hole or a slot */
};

/* Given the region as one piece. False if memory is short. */
bool ccp_features_survey(struct ccp_features *features, const struct ccp_region *region,
                         const struct ccp_piece *whole);

struct ccp_filled {
	size_t spots;
	double depth;     /* the greatest */
	double narrowing; /* the greatest share of a hole's width */
};

/* Finds up to `most` spots of the surface where the hull fills a feature. */
struct ccp_filled ccp_features_filled(const struct ccp_features *features,
                                      const struct ccp_piece *piece, struct ccp_spot *spot,
                                      size_t most);
