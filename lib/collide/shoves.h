/* The passes over links that widen the envelope. Threads may run them at once. */
#pragma once

#include "backend/cpu/isa.h"
#include "collide/envelope.h"

struct ccp_shove_passes {
	/* Finds each link's room. Bodies that touch on their free paths push each other by their
	 * relative travel. */
	void (*measure)(const struct ccp_envelope *envelope, const uint64_t *links, size_t count,
	                float *room);
	/* Each body pushes its neighbours by `pushes`, less the room between them. */
	void (*pass_on)(const struct ccp_envelope *envelope, const float *pushes, const uint64_t *links,
	                size_t count, const float *room);
};

CCP_DECLARE_FOR_ISAS(const struct ccp_shove_passes, ccp_shove_passes);
