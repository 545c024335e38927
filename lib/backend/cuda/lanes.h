/* lib/physics with a thread for a lane: in floats if the file defines CCP_SINGLE, else in doubles.
 */
#pragma once

#include "backend/cuda/platform.h"

#if defined(CCP_RIGID) && defined(CCP_SINGLE)
#define LANE_SPACE rigid_in_single
#elif defined(CCP_RIGID)
#define LANE_SPACE rigid_in_double
#elif defined(CCP_SINGLE)
#define LANE_SPACE in_single
#else
#define LANE_SPACE in_double
#endif

#ifdef CCP_SINGLE
#define LANE_TINY 1e-30F
#else
#define LANE_TINY 1e-280
#endif

/* The namespace keeps the types of the precisions and the kinds of row apart. */
namespace LANE_SPACE
{
#ifdef CCP_SINGLE
using real = float;
#else
using real = double;
#endif
using lane = real;
using lane_mask = bool;

CCP_INLINE lane lane_of(real value)
{
	return value;
}

CCP_INLINE lane lane_select(bool chosen, lane yes, lane no)
{
	return chosen ? yes : no;
}

CCP_INLINE lane lane_min(lane a, lane b)
{
	return a < b ? a : b;
}

CCP_INLINE lane lane_max(lane a, lane b)
{
	return a > b ? a : b;
}

CCP_INLINE lane lane_sqrt(lane a)
{
	return sqrt(a);
}

CCP_INLINE lane lane_rsqrt(lane a)
{
#ifdef __CUDA_ARCH__
	return rsqrt(a);
#else
	return 1 / sqrt(a);
#endif
}

CCP_INLINE double lane_sum(lane a)
{
	return a;
}

#include "backend/tally.h"
#include "backend/update.h"
#include "physics/passage.h"
#if !defined(CCP_SINGLE) && !defined(CCP_RIGID)
#include "physics/row.h"
#endif

CCP_INLINE triple triple_of(vec3 v)
{
	return {static_cast<real>(v.x), static_cast<real>(v.y), static_cast<real>(v.z)};
}

CCP_INLINE vec3 vec_from(triple t)
{
	return {t.x, t.y, t.z};
}

CCP_INLINE ccp_measure measure_contact(const contact &c, triple impulse, pair_state pair,
                                       bool coulomb)
{
	tally sums = {};
	const probe p = probe_contact(&sums, &c, impulse, pair, coulomb);
	tally_correction(&sums, c.normal, impulse, p.block, cone_return(&c, p.trial, p.lift));
	return tally_sum(&sums);
}
} // namespace LANE_SPACE

using namespace LANE_SPACE;
