/* What struct ccp_update does to one contact, over the lane type of physics/triple.h and lane_sum.
 *
 * `plain` is a constant: it strips the default solver's sweep of all that it does not use. */
#pragma once

#include "backend/backend.h"
#include "physics/contact.h"

struct rule {
	lane momentum, step, smoothing, convex;
	enum ccp_metric metric;
};

/* What the two halves of an update, and cone_return between them, hand to each other. */
struct attempt {
	struct metric block;
	struct triple y, to;
	struct parts trial;
	lane lift;
};

struct totals {
	lane correction, change, own, reversal;
};

CCP_INLINE bool is_plain(const struct ccp_update *update)
{
	return update->metric == CCP_METRIC_BLOCK && update->smoothing == 1 && !update->shifted;
}

CCP_INLINE struct rule rule_of(const struct ccp_update *update, bool coulomb)
{
	return (struct rule){lane_of((real)update->momentum), lane_of((real)update->step),
	                     lane_of((real)update->smoothing),
	                     lane_of((real)(update->shifted || !coulomb)), update->metric};
}

CCP_INLINE struct metric metric_of(const struct rule *rule, struct metric block, bool plain)
{
	if (plain || rule->metric == CCP_METRIC_BLOCK)
		return block;
	const lane both = rule->metric == CCP_METRIC_UNIT
	                      ? lane_of(1)
	                      : (block.normal + 2 * block.tangent) * (real)(1.0 / 3);
	return (struct metric){both, both};
}

/* Sets all of the attempt but `to`. */
CCP_INLINE void attempt_begin(struct attempt *a, const struct rule *rule, const struct contact *c,
                              struct pair_state state, struct triple from, struct triple behind,
                              bool plain)
{
	const struct triple y = triple_add_scaled(from, triple_sub(from, behind), rule->momentum);
	const struct metric block = contact_block(c, state);
	const struct metric metric = metric_of(rule, block, plain);
	a->trial = contact_trial(c, y, contact_softened(c, contact_velocity(c, state.motion), y),
	                         metric, rule->step);
	a->lift = cone_lift(c, metric, rule->convex);
	a->y = y;
	a->block = block;
}

struct step {
	struct triple to, change;
};

CCP_INLINE struct step attempt_end(const struct attempt *a, const struct rule *rule,
                                   struct triple normal, struct triple from, bool plain,
                                   struct totals *totals)
{
	const struct metric metric = metric_of(rule, a->block, plain);
	struct triple to = a->to;
	struct triple d = triple_sub(to, a->y);
	totals->correction += correction_square(metric, normal, d);
	if (!plain) {
		to = triple_add_scaled(to, d, rule->smoothing - 1);
		d = triple_scale(d, rule->smoothing);
		totals->change += metric_square(metric, normal, d);
		totals->own += metric_square(a->block, normal, d);
	}
	totals->reversal += triple_dot(d, triple_sub(from, to));
	return (struct step){to, d};
}

CCP_INLINE struct ccp_sums totals_sum(const struct totals *totals, const struct rule *rule)
{
	return (struct ccp_sums){lane_sum(totals->correction / (rule->step * rule->step)),
	                         lane_sum(totals->change), lane_sum(totals->own),
	                         lane_sum(totals->reversal), 0};
}
