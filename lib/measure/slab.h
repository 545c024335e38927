/* The share of a convex part that lies between two parallel planes, in closed form. Most bodies
 * that a region or a profile cuts are cut so. */
#pragma once

#include "physics/narrow/convex.h"

static inline bool ccp_has_slab_form(const struct convex *part)
{
	return part->kind != CCP_CAPSULE;
}

/* Of the part, behind a plane with a unit normal. */
double ccp_share_below(const struct convex *part, struct ccp_plane plane);
