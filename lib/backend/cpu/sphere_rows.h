/* Contacts between spheres, from a problem into lanes, and their bodies' records. */
#pragma once

CCP_INLINE struct pair_state gather(const real *records, struct ends ends)
{
	lane v[PILE];
	CCP_UNROLL
	for (int k = 0; k < PILE; k++)
		v[k] = pile_load(records, ends.b, k) + pile_signs(k) * pile_load(records, ends.a, k);
	pile_to_lanes(v);
	return (struct pair_state){{{v[0], v[1], v[2]}, {v[4], v[5], v[6]}}, v[3], v[7]};
}

/* Each record gains its coefficients times the load. */
CCP_INLINE void scatter(real *records, struct ends ends, struct twist load)
{
	lane v[PILE];
	pile_of_load(v, load.linear, load.rim);
	CCP_UNROLL
	for (int k = 0; k < PILE; k++) {
		pile_gain(records, ends.a, k, pile_signs(k) * v[k]);
		pile_gain(records, ends.b, k, v[k]);
	}
}

CCP_INLINE void prefetch_contact(const struct ccp_schedule *s, size_t slot,
                                 const struct ccp_problem *problem)
{
	prefetch_rows(s, slot, problem->normal, sizeof(vec3));
}

CCP_INLINE void gather_bounds(struct contact *c, const struct ccp_problem *problem,
                              const struct picks *picks)
{
	c->friction = gather_friction(problem, picks);
}

/* A contact of the problem, without its r. */
CCP_INLINE void gather_contact(struct contact *c, const struct ccp_problem *problem,
                               const struct picks *picks)
{
	c->normal = gather_vecs(problem->normal, picks->index, 1);
	c->arm = gather_reals(problem->arm, picks->index);
	gather_bounds(c, problem, picks);
}

#ifndef CCP_SINGLE
/* The same of consecutive rows. */
CCP_INLINE void contact_of_rows(struct contact *c, const struct ccp_problem *p, size_t first,
                                size_t count, lane present)
{
	c->normal = rows_load_vecs(p->normal + first, count);
	c->arm = rows_load_reals(p->arm + first, count);
	c->friction = p->friction ? rows_load_reals(p->friction + first, count) * present : lane_of(0);
}
#endif
