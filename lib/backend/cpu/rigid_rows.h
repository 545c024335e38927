/* Rows with couplings, from a problem into lanes, and their bodies' records. */
#pragma once

CCP_INLINE struct body_state gather_body(const real *records, const uint32_t *handles)
{
	lane v[PILE];
	CCP_UNROLL
	for (int k = 0; k < PILE; k++)
		v[k] = pile_load(records, handles, k);
	pile_to_lanes(v);
	return (struct body_state){{v[0], v[1], v[2]}, v[3], {v[4], v[5], v[6]}, v[7]};
}

CCP_INLINE struct pair_state gather(const real *records, struct ends ends)
{
	return pair_state_of(gather_body(records, ends.a), gather_body(records, ends.b));
}

CCP_INLINE void scatter_body(real *records, const uint32_t *handles, struct triple linear,
                             struct triple rim)
{
	lane v[PILE];
	pile_of_load(v, linear, rim);
	CCP_UNROLL
	for (int k = 0; k < PILE; k++)
		pile_gain(records, handles, k, v[k]);
}

CCP_INLINE void scatter(real *records, struct ends ends, struct twist load)
{
	scatter_body(records, ends.a, triple_scale(load.linear, lane_of(-1)), load.rim_a);
	scatter_body(records, ends.b, load.linear, load.rim_b);
}

/* Four doubles from each of the items that `index` lists. */
CCP_INLINE void gather_quads(const void *items, size_t size, const uint32_t *index, wide_quad scale,
                             lane v[4])
{
	wide_quad quads[LANES];
	CCP_UNROLL
	for (int k = 0; k < LANES; k++)
		quads[k] = load_quad((const char *)items + index[k] * size) * scale;
	quads_to_lanes(quads, v);
}

CCP_INLINE struct arms gather_root(const mat3 *roots, const uint32_t *bodies)
{
	const wide_quad ones = {1, 1, 1, 1};
	lane x[4];
	lane y[4];
	lane z[4];
	gather_quads(&roots->x, sizeof *roots, bodies, ones, x);
	gather_quads(&roots->y, sizeof *roots, bodies, ones, y);
	gather_quads(&roots->y.z, sizeof *roots, bodies, ones, z);
	return (struct arms){{x[0], x[1], x[2]}, {y[0], y[1], y[2]}, {z[1], z[2], z[3]}};
}

CCP_INLINE void prefetch_contact(const struct ccp_schedule *s, size_t slot,
                                 const struct ccp_problem *problem)
{
	prefetch_rows(s, slot, problem->normal, sizeof(vec3));
	prefetch_rows(s, slot, problem->coupling, sizeof *problem->coupling);
}

CCP_INLINE void gather_bounds(struct contact *c, const struct ccp_problem *p,
                              const struct picks *picks)
{
	const double per_impulse = 1 / (p->speed_unit * p->mass_unit);
	lane bounds[4];
	gather_quads(&p->coupling->cap, sizeof *p->coupling, picks->index,
	             (wide_quad){per_impulse, per_impulse, per_impulse, p->mass_unit}, bounds);
	c->friction = gather_friction(p, picks);
	c->cap = lane_min(bounds[0], LANE_BOUNDLESS) * picks->present;
	c->lower = lane_max(bounds[1], -LANE_BOUNDLESS) * picks->present;
	c->upper = lane_min(bounds[2], LANE_BOUNDLESS) * picks->present;
	c->softness = bounds[3];
}

/* A row of the problem, without its r and its block. */
CCP_INLINE void gather_contact(struct contact *c, const struct ccp_problem *p,
                               const struct picks *picks)
{
	const struct ccp_coupling *all = p->coupling;
	uint32_t of_a[LANES];
	uint32_t of_b[LANES];
	for (int k = 0; k < LANES; k++) {
		of_a[k] = p->rows[picks->index[k]].a;
		of_b[k] = p->rows[picks->index[k]].b;
	}
	lane a[4];
	lane b[4];
	gather_quads(&all->lever_a, sizeof *all, picks->index, (wide_quad){-1, -1, -1, -1}, a);
	gather_quads(&all->lever_b, sizeof *all, picks->index, (wide_quad){1, 1, 1, 1}, b);
	c->normal = gather_vecs(p->normal, picks->index, 1);
	c->linear = lane_select(a[3] < 0, lane_of(0), lane_of(1));
	c->a = arms_of(gather_root(p->root, of_a), (struct triple){a[0], a[1], a[2]}, a[3]);
	c->b = arms_of(gather_root(p->root, of_b), (struct triple){b[0], b[1], b[2]}, -a[3]);
	gather_bounds(c, p, picks);
}

#ifndef CCP_SINGLE
/* The same of consecutive rows. */
CCP_INLINE void contact_of_rows(struct contact *c, const struct ccp_problem *p, size_t first,
                                size_t count, lane present)
{
	struct picks picks = {.present = present};
	for (int k = 0; k < LANES; k++)
		picks.index[k] = (uint32_t)(first + row_of_lane(k, count));
	gather_contact(c, p, &picks);
}
#endif
