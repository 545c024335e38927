/* The last two passes of a solve. They use the frame's own doubles, so that momentum is kept and
 * the impulses lie in their cones to rounding, whatever the precision of the sweeps. */
#pragma once

#include "backend/cpu/batch.h"

CCP_INLINE lane widen(const float *from)
{
	typedef float narrow __attribute__((vector_size(LANES * sizeof(float))));
	narrow values;
	memcpy(&values, from, sizeof values);
	return __builtin_convertvector(values, lane);
}

CCP_INLINE struct triple impulse_widen(const float *impulses, size_t slot)
{
	const float *at = impulses + batch_offset(slot, CCP_IMPULSE_REALS);
	return (struct triple){widen(at), widen(at + CCP_BATCH), widen(at + 2 * (size_t)CCP_BATCH)};
}

CCP_INLINE void scatter_vecs(vec3 *to, const uint32_t *slots, struct triple values)
{
	wide_quad quads[LANES];
	triple_to_quads(values, quads);
	CCP_UNROLL
	for (int k = 0; k < LANES; k++)
		if (slots[k] != CCP_EMPTY_SLOT)
			store_vec(to + slots[k], quads[k]);
}

static void commit(const struct ccp_layout *layout, size_t task, const void *impulses, bool single,
                   vec3 *solution, void *records)
{
	const struct ccp_problem problem = *layout->problem;
	const lane unit = lane_of(problem.speed_unit * problem.mass_unit);
	const struct ccp_span slots = task_slots(layout, task);
	const uint32_t *contact_in = layout->schedule.slots;
	const struct ccp_pair_batch *ends = layout->ends;
	for (size_t first = slots.begin; first < slots.end; first += TILE) {
		const struct ccp_span tile = tile_at(first, slots.end);
		struct contact c[TILE / LANES];
		struct triple exact[TILE / LANES];
		FOR_TILE(tile, k, slot) {
			const struct picks picks = picks_of(contact_in + slot);
			prefetch_contact(&layout->schedule, slot, &problem);
			prefetch_rows(&layout->schedule, slot, solution, sizeof(vec3));
			gather_contact(&c[k], &problem, &picks);
		}
		FOR_TILE(tile, k, slot) {
			const struct triple rough =
				single ? impulse_widen(impulses, slot) : impulse_load(impulses, slot);
			exact[k] = cone_return(&c[k], parts_of(rough, c[k].normal), lane_of(0));
		}
		FOR_TILE(tile, k, slot) {
			scatter_vecs(solution, contact_in + slot, triple_scale(exact[k], unit));
			scatter(records, ends_at(ends, slot), contact_load(&c[k], exact[k]));
		}
	}
}

/* Contacts in the problem's own order, between the phases of a measurement. */
struct gauge {
	struct ccp_problem problem;
	const vec3 *impulses;
	const real *records;
	double per_speed, per_impulse;
	size_t tile_start;
	struct tally tally;
	struct gauged {
		struct contact contact;
		struct triple impulse;
		struct probe probe;
	} lanes[TILE / LANES];
};

CCP_INLINE void prefetch_gauged(const struct gauge *g, size_t first)
{
	const struct ccp_problem *p = &g->problem;
	lanes_prefetch(p->normal, first, sizeof(vec3));
	lanes_prefetch(p->r, first, sizeof(vec3));
	lanes_prefetch(g->impulses, first, sizeof(vec3));
	lanes_prefetch(p->rows, first + ROWS_AHEAD, sizeof *p->rows);
	if (p->coupling)
		lanes_prefetch(p->coupling, first, sizeof *p->coupling);
	if (first + LANES > p->contacts)
		return;
	CCP_UNROLL
	for (size_t k = 0; k < LANES; k++) {
		__builtin_prefetch(g->records + (size_t)p->rows[first + k].a * CCP_RECORD);
		__builtin_prefetch(g->records + (size_t)p->rows[first + k].b * CCP_RECORD);
	}
}

/* Spare lanes get no normal and no impulse, and so add nothing. */
CCP_INLINE void probe_lanes(struct gauge *g, size_t first, size_t count)
{
	const struct ccp_problem *p = &g->problem;
	prefetch_gauged(g, first + ROWS_AHEAD);
	uint32_t a[LANES];
	uint32_t b[LANES];
	lane present = {0};
	CCP_UNROLL
	for (int k = 0; k < LANES; k++) {
		a[k] = handle_of(p->rows[first + row_of_lane(k, count)].a);
		b[k] = handle_of(p->rows[first + row_of_lane(k, count)].b);
		present[k] = (size_t)k < count;
	}
	const struct pair_state state = gather(g->records, (struct ends){a, b});
	struct gauged *to = &g->lanes[(first - g->tile_start) / LANES];
	struct contact *c = &to->contact;
	contact_of_rows(c, p, first, count, present);
	c->normal = triple_scale(c->normal, present);
	c->r = triple_scale(rows_load_vecs(p->r + first, count), lane_of(g->per_speed));
	contact_weigh(c, state);
#ifdef CCP_RIGID
	/* Without a normal the block is 0, and a step by its inverse would overflow. */
	c->block.normal += 1 - present;
	c->block.tangent += 1 - present;
#endif
	to->impulse =
		triple_scale(rows_load_vecs(g->impulses + first, count), present * g->per_impulse);
	to->probe = probe_contact(&g->tally, c, to->impulse, state, p->coulomb);
}

static void measure(const struct ccp_problem *problem, const vec3 *impulses, const void *records,
                    struct ccp_span contacts, struct ccp_measure *sums)
{
	struct gauge g = {*problem, impulses, records, 1 / problem->speed_unit,
	                  1 / (problem->speed_unit * problem->mass_unit)};
	for (g.tile_start = contacts.begin; g.tile_start < contacts.end; g.tile_start += TILE) {
		const struct ccp_span tile = tile_at(g.tile_start, contacts.end);
		struct triple solved[TILE / LANES];
		FOR_LANES_OF(tile, probe_lanes, &g);
		FOR_TILE(tile, k, row)
			solved[k] =
				cone_return(&g.lanes[k].contact, g.lanes[k].probe.trial, g.lanes[k].probe.lift);
		FOR_TILE(tile, k, row)
			tally_correction(&g.tally, g.lanes[k].contact.normal, g.lanes[k].impulse,
			                 g.lanes[k].probe.block, solved[k]);
	}
	*sums = tally_sum(&g.tally);
}
