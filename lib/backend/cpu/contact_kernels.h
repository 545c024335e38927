/* The passes over a task's contacts, for single.simd.c and double.simd.c to include. */
#pragma once

#include "backend/cpu/batch.h"

static void pack_ends(const struct ccp_layout *layout, size_t task, size_t slot,
                      const struct picks *picks)
{
	const struct ccp_schedule *s = &layout->schedule;
	const uint32_t first_wall = (uint32_t)s->bodies;
	const uint32_t walls = (uint32_t)(s->first_copy - s->bodies);
	const uint32_t blank = (uint32_t)(s->first_blank + task * CCP_BLANKS + slot % CCP_BLANKS);
	struct ccp_pair ends[LANES];
	for (int k = 0; k < LANES; k++)
		ends[k] = s->ends[picks->index[k]];
	uint32_t a[LANES];
	uint32_t b[LANES];
	for (uint32_t k = 0; k < LANES; k++) {
		const bool empty = s->slots[slot + k] == CCP_EMPTY_SLOT;
		a[k] = handle_of((empty | (ends[k].a - first_wall < walls)) ? blank + k : ends[k].a);
		b[k] = handle_of(empty ? blank + k : ends[k].b);
	}
	memcpy(layout->ends[slot / CCP_BATCH].a + slot % CCP_BATCH, a, sizeof a);
	memcpy(layout->ends[slot / CCP_BATCH].b + slot % CCP_BATCH, b, sizeof b);
}

static void pack_contacts(const struct ccp_layout *layout, size_t task, struct ccp_span tile)
{
	const struct ccp_problem problem = *layout->problem;
	for (size_t slot = tile.begin; slot < tile.end; slot += LANES) {
		const struct picks picks = picks_of(layout->schedule.slots + slot);
		struct contact c = gather_contact(&problem, &picks);
		c.r = gather_present(problem.r, &picks, problem.speed_unit);
		c.friction *= picks.present;
		contact_store(layout->contacts, slot, &c);
		pack_ends(layout, task, slot, &picks);
	}
}

/* The normal has turned since the last step, so the old impulse is cut to the new cone. */
static void pack_impulses(const struct ccp_layout *layout, struct ccp_span tile, const vec3 *start)
{
	const double unit = layout->problem->speed_unit * layout->problem->mass_unit;
	real *impulses = layout->iterates[0].impulses;
	struct triple old[TILE / LANES];
	FOR_TILE(tile, k, slot) {
		const struct picks picks = picks_of(layout->schedule.slots + slot);
		old[k] = start ? gather_present(start, &picks, unit) : (struct triple){0};
	}
	FOR_TILE(tile, k, slot) {
		const struct contact c = contact_at(layout->contacts, slot);
		impulse_store(impulses, slot, cone_return(&c, parts_of(old[k], c.normal), lane_of(0)));
	}
}

static void pack(const struct ccp_layout *layout, size_t task, const vec3 *start)
{
	const struct ccp_span slots = task_slots(layout, task);
	for (size_t first = slots.begin; first < slots.end; first += TILE) {
		pack_contacts(layout, task, tile_at(first, slots.end));
		pack_impulses(layout, tile_at(first, slots.end), start);
	}
}

/* An update's arrays and numbers, copied out so that the stores to records cannot alias them. */
struct updater {
	const struct ccp_pair_batch *ends;
	const real *contacts, *shifts, *from, *behind, *seen;
	const uint8_t *run;
	real *to, *records;
	lane momentum, step, smoothing, convex;
	enum ccp_metric metric;
};

struct totals {
	lane correction, change, own, reversal;
};

CCP_INLINE struct updater updater_of(const struct ccp_layout *layout,
                                     const struct ccp_update *update)
{
	return (struct updater){
		.ends = layout->ends,
		.contacts = layout->contacts,
		.run = layout->schedule.run,
		.shifts = update->shifted ? layout->shifts : NULL,
		.from = layout->iterates[update->from].impulses,
		.behind = layout->iterates[update->behind].impulses,
		.to = layout->iterates[update->to].impulses,
		.seen = layout->iterates[update->to].records,
		.records = layout->iterates[update->to].records,
		.momentum = lane_of((real)update->momentum),
		.step = lane_of((real)update->step),
		.smoothing = lane_of((real)update->smoothing),
		.convex = lane_of((real)(update->shifted || !layout->problem->coulomb)),
		.metric = update->metric,
	};
}

CCP_INLINE struct metric metric_of(enum ccp_metric kind, struct metric block)
{
	if (kind == CCP_METRIC_BLOCK)
		return block;
	const lane both =
		kind == CCP_METRIC_UNIT ? lane_of(1) : (block.normal + 2 * block.tangent) * (real)(1.0 / 3);
	return (struct metric){both, both};
}

/* What the phases of an update hand to each other. */
struct attempt {
	struct metric block;
	struct triple y, to;
	struct parts trial;
	lane lift;
};

/* `plain` is a constant: it strips the default solver's sweep of all that it does not use. */
CCP_INLINE void try_impulses(const struct updater *u, size_t slot, bool plain, struct attempt *a)
{
	const struct pair_state state = gather(plain ? u->records : u->seen, ends_at(u->ends, slot));
	const struct contact c = contact_at(u->contacts, slot);
	const struct triple from = impulse_load(u->from, slot);
	const struct triple y = triple_add_scaled(from, triple_sub(from, impulse_load(u->behind, slot)), u->momentum);
	struct triple velocity = contact_velocity(&c, state.motion);
	if (!plain && u->shifts)
		velocity = triple_add_scaled(velocity, c.normal, lane_load(u->shifts + slot));
	const struct metric block = contact_block(&c, state.linear, state.rim);
	const struct metric metric = plain ? block : metric_of(u->metric, block);
	a->trial = contact_trial(&c, y, velocity, metric, u->step);
	a->lift = cone_lift(&c, metric, u->convex);
	a->y = y;
	a->block = block;
}

CCP_INLINE void take_impulses(const struct updater *u, size_t slot, bool plain, const struct attempt *a, struct totals *totals)
{
	const struct contact c = contact_at(u->contacts, slot);
	const struct metric metric = plain ? a->block : metric_of(u->metric, a->block);
	struct triple to = a->to;
	struct triple d = triple_sub(to, a->y);
	totals->correction += correction_square(metric, c.normal, d);
	if (!plain) {
		to = triple_add_scaled(to, d, u->smoothing - 1);
		d = triple_scale(d, u->smoothing);
		totals->change += metric_square(metric, c.normal, d);
		totals->own += metric_square(a->block, c.normal, d);
	}
	totals->reversal += triple_dot(d, triple_sub(impulse_load(u->from, slot), to));
	impulse_store(u->to, slot, to);
	scatter(u->records, ends_at(u->ends, slot), contact_load(&c, d));
}

/* The tile's contacts share no body. */
CCP_INLINE void update_tile(const struct updater *u, struct ccp_span tile, bool plain, struct totals *totals)
{
	struct attempt attempts[TILE / LANES];
	FOR_TILE(tile, k, slot)
		try_impulses(u, slot, plain, &attempts[k]);
	FOR_TILE(tile, k, slot) {
		const struct contact c = contact_at(u->contacts, slot);
		attempts[k].to = cone_return(&c, attempts[k].trial, attempts[k].lift);
	}
	FOR_TILE(tile, k, slot)
		take_impulses(u, slot, plain, &attempts[k], totals);
}

CCP_INLINE struct ccp_sums update_slots(const struct updater *u, struct ccp_span slots, bool plain)
{
	struct totals totals = {0};
	for (struct ccp_span tile = {slots.begin, 0}; tile.begin < slots.end; tile.begin = tile.end) {
		tile.end = tile.begin + (size_t)u->run[tile.begin / CCP_BATCH] * CCP_BATCH;
		update_tile(u, tile, plain, &totals);
	}
	return (struct ccp_sums){lane_sum(totals.correction / (u->step * u->step)),
	                         lane_sum(totals.change), lane_sum(totals.own),
	                         lane_sum(totals.reversal)};
}

static void sweep(const struct ccp_layout *layout, size_t task, const struct ccp_update *update,
                  struct ccp_sums *sums)
{
	const struct updater u = updater_of(layout, update);
	if (update->metric == CCP_METRIC_BLOCK && update->smoothing == 1 && !update->shifted)
		*sums = update_slots(&u, task_slots(layout, task), true);
	else
		*sums = update_slots(&u, task_slots(layout, task), false);
}

static void descend(const struct ccp_layout *layout, size_t task, const struct ccp_update *update,
                    struct ccp_sums *sums)
{
	struct updater u = updater_of(layout, update);
	u.seen = layout->seen;
	*sums = update_slots(&u, task_slots(layout, task), false);
}

static void respond(const struct ccp_layout *layout, size_t task, int iterate)
{
	const struct ccp_iterate x = layout->iterates[iterate];
	const struct ccp_span slots = task_slots(layout, task);
	for (size_t slot = slots.begin; slot < slots.end; slot += LANES) {
		const struct contact c = contact_at(layout->contacts, slot);
		scatter(x.records, ends_at(layout->ends, slot),
		        contact_load(&c, impulse_load(x.impulses, slot)));
	}
}

static void shift(const struct ccp_layout *layout, size_t task, int iterate)
{
	const struct ccp_span slots = task_slots(layout, task);
	for (size_t slot = slots.begin; slot < slots.end; slot += LANES) {
		const struct contact c = contact_at(layout->contacts, slot);
		const struct pair_state state =
			gather(layout->iterates[iterate].records, ends_at(layout->ends, slot));
		lane_store((real *)layout->shifts + slot,
		           contact_dilation(&c, contact_velocity(&c, state.motion)));
	}
}

static void measure(const struct ccp_layout *layout, size_t task, int iterate,
                    struct ccp_measure *sums)
{
	const struct ccp_iterate x = layout->iterates[iterate];
	const struct ccp_span slots = task_slots(layout, task);
	const bool coulomb = layout->problem->coulomb;
	struct tally tally = {0};
	for (size_t first = slots.begin; first < slots.end; first += TILE) {
		const struct ccp_span tile = tile_at(first, slots.end);
		struct probe probes[TILE / LANES];
		struct triple solved[TILE / LANES];
		FOR_TILE(tile, k, slot) {
			const struct contact c = contact_at(layout->contacts, slot);
			probes[k] = probe_contact(&tally, &c, impulse_load(x.impulses, slot), gather(x.records, ends_at(layout->ends, slot)), coulomb);
		}
		FOR_TILE(tile, k, slot) {
			const struct contact c = contact_at(layout->contacts, slot);
			solved[k] = cone_return(&c, probes[k].trial, probes[k].lift);
		}
		FOR_TILE(tile, k, slot)
			tally_correction(&tally, contact_at(layout->contacts, slot).normal, impulse_load(x.impulses, slot), probes[k].block, solved[k]);
	}
	*sums = tally_sum(&tally);
}
