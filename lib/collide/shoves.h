/* The first shoves: those between bodies that touch on their free paths. */
#pragma once

#include "backend/cpu/isa.h"
#include "collide/envelope.h"

/* Finds each link's room. Bodies that touch push each other by their relative travel. Threads may
 * run this at once. */
typedef void ccp_links_measure(const struct ccp_envelope *envelope, const uint64_t *links,
                               size_t count, float *room);

CCP_DECLARE_FOR_ISAS(ccp_links_measure, ccp_links_measure);
