/* What the kernels that look at shapes ask of a body. */
#pragma once

#include "backend/kernels/touching.h"
#include "physics/envelope.h"

CCP_INLINE uint32_t parts_at(const struct ccp_view *v, size_t body)
{
	return ccp_is_sphere(&v->bodies, body) ? 0 : v->shapes.parts[v->bodies.shape_row[body]].count;
}

CCP_INLINE double rim_at(const struct ccp_view *v, size_t body)
{
	return v->world.time_step * v->bodies.radius[body] * vec_length(v->bodies.spin[body]);
}

/* A sphere's turning moves its surface nowhere. */
CCP_INLINE double sweep_at(const struct ccp_view *v, size_t body)
{
	return ccp_is_sphere(&v->bodies, body) ? 0 : rim_at(v, body);
}

/* How far a body may stray from its path towards another. */
CCP_INLINE double reach_at(const struct ccp_touching *k, size_t body)
{
	return real_max((double)pair_margin(k->margin[body], k->v.bodies.radius[body]),
	                sweep_at(&k->v, body));
}
