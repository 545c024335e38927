/* A solid, uniform sphere. */
#pragma once

#include "base/vec.h"

/* The moment of inertia over mass × radius². */
#define SPHERE_INERTIA 0.4

CCP_INLINE double sphere_volume(double radius)
{
	return 4.0 / 3 * CCP_PI * radius * radius * radius;
}

/* Both lever arms of a contact, as a multiple of the radii. They meet at one point between the
 * centres, so that angular momentum is kept whatever the gap. */
CCP_INLINE double sphere_pair_arm(double gap, double radii)
{
	return 1 + gap / radii;
}
