/* A batch in memory: each quantity of its CCP_BATCH contacts side by side. Kernels take it LANES
 * slots at a time. */
#pragma once

#include "backend/cpu/columns.h"
#include "backend/tally.h"

/* The first of `width` quantities for the lanes that start at `slot`. */
CCP_INLINE size_t batch_offset(size_t slot, size_t width)
{
	return LANES == CCP_BATCH ? slot * width
	                          : slot / CCP_BATCH * CCP_BATCH * width + slot % CCP_BATCH;
}

CCP_INLINE struct triple triple_load(const real *at)
{
	return (struct triple){lane_load(at), lane_load(at + CCP_BATCH),
	                       lane_load(at + 2 * (size_t)CCP_BATCH)};
}

CCP_INLINE void triple_store(real *at, struct triple value)
{
	lane_store(at, value.x);
	lane_store(at + CCP_BATCH, value.y);
	lane_store(at + 2 * (size_t)CCP_BATCH, value.z);
}

CCP_INLINE struct triple impulse_load(const real *impulses, size_t slot)
{
	return triple_load(impulses + batch_offset(slot, CCP_IMPULSE_REALS));
}

CCP_INLINE void impulse_store(real *impulses, size_t slot, struct triple impulse)
{
	triple_store(impulses + batch_offset(slot, CCP_IMPULSE_REALS), impulse);
}

enum { CONTACT_REALS = sizeof(struct contact) / sizeof(lane) };

union contact_lanes {
	struct contact contact;
	lane lanes[CONTACT_REALS];
};

CCP_INLINE struct contact contact_at(const real *contacts, size_t slot)
{
	const real *at = contacts + batch_offset(slot, CONTACT_REALS);
	union contact_lanes c;
	CCP_PRAGMA(GCC unroll 32)
	for (size_t k = 0; k < CONTACT_REALS; k++)
		c.lanes[k] = lane_load(at + k * CCP_BATCH);
	return c.contact;
}

CCP_INLINE void contact_store(real *contacts, size_t slot, const struct contact *contact)
{
	real *at = contacts + batch_offset(slot, CONTACT_REALS);
	const union contact_lanes c = {*contact};
	CCP_PRAGMA(GCC unroll 32)
	for (size_t k = 0; k < CONTACT_REALS; k++)
		lane_store(at + k * CCP_BATCH, c.lanes[k]);
}

CCP_INLINE struct ends ends_at(const struct ccp_pair_batch *ends, size_t slot)
{
	const size_t k = LANES == CCP_BATCH ? 0 : slot % CCP_BATCH;
	return (struct ends){ends[slot / CCP_BATCH].a + k, ends[slot / CCP_BATCH].b + k};
}

CCP_INLINE struct ccp_span task_slots(const struct ccp_layout *layout, size_t task)
{
	const struct ccp_span batches = ccp_task_batches(&layout->schedule, task);
	return (struct ccp_span){batches.begin * CCP_BATCH, batches.end * CCP_BATCH};
}

/* One contact's arithmetic is a chain longer than a processor looks ahead. So a pass takes a tile
 * of contacts through one short phase after another, and the chains of its lanes overlap. */
enum { TILE = CCP_LONGEST_RUN * CCP_BATCH, AHEAD = 2 * TILE };

// NOLINTBEGIN(bugprone-macro-parentheses): it declares them
#define FOR_TILE(tile, k, slot)                                                                    \
	for (size_t k = 0, slot = (tile).begin; (slot) < (tile).end; (k)++, (slot) += LANES)
// NOLINTEND(bugprone-macro-parentheses)

CCP_INLINE struct ccp_span tile_at(size_t first, size_t end)
{
	return (struct ccp_span){first, end - first < TILE ? end : first + TILE};
}

/* Contacts to load into lanes. An empty slot borrows contact 0, and `present` then zeroes it. */
struct picks {
	uint32_t index[LANES];
	lane present;
};

CCP_INLINE struct picks picks_of(const uint32_t *slots)
{
	typedef int32_t indices __attribute__((vector_size(LANES * sizeof(int32_t))));
	indices index;
	memcpy(&index, slots, sizeof index);
	const indices taken = index != (int32_t)CCP_EMPTY_SLOT;
	index &= taken;
	struct picks picks;
	memcpy(picks.index, &index, sizeof index);
	picks.present = __builtin_convertvector(-taken, lane);
	return picks;
}

CCP_INLINE lane gather_friction(const struct ccp_problem *problem, const struct picks *picks)
{
	return problem->friction ? gather_reals(problem->friction, picks->index) * picks->present
	                         : lane_of(0);
}

/* A colour takes rows from all over its task, in an order that the processor cannot foresee. This
 * asks a column for those of the lanes that come a tile later. An empty slot asks for row -1. */
CCP_INLINE void prefetch_rows(const struct ccp_schedule *s, size_t slot, const void *column,
                              size_t size)
{
	if (slot + TILE >= s->batches * CCP_BATCH)
		return;
	CCP_UNROLL
	for (size_t k = 0; k < LANES; k++) {
		const char *row =
			(const char *)column + (int32_t)s->slots[slot + TILE + k] * (ptrdiff_t)size;
		__builtin_prefetch(row);
		if (size > CACHE_LINE)
			__builtin_prefetch(row + size - 1);
	}
}

#ifdef CCP_RIGID
#include "backend/cpu/rigid_rows.h"
#else
#include "backend/cpu/sphere_rows.h"
#endif

CCP_INLINE struct triple gather_present(const vec3 *from, const struct picks *picks, double unit)
{
	return triple_scale(gather_vecs(from, picks->index, 1 / unit), picks->present);
}
