#include "assemble/rows.h"

#include "backend/cpu/columns.h"
#include "physics/material.h"
#include "physics/row.h"

/* One quad of each of the two sides of each lane's contact. */
CCP_INLINE void load_sides(const struct ccp_side *sides, const struct ccp_pair *rows, size_t count,
                           size_t offset, lane a[4], lane b[4])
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

CCP_INLINE void prefetch_ahead(const struct ccp_assembler *s, size_t first)
{
	lanes_prefetch(s->contacts.normal, first, sizeof(vec3));
	lanes_prefetch(s->contacts.r, first, sizeof(vec3));
	if (first + LANES > s->contacts.count)
		return;
	CCP_UNROLL
	for (size_t k = 0; k < LANES; k++)
		__builtin_prefetch(&s->sides[s->rows[first + k].b]);
}

CCP_INLINE void assemble_lanes(const struct ccp_assembler *s, size_t first, size_t count)
{
	prefetch_ahead(s, first + ROWS_AHEAD);
	const lane gap = rows_load_reals(s->contacts.gap + first, count);
	struct twist motion;
	lane a[4];
	lane b[4];
	load_sides(s->sides, s->rows + first, count, offsetof(struct ccp_side, velocity), a, b);
	motion.linear = (struct triple){b[0] - a[0], b[1] - a[1], b[2] - a[2]};
	const lane radii[] = {a[3], b[3]};

	load_sides(s->sides, s->rows + first, count, offsetof(struct ccp_side, rim), a, b);
	motion.rim = (struct triple){b[0] + a[0], b[1] + a[1], b[2] + a[2]};
	lane friction = {0};
	for (int k = 0; k < LANES; k++)
		friction[k] = mixed_friction(a[3][k], b[3][k]);

	const struct triple normal = rows_load_vecs(s->contacts.normal + first, count);
	const struct contact c =
		contact_row(&s->stabiliser, normal, gap, radii[0], radii[1], motion, friction);
	rows_store_vecs(s->contacts.r + first, count, c.r);
	rows_store_reals(s->contacts.arm + first, count, c.arm);
	rows_store_reals(s->contacts.friction + first, count, c.friction);
	if (s->post_r)
		rows_store_reals(s->post_r + first, count, overlap_speed(&s->stabiliser, gap));
}

void CCP_FOR_ISA(ccp_assemble_rows)(const struct ccp_assembler *assembler, struct ccp_span contacts)
{
	const struct ccp_assembler s = *assembler;
	FOR_LANES_OF(contacts, assemble_lanes, &s);
}
