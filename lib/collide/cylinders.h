/* Cylinders against spheres.
 *
 * The search for pairs and the shoves see a cylinder as the sphere within it. Each cylinder is then
 * tried against every body, so there should be few of them. */
#pragma once

#include "collide/links.h"

/* Adds the links that the inner spheres have missed. Refuses a cylinder that comes near a wall or
 * another cylinder. */
bool ccp_cylinders_link(const struct ccp_frame *frame, const struct ccp_envelope *envelope,
                        struct ccp_bins *bins, struct ccp_error *err);

/* Puts right the geometry of the contacts that have a cylinder. */
void ccp_cylinders_touch(const struct ccp_frame *frame);
