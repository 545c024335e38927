/* The normal, gap and point of contacts between spheres. */
#pragma once

#include "collide/bins.h"
#include "collide/envelope.h"

/* Fills those columns from row `start` on. The row of a link to a wall gets rubbish. */
typedef void ccp_pair_geometry(const struct ccp_envelope *envelope, const struct ccp_pairs *links,
                               const struct ccp_contacts *contacts, size_t start);

CCP_DECLARE_FOR_ISAS(ccp_pair_geometry, ccp_pair_geometry);
