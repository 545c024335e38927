/* Between records, which hold one body, and lanes, which hold one component of several contacts.
 *
 * Hardware gathers are slow, so whole records are loaded and shuffled. Two spheres
 * are combined first, which halves the shuffles. A pile is eight vectors that hold LANES records
 * between them, in quads of x, y, z and a coefficient. */
#pragma once

#include "backend/cpu/kernels.h"
#include "backend/cpu/lanes.h"
#include "physics/contact.h"

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (lane_mask){__VA_ARGS__})
#endif

/* The same pattern in each quad of a vector. */
#if LANES == 4
#define QUADS(i, j, k, l) i, j, k, l
#elif LANES == 8
#define QUADS(i, j, k, l) i, j, k, l, (i) + 4, (j) + 4, (k) + 4, (l) + 4
#define EVEN_QUADS 0, 1, 2, 3, 8, 9, 10, 11
#define ODD_QUADS 4, 5, 6, 7, 12, 13, 14, 15
#else
#define QUADS(i, j, k, l)                                                                          \
	i, j, k, l, (i) + 4, (j) + 4, (k) + 4, (l) + 4, (i) + 8, (j) + 8, (k) + 8, (l) + 8, (i) + 12,  \
		(j) + 12, (k) + 12, (l) + 12
#define EVEN_QUADS 0, 1, 2, 3, 16, 17, 18, 19, 8, 9, 10, 11, 24, 25, 26, 27
#define ODD_QUADS 4, 5, 6, 7, 20, 21, 22, 23, 12, 13, 14, 15, 28, 29, 30, 31
#endif

enum { PILE = 8 };

/* Records are addressed by these, which x86 can scale to bytes without an instruction. */
CCP_INLINE uint32_t handle_of(uint32_t record)
{
	return record * CCP_HANDLES_A_RECORD;
}

CCP_INLINE size_t handle_offset(uint32_t handle)
{
	return (size_t)handle * (CCP_RECORD / CCP_HANDLES_A_RECORD);
}

/* Vector k of the pile of the records that `handles` lists. */
CCP_INLINE lane pile_load(const real *records, const uint32_t *handles, int k)
{
#if LANES == 4
	return lane_load(records + handle_offset(handles[k % 4]) + (k - k % 4));
#elif LANES == 8
	return lane_load(records + handle_offset(handles[k]));
#else
	const __m256 low = _mm256_load_ps(records + handle_offset(handles[k]));
	const __m256 high = _mm256_load_ps(records + handle_offset(handles[k + PILE]));
	return _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
#endif
}

CCP_INLINE void pile_store(real *records, const uint32_t *handles, int k, lane values)
{
#if LANES == 4
	lane_store(records + handle_offset(handles[k % 4]) + (k - k % 4), values);
#elif LANES == 8
	lane_store(records + handle_offset(handles[k]), values);
#else
	_mm256_store_ps(records + handle_offset(handles[k]), _mm512_castps512_ps256(values));
	_mm256_store_pd((void *)(records + handle_offset(handles[k + PILE])),
	                _mm512_extractf64x4_pd(_mm512_castps_pd(values), 1));
#endif
}

/* Body a's sign in a twist: its velocity counts against b's, and all else with it. */
CCP_INLINE lane pile_signs(int k)
{
	lane signs = lane_of(1);
	CCP_UNROLL
	for (int i = 0; i < LANES; i++)
		signs[i] = (LANES == 4 ? k < 4 && i < 3 : i % CCP_RECORD < 3) ? -1 : 1;
	return signs;
}

CCP_INLINE void transpose_quads(lane v[4])
{
#ifndef CCP_SINGLE
	/* A quad of doubles spans two 128-bit halves, and each shuffle across them is slow. */
	const lane even01 = SHUFFLE(v[0], v[1], QUADS(0, LANES, 2, LANES + 2));
	const lane odd01 = SHUFFLE(v[0], v[1], QUADS(1, LANES + 1, 3, LANES + 3));
	const lane even23 = SHUFFLE(v[2], v[3], QUADS(0, LANES, 2, LANES + 2));
	const lane odd23 = SHUFFLE(v[2], v[3], QUADS(1, LANES + 1, 3, LANES + 3));
	v[0] = SHUFFLE(even01, even23, QUADS(0, 1, LANES, LANES + 1));
	v[1] = SHUFFLE(odd01, odd23, QUADS(0, 1, LANES, LANES + 1));
	v[2] = SHUFFLE(even01, even23, QUADS(2, 3, LANES + 2, LANES + 3));
	v[3] = SHUFFLE(odd01, odd23, QUADS(2, 3, LANES + 2, LANES + 3));
#else
	const lane low01 = SHUFFLE(v[0], v[1], QUADS(0, LANES, 1, LANES + 1));
	const lane high01 = SHUFFLE(v[0], v[1], QUADS(2, LANES + 2, 3, LANES + 3));
	const lane low23 = SHUFFLE(v[2], v[3], QUADS(0, LANES, 1, LANES + 1));
	const lane high23 = SHUFFLE(v[2], v[3], QUADS(2, LANES + 2, 3, LANES + 3));
	v[0] = SHUFFLE(low01, low23, QUADS(0, 1, LANES, LANES + 1));
	v[1] = SHUFFLE(low01, low23, QUADS(2, 3, LANES + 2, LANES + 3));
	v[2] = SHUFFLE(high01, high23, QUADS(0, 1, LANES, LANES + 1));
	v[3] = SHUFFLE(high01, high23, QUADS(2, 3, LANES + 2, LANES + 3));
#endif
}

/* Sorts the records' first quads from their second ones. It is its own inverse. */
CCP_INLINE void exchange_quads(lane v[PILE])
{
#if LANES > 4
	CCP_UNROLL
	for (int k = 0; k < 4; k++) {
		const lane even = SHUFFLE(v[k], v[k + 4], EVEN_QUADS);
		v[k + 4] = SHUFFLE(v[k], v[k + 4], ODD_QUADS);
		v[k] = even;
	}
#else
	(void)v;
#endif
}

/* Lane k of vector i becomes value i of record k. */
CCP_INLINE void pile_to_lanes(lane v[PILE])
{
	transpose_quads(v);
	transpose_quads(v + 4);
	exchange_quads(v);
}

/* The handles of the two bodies of each lane's contact. */
struct ends {
	const uint32_t *a, *b;
};

CCP_INLINE void pile_gain(real *records, const uint32_t *handles, int k, lane load)
{
	const lane v = pile_load(records, handles, k);
#if LANES == 4
	const lane coefficients = lane_of(records[handle_offset(handles[k % 4]) + (size_t)(k | 3)]);
#else
	const lane coefficients = SHUFFLE(v, v, QUADS(3, 3, 3, 3));
#endif
	pile_store(records, handles, k, v + coefficients * load);
}

CCP_INLINE void pile_of_load(lane v[PILE], struct triple linear, struct triple rim)
{
	const lane lanes[PILE] = {linear.x, linear.y, linear.z, {0}, rim.x, rim.y, rim.z, {0}};
	CCP_UNROLL
	for (int k = 0; k < PILE; k++)
		v[k] = lanes[k];
	exchange_quads(v);
	transpose_quads(v);
	transpose_quads(v + 4);
}
