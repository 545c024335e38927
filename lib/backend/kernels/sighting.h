/* What a pair of stones is asked, by a kernel or by the lanes of the host. */
#pragma once

#include "backend/kernels/touching.h"
#include "physics/narrow/portal.h"

CCP_INLINE bool links_stones(const struct ccp_touching *k, uint64_t link)
{
	return k->is_stone[ccp_link_body(link)] & k->is_stone[ccp_link_other(link)];
}

/* Stones a and b, in the order of pair_of. */
CCP_INLINE struct ccp_pair stones_of(const struct ccp_view *v, uint64_t link)
{
	const uint32_t one = ccp_link_body(link);
	const uint32_t other = ccp_link_other(link);
	const uint32_t swap = (one ^ other) * (v->bodies.id[one] > v->bodies.id[other]);
	return (struct ccp_pair){one ^ swap, other ^ swap};
}

struct stone_pair {
	vec3 apart;
	double reach;
	vec3 travel;
	double inner;
};

CCP_INLINE struct stone_pair stone_pair_of(const struct ccp_view *v, const struct stone *a,
                                           const struct stone *b)
{
	return (struct stone_pair){vec_add(period_apart(&v->world.period, a->position, b->position),
	                                   vec_sub(b->piece.centre, a->piece.centre)),
	                           a->reach + b->reach, vec_sub(b->travel, a->travel),
	                           a->inner + b->inner};
}

CCP_INLINE struct triple stretched(const struct triple rows[3], struct triple vertex)
{
	return triple_add_scaled(triple_add_scaled(triple_scale(rows[0], vertex.x), rows[1], vertex.y),
	                         rows[2], vertex.z);
}
