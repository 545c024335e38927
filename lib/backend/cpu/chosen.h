/* Packs the lanes that a mask of bits has chosen side by side, without a branch. Each store may
 * write a whole vector's length. */
#pragma once

#include "backend/cpu/lanes.h"

/* Nibble k of entry m is the place of the k-th set bit of m. */
#define PLACE(m, bit) (((m) >> (bit)&1U) * (bit) << 4 * __builtin_popcount((m) % (1U << (bit))))
#define PLACES(m)                                                                                  \
	(PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) |           \
	 PLACE(m, 7))
#define PLACES_4(m) PLACES(m), PLACES((m) + 1), PLACES((m) + 2), PLACES((m) + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4((m) + 4), PLACES_4((m) + 8), PLACES_4((m) + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16((m) + 16), PLACES_16((m) + 32), PLACES_16((m) + 48)
static const uint32_t set_bit_places[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128),
                                             PLACES_64(192)};

typedef uint32_t octet __attribute__((vector_size(8 * sizeof(uint32_t))));

/* Above its low three bits, each value is rubbish. */
CCP_INLINE octet rough_places(unsigned bits)
{
	return (set_bit_places[bits] - (octet){0}) >> (octet){0, 4, 8, 12, 16, 20, 24, 28};
}

CCP_INLINE size_t bit_count(unsigned bits)
{
	return (size_t)__builtin_popcount(bits);
}

/* Stores `first` + the place of each set bit among eight. */
CCP_INLINE void store_chosen_places(uint32_t *to, uint32_t first, unsigned bits)
{
	const octet places = (rough_places(bits) & 7) + first;
	memcpy(to, &places, sizeof places);
}

#ifdef CCP_SINGLE
CCP_INLINE void lane_store_chosen(void *to, lane values, unsigned bits)
{
#if defined(__AVX512F__)
	_mm512_storeu_ps(to, _mm512_maskz_compress_ps((__mmask16)bits, values));
#elif defined(__AVX2__)
	_mm256_storeu_ps(to, _mm256_permutevar8x32_ps(values, (__m256i)rough_places(bits)));
#else
	uint32_t each[LANES];
	memcpy(each, &values, sizeof each);
	CCP_UNROLL
	for (int k = 0; k < LANES; k++)
		memcpy((uint32_t *)to + k, &each[set_bit_places[bits] >> 4 * k & 3], sizeof *each);
#endif
}
#endif
