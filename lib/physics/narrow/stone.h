/* A stone is a body that is one box, or one hull of few vertices. Pairs of them are most of the
 * work in gravel, so each is placed just once in a step, and a portal mostly spares them GJK. */
#pragma once

#include "physics/narrow/convex.h"

enum { PORTAL_VERTICES = 32 };

enum portal_verdict { PORTAL_UNKNOWN, PORTAL_OUT_OF_REACH, PORTAL_ON_SURFACE };

struct stone {
	struct convex piece; /* in the world's axes, about the body's position */
	vec3 position, travel;
	double reach, least_margin, inner;
	mat3 stretch; /* turns and scales its `vertex`, which for a box is that of a cube */
};

/* What a portal found for a pair. */
struct sighting {
	uint16_t name[3], verdict;
};
