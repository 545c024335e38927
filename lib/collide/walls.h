/* Bodies against walls. */
#pragma once

#include "collide/links.h"
#include "physics/approach.h"

/* Pushes the bodies whose free paths meet a wall. */
void ccp_walls_push(const struct ccp_frame *frame, struct ccp_envelope *envelope);

/* Adds a link for each wall feature within a body's envelope. False if memory runs out. */
bool ccp_walls_link(const struct ccp_frame *frame, const struct ccp_envelope *envelope,
                    struct ccp_bins *bins);

/* In the world frame. */
CCP_INLINE struct wall ccp_wall_at(const struct ccp_walls *walls, size_t row)
{
	return (struct wall){(enum ccp_wall_shape)walls->shape[row], &walls->size[row],
	                     walls->position[row], walls->orientation[row]};
}
