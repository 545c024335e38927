/* The passes over a task's contacts, for each precision and kind of row. */
#pragma once

#include "backend/cpu/batch.h"
#include "backend/update.h"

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
		struct contact c;
		lanes_prefetch(layout->contacts, slot + TILE, CONTACT_REALS * sizeof(real));
		prefetch_contact(&layout->schedule, slot, &problem);
		prefetch_rows(&layout->schedule, slot, problem.r, sizeof(vec3));
		gather_contact(&c, &problem, &picks);
		c.r = gather_present(problem.r, &picks, problem.speed_unit);
		pack_ends(layout, task, slot, &picks);
		contact_weigh(&c, gather(layout->iterates[0].records, ends_at(layout->ends, slot)));
		contact_store(layout->contacts, slot, &c);
	}
}

static void reload_contacts(const struct ccp_layout *layout, struct ccp_span tile)
{
	const struct ccp_problem problem = *layout->problem;
	for (size_t slot = tile.begin; slot < tile.end; slot += LANES) {
		const struct picks picks = picks_of(layout->schedule.slots + slot);
		struct contact c = contact_at(layout->contacts, slot);
		lanes_prefetch(layout->contacts, slot + TILE, CONTACT_REALS * sizeof(real));
		prefetch_rows(&layout->schedule, slot, problem.r, sizeof(vec3));
		gather_bounds(&c, &problem, &picks);
		c.r = gather_present(problem.r, &picks, problem.speed_unit);
		contact_weigh(&c, gather(layout->iterates[0].records, ends_at(layout->ends, slot)));
		contact_store(layout->contacts, slot, &c);
	}
}

CCP_INLINE struct triple gather_start(const struct ccp_layout *layout, size_t slot,
                                      const vec3 *start)
{
	const struct picks picks = picks_of(layout->schedule.slots + slot);
	const double unit = layout->problem->speed_unit * layout->problem->mass_unit;
	return start ? gather_present(start, &picks, unit) : (struct triple){0};
}

/* The normal has turned since the last step, so the old impulse is cut to the new cone. */
static void pack_impulses(const struct ccp_layout *layout, struct ccp_span tile, const vec3 *start)
{
	real *impulses = layout->iterates[0].impulses;
	struct triple old[TILE / LANES];
	FOR_TILE(tile, k, slot)
		old[k] = gather_start(layout, slot, start);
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

static void reload(const struct ccp_layout *layout, size_t task, const vec3 *start)
{
	const struct ccp_span slots = task_slots(layout, task);
	for (size_t first = slots.begin; first < slots.end; first += TILE) {
		reload_contacts(layout, tile_at(first, slots.end));
		pack_impulses(layout, tile_at(first, slots.end), start);
	}
}

static void load_start(const struct ccp_layout *layout, size_t task, const vec3 *start)
{
	const struct ccp_span slots = task_slots(layout, task);
	for (size_t slot = slots.begin; slot < slots.end; slot += LANES) {
		const struct picks picks = picks_of(layout->schedule.slots + slot);
		pack_ends(layout, task, slot, &picks);
		impulse_store(layout->iterates[0].impulses, slot, gather_start(layout, slot, start));
	}
}

/* An update's arrays and numbers, copied out so that the stores to records cannot alias them. */
struct updater {
	const struct ccp_pair_batch *ends;
	const real *contacts, *shifts, *from, *behind, *seen;
	const uint8_t *run;
	real *to, *records;
	struct rule rule;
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
		.rule = rule_of(update, layout->problem->coulomb),
	};
}

CCP_INLINE void try_impulses(const struct updater *u, size_t slot, bool plain, struct attempt *a)
{
	const struct pair_state state = gather(plain ? u->records : u->seen, ends_at(u->ends, slot));
	struct contact c = contact_at(u->contacts, slot);
	if (!plain && u->shifts)
		c.r = triple_add_scaled(c.r, c.normal, lane_load(u->shifts + slot));
	attempt_begin(a, &u->rule, &c, state, impulse_load(u->from, slot),
	              impulse_load(u->behind, slot), plain);
}

CCP_INLINE void take_impulses(const struct updater *u, size_t slot, bool plain,
                              const struct attempt *a, struct totals *totals)
{
	const struct contact c = contact_at(u->contacts, slot);
	const struct step step =
		attempt_end(a, &u->rule, c.normal, impulse_load(u->from, slot), plain, totals);
	impulse_store(u->to, slot, step.to);
	scatter(u->records, ends_at(u->ends, slot), contact_load(&c, step.change));
}

/* The first phase reads in a burst, so the second keeps memory busy with what is to come. */
CCP_INLINE void prefetch_ahead(const struct updater *u, size_t slot)
{
	const size_t ahead = slot + AHEAD;
	lanes_prefetch(u->contacts, ahead, CONTACT_REALS * sizeof(real));
	lanes_prefetch(u->from, ahead, CCP_IMPULSE_REALS * sizeof(real));
	lanes_prefetch(u->behind, ahead, CCP_IMPULSE_REALS * sizeof(real));
	lanes_prefetch(u->ends, ahead, sizeof(struct ccp_pair));
}

/* The tile's contacts share no body. */
CCP_INLINE void update_tile(const struct updater *u, struct ccp_span tile, bool plain,
                            struct totals *totals)
{
	struct attempt attempts[TILE / LANES];
	FOR_TILE(tile, k, slot)
		try_impulses(u, slot, plain, &attempts[k]);
	FOR_TILE(tile, k, slot) {
		const struct contact c = contact_at(u->contacts, slot);
		prefetch_ahead(u, slot);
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
	return totals_sum(&totals, &u->rule);
}

static void sweep(const struct ccp_layout *layout, size_t task, const struct ccp_update *update,
                  struct ccp_sums *sums)
{
	const struct updater u = updater_of(layout, update);
	if (is_plain(update))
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
			probes[k] = probe_contact(&tally, &c, impulse_load(x.impulses, slot),
			                          gather(x.records, ends_at(layout->ends, slot)), coulomb);
		}
		FOR_TILE(tile, k, slot) {
			const struct contact c = contact_at(layout->contacts, slot);
			lanes_prefetch(layout->contacts, slot + AHEAD, CONTACT_REALS * sizeof(real));
			lanes_prefetch(x.impulses, slot + AHEAD, CCP_IMPULSE_REALS * sizeof(real));
			lanes_prefetch(layout->ends, slot + AHEAD, sizeof(struct ccp_pair));
			solved[k] = cone_return(&c, probes[k].trial, probes[k].lift);
		}
		FOR_TILE(tile, k, slot)
			tally_correction(&tally, contact_at(layout->contacts, slot).normal,
			                 impulse_load(x.impulses, slot), probes[k].block, solved[k]);
	}
	*sums = tally_sum(&tally);
}
