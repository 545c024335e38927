/* A pair that may become a contact, as one number. Contacts come in the order of their links. */
#pragma once

#include "physics/wall.h"

/* The high half is a body, and the low half a higher body or a wall's feature. */
CCP_INLINE uint32_t ccp_link_body(uint64_t link)
{
	return (uint32_t)(link >> 32);
}

CCP_INLINE uint32_t ccp_link_other(uint64_t link)
{
	return (uint32_t)link;
}

CCP_INLINE uint64_t ccp_link_between(uint32_t one, uint32_t other)
{
	return one < other ? (uint64_t)one << 32 | other : (uint64_t)other << 32 | one;
}

CCP_INLINE uint32_t ccp_wall_partner(size_t bodies, size_t wall, int feature)
{
	return (uint32_t)(bodies + wall * WALL_FEATURES + (size_t)feature);
}
