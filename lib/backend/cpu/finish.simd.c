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

CCP_INLINE void tally_lanes(struct tally *tally, const struct ccp_problem *p, size_t first,
                            const vec3 *impulses, const real *records)
{
	static const uint32_t in_order[] = {0, 1, 2, 3, 4, 5, 6, 7};
	uint32_t a[LANES];
	uint32_t b[LANES];
	CCP_UNROLL
	for (size_t k = 0; k < LANES; k++) {
		a[k] = handle_of(p->rows[first + k].a);
		b[k] = handle_of(p->rows[first + k].b);
	}
	const struct contact c = {
		.normal = gather_vecs(p->normal + first, in_order, 1),
		.r = gather_vecs(p->r + first, in_order, 1 / p->speed_unit),
		.arm = lane_load(p->arm + first),
		.friction = p->friction ? lane_load(p->friction + first) : lane_of(0),
	};
	const struct triple impulse =
		gather_vecs(impulses + first, in_order, 1 / (p->speed_unit * p->mass_unit));
	tally_contact(tally, &c, impulse, gather(records, (struct ends){a, b}), lane_of(!p->coulomb));
}

/* Pads the last few contacts with ones that have no normal and no r, and so add nothing. */
static void tally_rest(struct tally *tally, struct ccp_problem p, struct ccp_span rest,
                       const vec3 *impulses, const real *records)
{
	struct ccp_pair rows[LANES] = {0};
	vec3 vecs[3][LANES] = {0};
	double reals[2][LANES] = {0};
	for (size_t c = rest.begin, k = 0; c < rest.end; c++, k++) {
		rows[k] = p.rows[c];
		vecs[0][k] = p.normal[c];
		vecs[1][k] = p.r[c];
		vecs[2][k] = impulses[c];
		reals[0][k] = p.arm[c];
		reals[1][k] = p.friction ? p.friction[c] : 0;
	}
	p.rows = rows;
	p.normal = vecs[0];
	p.r = vecs[1];
	p.arm = reals[0];
	p.friction = reals[1];
	tally_lanes(tally, &p, 0, vecs[2], records);
}

static void measure(const struct ccp_problem *shared, const vec3 *impulses, const void *records,
                    struct ccp_span contacts, struct ccp_measure *sums)
{
	const struct ccp_problem problem = *shared;
	struct tally tally = {0};
	for (; contacts.begin + LANES <= contacts.end; contacts.begin += LANES)
		tally_lanes(&tally, &problem, contacts.begin, impulses, records);
	if (contacts.begin < contacts.end)
		tally_rest(&tally, problem, contacts, impulses, records);
	*sums = tally_sum(&tally);
}

const struct ccp_finishers CCP_FOR_ISA(ccp_finishers) = {commit, measure};
