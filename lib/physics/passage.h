/* Two spheres on their free paths through a step, over the lane type of triple.h. */
#pragma once

#include "physics/triple.h"

CCP_INLINE lane triple_length(struct triple a)
{
	const lane square = triple_dot(a, a) + LANE_TINY;
	return square * lane_rsqrt(square);
}

/* The room between them: b starts at `apart` from a, and moves by `travel` relative to it. Negative
 * if they hit.
 *
 * A contact is a plane, which can stop a pair that would have passed by. The depth of that false
 * hit is added to the room, so a near miss is a contact only if the risk of a real hit is greater.
 */
CCP_INLINE lane passage_room(struct triple apart, struct triple travel, lane radii)
{
	const lane square = triple_dot(apart, apart) + LANE_TINY;
	const lane closing = lane_max(-triple_dot(apart, travel), lane_of(0));
	const lane false_depth = lane_max(radii - (square - closing) * lane_rsqrt(square), lane_of(0));
	const lane nearest = lane_min(closing / (triple_dot(travel, travel) + LANE_TINY), lane_of(1));
	const lane room = triple_length(triple_add_scaled(apart, travel, nearest)) - radii;
	return room + lane_select(room > 0, false_depth, lane_of(0));
}
