/* Three-vectors and unit quaternions, passed by value. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Both are for arithmetic that C and CUDA share. A routine is too large to copy into its callers.
 */
#ifdef __CUDACC__
#define CCP_INLINE static inline __host__ __device__
#define CCP_ROUTINE static __noinline__ __host__ __device__
#else
#define CCP_INLINE static inline __attribute__((always_inline))
#define CCP_ROUTINE static inline
#endif

#define CCP_PI 3.14159265358979323846

typedef struct {
	double x, y, z;
} vec3;

typedef struct {
	double w, x, y, z;
} quat;

/* Unlike fmin and fmax these are single instructions; they return b if either is NaN. */
CCP_INLINE double real_min(double a, double b)
{
	return a < b ? a : b;
}

CCP_INLINE double real_max(double a, double b)
{
	return a > b ? a : b;
}

CCP_INLINE double real_clamp(double value, double low, double high)
{
	return real_min(real_max(value, low), high);
}

/* The place of the lowest set bit; there must be one. */
CCP_INLINE int lowest_bit(unsigned bits)
{
#ifdef __CUDA_ARCH__
	return __ffs((int)bits) - 1;
#else
	return __builtin_ctz(bits);
#endif
}

/* Adds to a count that threads share, and returns what it was. */
// NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes to it
CCP_INLINE uint32_t ccp_count_on(uint32_t *count, uint32_t more)
{
#ifdef __CUDA_ARCH__
	return atomicAdd(count, more);
#else
	return __atomic_fetch_add(count, more, __ATOMIC_RELAXED);
#endif
}

CCP_INLINE vec3 vec_of(double x, double y, double z)
{
	const vec3 v = {x, y, z};
	return v;
}

CCP_INLINE vec3 vec_add(vec3 a, vec3 b)
{
	return vec_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

CCP_INLINE vec3 vec_sub(vec3 a, vec3 b)
{
	return vec_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

CCP_INLINE vec3 vec_scale(vec3 a, double s)
{
	return vec_of(a.x * s, a.y * s, a.z * s);
}

CCP_INLINE vec3 vec_times(vec3 a, vec3 b)
{
	return vec_of(a.x * b.x, a.y * b.y, a.z * b.z);
}

/* a + s b */
CCP_INLINE vec3 vec_add_scaled(vec3 a, vec3 b, double s)
{
	return vec_of(a.x + b.x * s, a.y + b.y * s, a.z + b.z * s);
}

CCP_INLINE vec3 vec_min(vec3 a, vec3 b)
{
	return vec_of(real_min(a.x, b.x), real_min(a.y, b.y), real_min(a.z, b.z));
}

CCP_INLINE vec3 vec_max(vec3 a, vec3 b)
{
	return vec_of(real_max(a.x, b.x), real_max(a.y, b.y), real_max(a.z, b.z));
}

CCP_INLINE double vec_dot(vec3 a, vec3 b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

CCP_INLINE vec3 vec_cross(vec3 a, vec3 b)
{
	return vec_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

CCP_INLINE double vec_length(vec3 a)
{
	return sqrt(vec_dot(a, a));
}

/* `otherwise` serves for a vector of no length. */
CCP_INLINE vec3 unit_or(vec3 v, vec3 otherwise)
{
	const double length = vec_length(v);
	return length > 0 ? vec_scale(v, 1 / length) : otherwise;
}

CCP_INLINE vec3 any_perpendicular(vec3 v)
{
	return unit_or(fabs(v.x) > fabs(v.z) ? vec_of(-v.y, v.x, 0) : vec_of(0, -v.z, v.y),
	               vec_of(0, 0, 1));
}

/* Of a unit axis. */
CCP_INLINE vec3 part_across(vec3 v, vec3 axis)
{
	return vec_add_scaled(v, axis, -vec_dot(v, axis));
}

CCP_INLINE vec3 nearest_on_segment(vec3 from, vec3 to, vec3 point)
{
	const vec3 along = vec_sub(to, from);
	const double square = vec_dot(along, along);
	const double share = square > 0 ? vec_dot(vec_sub(point, from), along) / square : 0;
	return vec_add_scaled(from, along, real_clamp(share, 0, 1));
}

CCP_INLINE bool vec_is_zero(vec3 a)
{
	return a.x == 0 && a.y == 0 && a.z == 0;
}

CCP_INLINE quat quat_inverse(quat q)
{
	const quat inverse = {q.w, -q.x, -q.y, -q.z};
	return inverse;
}

/* Turns by b, and then by a. */
CCP_INLINE quat quat_multiply(quat a, quat b)
{
	const quat product = {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
	                      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
	                      a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
	                      a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x};
	return product;
}

CCP_INLINE double quat_norm_squared(quat q)
{
	return q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z;
}

CCP_INLINE quat quat_normalise(quat q)
{
	const double s = 1 / sqrt(quat_norm_squared(q));
	const quat unit = {q.w * s, q.x * s, q.y * s, q.z * s};
	return unit;
}

CCP_INLINE vec3 quat_rotate(quat q, vec3 v)
{
	const vec3 axis = {q.x, q.y, q.z};
	const vec3 twice = vec_scale(vec_cross(axis, v), 2);
	return vec_add(vec_add_scaled(v, twice, q.w), vec_cross(axis, twice));
}
