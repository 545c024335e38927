/* How two materials meet, for bodies and walls alike. */
#pragma once

#include "frame/views.h"

/* The more slippery surface decides. */
CCP_INLINE double mixed_friction(double a, double b)
{
	return real_min(a, b);
}

CCP_INLINE double smaller_of(const double *column, uint32_t a, uint32_t b)
{
	return column ? real_min(column[a], column[b]) : 0;
}

CCP_INLINE uint32_t material_at(const struct ccp_view *v, size_t row)
{
	return (uint32_t)(row < v->bodies.count ? v->bodies.material[row]
	                                        : v->walls.material[row - v->bodies.count]);
}

/* The table of pairs decides, or else the smaller of each property. */
CCP_INLINE struct ccp_surface surface_between(const struct ccp_view *v, struct ccp_pair rows)
{
	const struct ccp_materials *m = &v->materials;
	const uint32_t a = material_at(v, rows.a);
	const uint32_t b = material_at(v, rows.b);
	for (size_t k = 0; k < m->pairs; k++)
		if ((m->paired[k].a == a && m->paired[k].b == b) ||
		    (m->paired[k].a == b && m->paired[k].b == a))
			return m->pair_surface[k];
	return (struct ccp_surface){mixed_friction(m->friction[a], m->friction[b]),
	                            smaller_of(m->restitution, a, b), smaller_of(m->rolling, a, b),
	                            smaller_of(m->spinning, a, b), smaller_of(m->cohesion, a, b)};
}
