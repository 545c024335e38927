#define CCP_SINGLE
#include "collide/warm.h"

#include "backend/cpu/lanes.h"
#include "frame/ids.h"

#include <stdlib.h>
#include <string.h>

bool ccp_legacy_take(struct ccp_legacy *legacy, struct ccp_frame *frame, struct ccp_error *err)
{
	*legacy = (struct ccp_legacy){0};
	if (!ccp_contact_rows(frame, err))
		return false;
	legacy->rows = ccp_release(frame, CCP_CONTACT_ROWS);
	legacy->feature = ccp_release(frame, CCP_CONTACT_FEATURE);
	legacy->impulse = ccp_release(frame, CCP_CONTACT_IMPULSE);
	legacy->table = ccp_take_user_columns(frame, CCP_CONTACTS);
	return true;
}

void ccp_legacy_free(struct ccp_legacy *legacy)
{
	ccp_table_reset(&legacy->table, 0);
	free(legacy->rows);
	free(legacy->feature);
	free(legacy->impulse);
}

struct heirs {
	struct ccp_contact_index index;
	uint32_t *new_row;
	size_t bodies;
};

CCP_INLINE uint32_t find_contact(struct ccp_contact_index index, uint32_t body, uint32_t other)
{
	uint32_t at = index.first[body];
	uint32_t length = index.first[body + 1] - at;
	for (; length > CCP_INDEX_WINDOW; length -= length / 2)
		at += index.other[at + length / 2] <= other ? length / 2 : 0;

	/* Most bodies have a few contacts: looking at a fixed number at once needs no branch. */
	unsigned hits = 1U << CCP_INDEX_WINDOW;
	CCP_UNROLL
	for (size_t k = 0; k < CCP_INDEX_WINDOW; k += LANES) {
		lane_mask others;
		memcpy(&others, index.other + at + k, sizeof others);
		hits |= lane_bits(others == (int32_t)other) << k;
	}
	const uint32_t place = (uint32_t)__builtin_ctz(hits);
	return place < length ? at + place : CCP_NO_ROW;
}

/* The new contact that continues an old one, and whether its a and b have changed places. */
CCP_INLINE uint32_t heir_of(const struct heirs *h, struct ccp_pair old, int32_t feature,
                            bool *swapped)
{
	if (old.a == CCP_NO_ROW || old.b == CCP_NO_ROW || (uint32_t)feature >= WALL_FEATURES)
		return CCP_NO_ROW;
	const bool wall = old.a >= h->bodies;
	const uint32_t b = h->new_row[old.b];
	const uint32_t a =
		wall ? ccp_wall_partner(h->bodies, old.a - h->bodies, feature) : h->new_row[old.a];
	*swapped = !wall & (a > b);
	return find_contact(h->index, a < b ? a : b, a < b ? b : a);
}

static void carry_impulses(const struct ccp_legacy *shared, const struct heirs *heirs,
                           struct ccp_frame *frame)
{
	const struct ccp_world world = ccp_world_of(frame);
	const double rescale = world.time_step / world.impulse_step;
	const double factors[2] = {rescale, -rescale};
	const size_t count = ccp_rows(frame, CCP_CONTACTS);
	vec3 *impulse = ccp_get(frame, CCP_CONTACT_IMPULSE);
	CCP_PARALLEL_FOR(count)
	for (size_t c = 0; c < count; c++)
		impulse[c] = vec_of(0, 0, 0);

	const struct ccp_legacy legacy = *shared;
	const struct heirs h = *heirs;
#pragma omp parallel for firstprivate(legacy, h, impulse) if (legacy.table.rows > 4096)
	for (size_t old = 0; old < legacy.table.rows; old++) {
		bool swapped = false;
		const uint32_t c = heir_of(&h, legacy.rows[old], legacy.feature[old], &swapped);
		if (c != CCP_NO_ROW)
			impulse[c] = vec_scale(legacy.impulse[old], factors[swapped]);
	}
}

static bool carry_column(const struct ccp_legacy *legacy, const struct ccp_column *from,
                         const struct heirs *heirs, struct ccp_table *table, struct ccp_error *err)
{
	const struct ccp_column *to = ccp_column_add(table, from->name, from->type, from->width, err);
	if (!to)
		return false;
	const size_t size = ccp_cell_size(from);
	memset(to->data, 0, table->rows * size);
	for (size_t old = 0; old < legacy->table.rows; old++) {
		bool swapped = false;
		const uint32_t c = heir_of(heirs, legacy->rows[old], legacy->feature[old], &swapped);
		if (c != CCP_NO_ROW)
			memcpy((char *)to->data + c * size, (char *)from->data + old * size, size);
	}
	return true;
}

bool ccp_legacy_bequeath(const struct ccp_legacy *legacy, const uint32_t *order,
                         struct ccp_contact_index index, struct ccp_frame *frame,
                         struct ccp_error *err)
{
	const size_t bodies = ccp_rows(frame, CCP_BODIES);
	const struct heirs heirs = {index, ccp_alloc(bodies, sizeof(uint32_t)), bodies};
	if (!heirs.new_row)
		return CCP_FAIL_MEMORY(err);
	CCP_PARALLEL_FOR(bodies)
	for (size_t i = 0; i < bodies; i++)
		heirs.new_row[order[i]] = (uint32_t)i;

	carry_impulses(legacy, &heirs, frame);
	bool ok = true;
	for (size_t i = 0; ok && i < legacy->table.count; i++)
		ok = carry_column(legacy, &legacy->table.columns[i], &heirs, &frame->tables[CCP_CONTACTS],
		                  err);
	free(heirs.new_row);
	return ok;
}
