/* The vector type of a *.simd.c file: floats if it defines CCP_SINGLE, else doubles. */
#pragma once

#include "base/threads.h"
#include "base/vec.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef CCP_SINGLE
typedef float real;
typedef int32_t real_bits;
#define TINY 1e-30F
#if defined(__AVX512F__)
#define LANES 16
#define NATIVE(operation) _mm512_##operation##_ps
#elif defined(__AVX2__)
#define LANES 8
#define NATIVE(operation) _mm256_##operation##_ps
#elif defined(__SSE2__)
#define LANES 4
#define NATIVE(operation) _mm_##operation##_ps
#endif
#else
typedef double real;
typedef int64_t real_bits;
#define TINY 1e-280
#if defined(__AVX512F__)
#define LANES 8
#define NATIVE(operation) _mm512_##operation##_pd
#elif defined(__AVX2__)
#define LANES 4
#define NATIVE(operation) _mm256_##operation##_pd
#endif
#endif

#ifndef LANES
#define LANES 4
#endif

#define LANE_TINY lane_of(TINY)
#define CCP_UNROLL CCP_PRAGMA(GCC unroll 16)

typedef real lane __attribute__((vector_size(LANES * sizeof(real))));
typedef real_bits lane_mask __attribute__((vector_size(LANES * sizeof(real))));

CCP_INLINE lane lane_of(real value)
{
	return value - (lane){0};
}

CCP_INLINE lane lane_load(const real *from)
{
	lane values;
	memcpy(&values, from, sizeof values);
	return values;
}

CCP_INLINE void lane_store(real *to, lane values)
{
	memcpy(to, &values, sizeof values);
}

enum { CACHE_LINE = 64 };

/* Asks for LANES items from `first` on, which may lie past the array's end. */
CCP_INLINE void lanes_prefetch(const void *array, size_t first, size_t item_size)
{
	CCP_UNROLL
	for (size_t byte = 0; byte < LANES * item_size; byte += CACHE_LINE)
		__builtin_prefetch((const char *)array + first * item_size + byte);
}

CCP_INLINE lane lane_select(lane_mask mask, lane yes, lane no)
{
	return (lane)((mask & (lane_mask)yes) | (~mask & (lane_mask)no));
}

CCP_INLINE lane lane_min(lane a, lane b)
{
#ifdef NATIVE
	return NATIVE(min)(a, b);
#else
	return lane_select(a < b, a, b);
#endif
}

CCP_INLINE lane lane_max(lane a, lane b)
{
#ifdef NATIVE
	return NATIVE(max)(a, b);
#else
	return lane_select(a > b, a, b);
#endif
}

CCP_INLINE lane lane_sqrt(lane a)
{
#ifdef NATIVE
	return NATIVE(sqrt)(a);
#else
	for (int k = 0; k < LANES; k++)
		a[k] = (real)sqrt((double)a[k]);
	return a;
#endif
}

/* One Newton step doubles the correct bits of a guess at 1 / sqrt(a). At 0 and at infinity the
 * guess is exact and its error is no number, which the minimum drops. */
CCP_INLINE lane refine_rsqrt(lane a, lane guess)
{
	return guess + (guess * (real)0.5) * lane_min(1 - (a * guess) * guess, lane_of(1));
}

/* 1 / sqrt(a) to rounding, for a of at least TINY, up to infinity. */
CCP_INLINE lane lane_rsqrt(lane a)
{
#if defined(__AVX512F__) && defined(CCP_SINGLE)
	return refine_rsqrt(a, NATIVE(rsqrt14)(a));
#elif defined(__AVX512F__)
	return refine_rsqrt(a, refine_rsqrt(a, NATIVE(rsqrt14)(a)));
#else
	return 1 / lane_sqrt(a);
#endif
}

CCP_INLINE double lane_sum(lane a)
{
	double sum = 0;
	for (int k = 0; k < LANES; k++)
		sum += (double)a[k];
	return sum;
}

/* Bit k is set where lane k of the mask is. */
CCP_INLINE unsigned lane_bits(lane_mask mask)
{
#if defined(__AVX512F__) && defined(CCP_SINGLE)
	return _mm512_movepi32_mask((__m512i)mask);
#elif defined(__AVX512F__)
	return _mm512_movepi64_mask((__m512i)mask);
#elif defined(NATIVE)
	return (unsigned)NATIVE(movemask)((lane)mask);
#else
	unsigned bits = 0;
	for (int k = 0; k < LANES; k++)
		bits |= (unsigned)(mask[k] & 1) << k;
	return bits;
#endif
}

CCP_INLINE bool lane_any(lane_mask mask)
{
	return lane_bits(mask) != 0;
}

CCP_INLINE lane_mask lane_not(lane_mask mask)
{
	return ~mask;
}

CCP_INLINE unsigned lane_less_bits(lane a, lane b)
{
#if defined(__AVX512F__) && defined(CCP_SINGLE)
	return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
#elif defined(__AVX512F__)
	return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
#else
	return lane_bits(a < b);
#endif
}
