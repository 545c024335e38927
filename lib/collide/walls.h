/* Bodies against walls. */
#pragma once

#include "collide/links.h"

/* Pushes the bodies whose free paths meet a wall. */
void ccp_walls_push(const struct ccp_frame *frame, struct ccp_envelope *envelope);

/* Adds a link for each wall feature within a body's envelope. False if memory runs out. */
bool ccp_walls_link(const struct ccp_frame *frame, const struct ccp_envelope *envelope,
                    struct ccp_bins *bins);

/* In the world frame. */
struct touch ccp_wall_contact(const struct ccp_walls *walls, size_t wall, int feature,
                              const struct ccp_envelope *envelope, size_t body);
