#pragma once

#include "base/vec.h"

/* The more slippery surface decides, for bodies and walls alike. */
CCP_INLINE double mixed_friction(double a, double b)
{
	return real_min(a, b);
}
