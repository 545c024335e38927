/* The last two passes of a solve. They use the frame's own doubles, so that momentum is kept and
 * the impulses lie in their cones to rounding, whatever the precision of the sweeps. */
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
	lane v[4] = {values.x, values.y, values.z, {0}};
	transpose_quads(v);
	real quads[4][LANES];
	memcpy(quads, v, sizeof quads);
	vec3 nowhere;
	CCP_UNROLL
	for (int k = 0; k < LANES; k++)
		memcpy(slots[k] == CCP_EMPTY_SLOT ? &nowhere : to + slots[k], &quads[k % 4][k - k % 4],
		       sizeof *to);
}

static void commit(const struct ccp_layout *layout, size_t task, const void *impulses, bool single,
                   vec3 *solution, void *records)
{
	const struct ccp_problem problem = *layout->problem;
	const lane unit = lane_of(problem.speed_unit * problem.mass_unit);
	const struct ccp_span slots = task_slots(layout, task);
	for (size_t slot = slots.begin; slot < slots.end; slot += LANES) {
		const struct picks picks = picks_of(layout->schedule.slots + slot);
		const struct contact c = gather_contact(&problem, &picks);
		const struct triple rough =
			single ? impulse_widen(impulses, slot) : impulse_load(impulses, slot);
		const struct triple impulse = cone_return(&c, parts_of(rough, c.normal), lane_of(0));
		scatter_vecs(solution, layout->schedule.slots + slot, triple_scale(impulse, unit));
		scatter(records, ends_at(layout->ends, slot), contact_load(&c, impulse));
	}
}

static void measure(const struct ccp_problem *shared, const vec3 *impulses, const void *records,
                    struct ccp_span contacts, struct ccp_measure *sums)
{
	const struct ccp_problem problem = *shared;
	const lane convex = lane_of(!problem.coulomb);
	struct tally tally = {0};
	for (size_t first = contacts.begin; first < contacts.end; first += LANES) {
		uint32_t slots[LANES];
		for (uint32_t k = 0; k < LANES; k++)
			slots[k] = first + k < contacts.end ? (uint32_t)first + k : CCP_EMPTY_SLOT;
		const struct picks picks = picks_of(slots);
		uint32_t a[LANES];
		uint32_t b[LANES];
		for (int k = 0; k < LANES; k++) {
			/* A spare lane joins a body to itself, which moves nothing along the normal. */
			b[k] = problem.rows[picks.index[k]].b;
			a[k] = slots[k] == CCP_EMPTY_SLOT ? b[k] : problem.rows[picks.index[k]].a;
		}
		struct contact c = gather_contact(&problem, &picks);
		c.arm *= picks.present;
		c.r = gather_present(problem.r, &picks, problem.speed_unit);
		const struct triple impulse =
			gather_present(impulses, &picks, problem.speed_unit * problem.mass_unit);
		tally_contact(&tally, &c, impulse, gather(records, (struct ends){a, b}), convex);
	}
	*sums = tally_sum(&tally);
}

const struct ccp_finishers CCP_FOR_ISA(ccp_finishers) = {commit, measure};
