/* A contact's part of the problem, over the lane type of triple.h. */
#pragma once

#include "physics/contact.h"
#include "physics/stabiliser.h"

/* The normal speed that the gap allows: a gap may close in one step, and an overlap is undone. */
CCP_INLINE lane gap_speed(const struct stabiliser *s, lane gap, lane radius)
{
	const double recovery_in_radii = 1e-3;
	const lane speed = gap * s->rate;
	switch (s->kind) {
	case CCP_SCALED:
	case CCP_GENTLE:
		return lane_max(speed, s->push_out * speed);
	case CCP_CLAMPED:
		return lane_max(speed, s->recovery_speed > 0 ? lane_of(-s->recovery_speed)
		                                             : -recovery_in_radii * radius * s->rate);
	default:
		return lane_max(speed, lane_of(0));
	}
}

/* The right-hand side of post-stabilisation. */
CCP_INLINE lane overlap_speed(const struct stabiliser *s, lane gap)
{
	return lane_min(gap, lane_of(0)) * s->rate;
}

/* `free` is the pair's motion without contacts. A wall has no radius. The lever arms of two spheres
 * meet at one point between the centres, so that angular momentum is kept whatever the gap. */
CCP_INLINE struct contact contact_row(const struct stabiliser *s, struct triple normal, lane gap,
                                      lane radius_a, lane radius_b, struct twist free,
                                      lane friction)
{
	const lane_mask is_pair = radius_a > 0;
	const lane arm = lane_select(is_pair, 1 + gap / (radius_a + radius_b), lane_of(1));
	const lane speed =
		gap_speed(s, gap, lane_select(is_pair, lane_min(radius_a, radius_b), radius_b));
	const struct contact still = {normal, triple_scale(normal, speed), arm, friction};
	return (struct contact){normal, contact_velocity(&still, free), arm, friction};
}
