/* The volume of a portion of space, and that of a sphere within it. */
#pragma once

#include "frame/zone.h"

/* After x, y and z. */
enum { CCP_RADIAL = 3 };

/* As a zone, but its axis need not be in its middle, so that a slice of one is one too. */
struct ccp_portion {
	vec3 low, high, axis;
	double inner_radius, outer_radius; /* the outer one is infinite for a box */
};

struct ccp_portion ccp_portion_of(const struct ccp_zone *zone);

static inline double ccp_portion_distance(const struct ccp_portion *portion, vec3 point)
{
	const vec3 d = vec_sub(point, portion->axis);
	return sqrt(d.x * d.x + d.y * d.y);
}

/* A point on the face between two portions is in the higher or the outer one. */
bool ccp_portion_holds(const struct ccp_portion *portion, vec3 point);

double ccp_portion_volume(const struct ccp_portion *portion);

/* Of the unit sphere, between two levels from -1 to 1. */
static inline double ccp_sphere_share_between(double low, double high)
{
	return (high * (3 - high * high) - low * (3 - low * low)) / 4;
}

/* The share of a sphere that is inside: exact if the faces that cut it are flat and parallel, and
 * otherwise within 1e-3. */
double ccp_portion_share(const struct ccp_portion *portion, vec3 centre, double radius);
