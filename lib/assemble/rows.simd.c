#include "assemble/rows.h"

#include "backend/cpu/columns.h"
#include "physics/material.h"

/* In radii a step. */
static const double DEFAULT_RECOVERY = 1e-3;

/* The normal speed that the gap allows: a gap may close in one step, and an overlap is undone. */
CCP_INLINE lane gap_speed(const struct ccp_assembler *s, lane gap, lane radius)
{
	const lane speed = gap * s->rate;
	switch (s->config.stabilisation) {
	case CCP_SCALED:
		return lane_max(speed, s->config.push_out * speed);
	case CCP_CLAMPED:
		return lane_max(speed, s->config.recovery_speed > 0 ? lane_of(-s->config.recovery_speed)
		                                                    : -DEFAULT_RECOVERY * radius * s->rate);
	default:
		return lane_max(speed, lane_of(0));
	}
}

/* One quad of each of the two sides of each lane's contact. */
CCP_INLINE void load_sides(const struct ccp_side *sides, const struct ccp_pair *rows, size_t count, size_t offset, lane a[4], lane b[4])
{
	wide_quad of_a[LANES];
	wide_quad of_b[LANES];
	CCP_UNROLL
	for (int k = 0; k < LANES; k++) {
		of_a[k] = load_quad((const char *)&sides[rows[row_of_lane(k, count)].a] + offset);
		of_b[k] = load_quad((const char *)&sides[rows[row_of_lane(k, count)].b] + offset);
	}
	quads_to_lanes(of_a, a);
	quads_to_lanes(of_b, b);
}

CCP_INLINE void assemble_lanes(const struct ccp_assembler *s, size_t first, size_t count)
{
	const lane gap = rows_load_reals(s->contacts.gap + first, count);
	struct twist motion;
	lane a[4];
	lane b[4];
	load_sides(s->sides, s->rows + first, count, offsetof(struct ccp_side, velocity), a, b);
	motion.linear = (struct triple){b[0] - a[0], b[1] - a[1], b[2] - a[2]};
	const lane_mask is_pair = a[3] > 0;
	const lane arm = lane_select(is_pair, contact_arm(gap, a[3] + b[3]), lane_of(1));
	const lane speed = gap_speed(s, gap, lane_select(is_pair, lane_min(a[3], b[3]), b[3]));

	load_sides(s->sides, s->rows + first, count, offsetof(struct ccp_side, rim), a, b);
	motion.rim = (struct triple){b[0] + a[0], b[1] + a[1], b[2] + a[2]};
	lane friction = {0};
	for (int k = 0; k < LANES; k++)
		friction[k] = mixed_friction(a[3][k], b[3][k]);

	const struct triple normal = rows_load_vecs(s->contacts.normal + first, count);
	const struct contact c = {normal, triple_scale(normal, speed), arm, friction};
	rows_store_vecs(s->contacts.r + first, count, contact_velocity(&c, motion));
	rows_store_reals(s->contacts.arm + first, count, arm);
	rows_store_reals(s->contacts.friction + first, count, friction);
	if (s->post_r)
		rows_store_reals(s->post_r + first, count, lane_min(gap, lane_of(0)) * s->rate);
}

void CCP_FOR_ISA(ccp_assemble_rows)(const struct ccp_assembler *assembler, struct ccp_span contacts)
{
	const struct ccp_assembler s = *assembler;
	FOR_LANES_OF(contacts, assemble_lanes, &s);
}
