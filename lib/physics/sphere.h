/* A solid, uniform sphere. */
#pragma once

#include "base/vec.h"

/* The moment of inertia over mass × radius². */
#define SPHERE_INERTIA 0.4

CCP_INLINE double sphere_volume(double radius)
{
	return 4.0 / 3 * CCP_PI * radius * radius * radius;
}
