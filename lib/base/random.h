/* Counter-based random numbers: a draw depends on the seed and its index alone. */
#pragma once

#include "base/vec.h"

#include <stdint.h>

struct ccp_random {
	uint64_t seed, counter;
};

/* The SplitMix64 finaliser: a bijection that spreads every bit. */
CCP_INLINE uint64_t ccp_mix(uint64_t bits)
{
	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
	return bits ^ (bits >> 31);
}

static inline uint64_t ccp_random_bits(struct ccp_random *random)
{
	return ccp_mix(ccp_mix(random->seed) + ++random->counter * 0x9e3779b97f4a7c15U);
}

/* Uniform in [low, high). */
static inline double ccp_random_between(struct ccp_random *random, double low, double high)
{
	return low + (high - low) * ((double)(ccp_random_bits(random) >> 11) * 0x1p-53);
}
