/* What a contact adds to struct ccp_measure, over the lane type of physics/triple.h and lane_sum.
 */
#pragma once

#include "backend/backend.h"
#include "physics/contact.h"

struct tally {
	lane correction, active, power, dilation, work;
};

/* A contact half measured. */
struct probe {
	struct metric block;
	struct parts trial;
	lane lift;
};

CCP_INLINE struct probe probe_contact(struct tally *tally, const struct contact *c,
                                      struct triple impulse, struct pair_state state, bool coulomb)
{
	const struct triple u = contact_softened(c, contact_velocity(c, state.motion), impulse);
	const struct metric block = contact_block(c, state);
	tally->power += triple_dot(impulse, u);
	tally->work += triple_dot(impulse, c->r);
	tally->dilation += contact_bound_power(c, u);
	if (coulomb)
		tally->dilation += triple_dot(impulse, c->normal) * contact_dilation(c, u);
	return (struct probe){block, contact_trial(c, impulse, u, block, lane_of(1)),
	                      coulomb ? lane_of(0) : cone_lift(c, block, lane_of(1))};
}

/* `solved` is the probe's trial, returned to the cone. */
CCP_INLINE void tally_correction(struct tally *tally, struct triple normal, struct triple impulse,
                                 struct metric block, struct triple solved)
{
	const lane_mask active = is_loaded(normal, triple_add(impulse, solved));
	tally->correction += correction_square(block, normal, triple_sub(solved, impulse));
	tally->active += lane_select(active, lane_of(1), lane_of(0));
}

CCP_INLINE struct ccp_measure tally_sum(const struct tally *tally)
{
	const double power = lane_sum(tally->power);
	const double work = lane_sum(tally->work);
	return (struct ccp_measure){lane_sum(tally->correction),
	                            lane_sum(tally->active),
	                            power + lane_sum(tally->dilation),
	                            power - work,
	                            work,
	                            0};
}
