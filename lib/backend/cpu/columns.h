/* Between a frame's columns of doubles and lanes. */
#pragma once

#include "backend/cpu/transpose.h"

typedef real quad __attribute__((vector_size(4 * sizeof(real))));
typedef double wide_quad __attribute__((vector_size(4 * sizeof(double))));

/* The fourth value is 0. */
CCP_INLINE wide_quad load_vec(const vec3 *from)
{
#if defined(__AVX512F__)
	return _mm256_maskz_loadu_pd(7, from);
#elif defined(__AVX2__)
	return _mm256_maskload_pd(&from->x, _mm256_set_epi64x(0, -1, -1, -1));
#else
	return (wide_quad){from->x, from->y, from->z, 0};
#endif
}

#if LANES > 4
/* Quad k, and those 4, 8 and 12 further on, as far as a vector holds them. */
CCP_INLINE lane join_quads(const wide_quad *q)
{
#ifndef __AVX512F__
	return _mm256_set_m128(_mm256_cvtpd_ps(q[4]), _mm256_cvtpd_ps(q[0]));
#else
	const __m512d low = _mm512_insertf64x4(_mm512_castpd256_pd512(q[0]), q[4], 1);
#if LANES == 8
	return low;
#else
	const __m512d high = _mm512_insertf64x4(_mm512_castpd256_pd512(q[8]), q[12], 1);
	return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high),
	                          1);
#endif
#endif
}
#else
CCP_INLINE lane join_quads(const wide_quad *q)
{
	return __builtin_convertvector(q[0], quad);
}
#endif

/* Lane k of vector i becomes value i of quad k. */
CCP_INLINE void quads_to_lanes(const wide_quad quads[LANES], lane v[4])
{
	CCP_UNROLL
	for (int k = 0; k < 4; k++)
		v[k] = join_quads(quads + k);
	transpose_quads(v);
}

/* The vec3s that `index` lists, times `scale`, which is applied in double. */
CCP_INLINE struct triple gather_vecs(const vec3 *from, const uint32_t *index, double scale)
{
	wide_quad quads[LANES];
	CCP_UNROLL
	for (int k = 0; k < LANES; k++)
		quads[k] = load_vec(from + index[k]) * scale;
	lane v[4];
	quads_to_lanes(quads, v);
	return (struct triple){v[0], v[1], v[2]};
}

/* Plain loads beat the hardware's gather. */
CCP_INLINE lane gather_reals(const double *from, const uint32_t *index)
{
	typedef double wide_lane __attribute__((vector_size(LANES * sizeof(double))));
#define FOUR_FROM(k)                                                                               \
	from[index[k]], from[index[(k) + 1]], from[index[(k) + 2]], from[index[(k) + 3]]
	const wide_lane values = {
		FOUR_FROM(0),
#if LANES > 4
		FOUR_FROM(4),
#endif
#if LANES > 8
		FOUR_FROM(8),
		FOUR_FROM(12)
#endif
	};
#undef FOUR_FROM
	return __builtin_convertvector(values, lane);
}

CCP_INLINE wide_quad load_quad(const void *from)
{
	wide_quad values;
	memcpy(&values, from, sizeof values);
	return values;
}

#ifndef CCP_SINGLE
CCP_INLINE void lanes_to_quads(lane v[4], wide_quad quads[LANES])
{
	transpose_quads(v);
	CCP_UNROLL
	for (int k = 0; k < 4; k++) {
#if LANES == 4
		quads[k] = v[k];
#else
		quads[k] = _mm512_castpd512_pd256(v[k]);
		quads[k + 4] = _mm512_extractf64x4_pd(v[k], 1);
#endif
	}
}

CCP_INLINE void triple_to_quads(struct triple values, wide_quad quads[LANES])
{
	lane v[4] = {values.x, values.y, values.z, values.z};
	lanes_to_quads(v, quads);
}

CCP_INLINE void store_vec(vec3 *to, wide_quad values)
{
	*to = (vec3){values[0], values[1], values[2]};
}

/* The rest take `count` consecutive rows: a constant LANES, or fewer at a column's end. Spare lanes
 * repeat the last row. */
CCP_INLINE size_t row_of_lane(int k, size_t count)
{
	return (size_t)k < count ? (size_t)k : count - 1;
}

CCP_INLINE struct triple rows_load_vecs(const vec3 *from, size_t count)
{
	wide_quad quads[LANES];
	CCP_UNROLL
	for (int k = 0; k < LANES; k++)
		quads[k] = (size_t)k + 1 < count ? load_quad(from + k) : load_vec(from + count - 1);
	lane v[4];
	quads_to_lanes(quads, v);
	return (struct triple){v[0], v[1], v[2]};
}

CCP_INLINE void rows_store_vecs(vec3 *to, size_t count, struct triple values)
{
	wide_quad quads[LANES];
	triple_to_quads(values, quads);
	CCP_UNROLL
	for (size_t k = 0; k < LANES; k++) {
		if (k + 1 < count)
			memcpy(to + k, &quads[k], sizeof quads[k]);
		else if (k < count)
			store_vec(to + k, quads[k]);
	}
}

CCP_INLINE lane rows_load_reals(const double *from, size_t count)
{
	if (count == LANES)
		return lane_load(from);
	lane values = {0};
	for (int k = 0; k < LANES; k++)
		values[k] = from[row_of_lane(k, count)];
	return values;
}

CCP_INLINE void rows_store_reals(double *to, size_t count, lane values)
{
	memcpy(to, &values, count * sizeof *to);
}

/* How far ahead a pass asks for its rows, which in a large scene come from memory. */
enum { ROWS_AHEAD = 48 };

/* Calls step(arguments…, first row, count) along a span of rows. */
#define FOR_LANES_OF(span, step, ...)                                                              \
	do {                                                                                           \
		size_t first_ = (span).begin;                                                              \
		for (; first_ + LANES <= (span).end; first_ += LANES)                                      \
			step(__VA_ARGS__, first_, LANES);                                                      \
		if (first_ < (span).end)                                                                   \
			step(__VA_ARGS__, first_, (span).end - first_);                                        \
	} while (0)
#endif
