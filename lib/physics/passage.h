/* Two spheres on their free paths through a step, over the lane type of triple.h. Only
 * correctly rounded operations are used, so that every back end finds the same contacts. */
#pragma once

#include "physics/triple.h"

CCP_INLINE lane triple_length(struct triple a)
{
	return lane_sqrt(triple_dot(a, a));
}

/* The room between them: b starts at `apart` from a, and moves by `travel` relative to it. Negative
 * if they hit.
 *
 * A contact is a plane, which can stop a pair that would have passed by. The depth of that false
 * hit is added to the room, so a near miss is a contact only if the risk of a real hit is greater.
 */
CCP_INLINE lane passage_room(struct triple apart, struct triple travel, lane radii)
{
	const lane square = triple_dot(apart, apart);
	const lane closing = lane_max(-triple_dot(apart, travel), lane_of(0));
	const lane false_depth =
		lane_max(radii - (square - closing) / (lane_sqrt(square) + LANE_TINY), lane_of(0));
	const lane nearest = lane_min(closing / (triple_dot(travel, travel) + LANE_TINY), lane_of(1));
	const lane room = triple_length(triple_add_scaled(apart, travel, nearest)) - radii;
	return room + lane_select(room > 0, false_depth, lane_of(0));
}

struct meeting {
	lane room, push;
	lane_mask touch;   /* they push each other by their relative travel */
	lane_mask squeeze; /* they start deeper in each other than stepping leaves bodies */
};

CCP_INLINE struct meeting meeting_of(struct triple apart, struct triple travel, lane radii,
                                     lane least_margins)
{
	const lane room = passage_room(apart, travel, radii);
	const lane push = triple_length(travel);
	return (struct meeting){room, push,
	                        (lane_mask)((room < least_margins) & (least_margins < push)),
	                        triple_length(apart) < radii - 4 * least_margins};
}

struct geometry {
	struct triple normal, point;
	lane gap;
};

/* The contact between a sphere and one at `apart` from it. Spheres with one centre part upwards. */
CCP_INLINE struct geometry geometry_of(struct triple centre, lane radius, struct triple apart,
                                       lane radii)
{
	const lane distance = triple_length(apart);
	const lane coincide = lane_select(distance > 0, lane_of(0), lane_of(1));
	const struct triple along = {apart.x, apart.y, apart.z + coincide};
	return (struct geometry){triple_scale(along, 1 / (distance + coincide)),
	                         triple_add_scaled(centre, apart, radius / radii), distance - radii};
}
