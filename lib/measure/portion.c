#include "measure/portion.h"

#include "base/memory.h"
#include "physics/sphere.h"

struct ccp_portion ccp_portion_of(const struct ccp_zone *zone)
{
	return (struct ccp_portion){zone->low, zone->high, zone_centre(zone), zone->inner_radius,
	                            zone->outer_radius > 0 ? zone->outer_radius : HUGE_VAL};
}

bool ccp_portion_holds(const struct ccp_portion *portion, vec3 point)
{
	const vec3 low = portion->low;
	const vec3 high = portion->high;
	const double distance = ccp_portion_distance(portion, point);
	return point.x >= low.x && point.x < high.x && point.y >= low.y && point.y < high.y &&
	       point.z >= low.z && point.z < high.z && distance >= portion->inner_radius &&
	       distance < portion->outer_radius;
}

static double half_chord(double radius, double offset)
{
	return sqrt(real_max(0, (radius - offset) * (radius + offset)));
}

/* The area under the unit circle from 0 to u. */
static double under_arc(double u)
{
	return u == 1 ? CCP_PI / 4 : (u * half_chord(1, u) + asin(u)) / 2;
}

/* The signed area of the unit disc within the rectangle from its centre to (u, v). */
static double corner_area(double u, double v)
{
	const double a = real_min(fabs(u), 1);
	const double b = real_min(fabs(v), 1);
	return copysign(a * a + b * b <= 1 ? a * b : under_arc(a) + under_arc(b) - CCP_PI / 4, u * v);
}

/* Of a disc about the origin, within a rectangle. */
static double disc_area(double radius, double u0, double u1, double v0, double v1)
{
	if (radius <= 0 || u0 >= u1 || v0 >= v1)
		return 0;
	u0 /= radius, u1 /= radius, v0 /= radius, v1 /= radius;
	const double area = v0 <= -1 && v1 >= 1 ? 2 * (corner_area(u1, 1) - corner_area(u0, 1))
	                                        : corner_area(u1, v1) - corner_area(u0, v1) -
	                                              corner_area(u1, v0) + corner_area(u0, v0);
	return radius * radius * area;
}

double ccp_portion_volume(const struct ccp_portion *portion)
{
	const vec3 size = vec_sub(portion->high, portion->low);
	const vec3 low = vec_sub(portion->low, portion->axis);
	const vec3 high = vec_sub(portion->high, portion->axis);
	const double outer = isinf(portion->outer_radius)
	                         ? size.x * size.y
	                         : disc_area(portion->outer_radius, low.x, high.x, low.y, high.y);
	return (outer - disc_area(portion->inner_radius, low.x, high.x, low.y, high.y)) * size.z;
}

/* From here on the sphere is the unit sphere, and the box lies within the cube around it. */

/* A slice across x is a disc within a rectangle, whose area is known. The slices are summed by
 * Gauss's rule, in a variable that smooths the square roots at both ends. */
static double sum_slices(vec3 low, vec3 high, vec3 axis, double radius)
{
	static const double rule[][2] = {
		{0.064056892862606, 0.127938195346752}, {0.191118867473616, 0.125837456346828},
		{0.315042679696163, 0.121670472927803}, {0.433793507626045, 0.115505668053726},
		{0.545421471388840, 0.107444270115966}, {0.648093651936976, 0.097618652104114},
		{0.740124191578554, 0.086190161531953}, {0.820001985973903, 0.073346481411080},
		{0.886415527004401, 0.059298584915437}, {0.938274552002733, 0.044277438817420},
		{0.974728555971309, 0.028531388628934}, {0.995187219997021, 0.012341229799987},
	};
	const double half = (high.x - low.x) / 2;
	double sum = 0;
	for (unsigned k = 0; k < 2 * CCP_COUNT(rule); k++) {
		const double t = k % 2 ? rule[k / 2][0] : -rule[k / 2][0];
		const double x = low.x + half * (1 + t * (3 - t * t) / 2);
		const double reach = half_chord(radius, x - axis.x);
		sum += rule[k / 2][1] * 1.5 * (1 - t * t) *
		       disc_area(half_chord(1, x), real_max(low.y, axis.y - reach),
		                 real_min(high.y, axis.y + reach), low.z, high.z);
	}
	return sum * half / sphere_volume(1);
}

/* A thin cylinder, or one that meets a face of the box, puts kinks in the slices' area. */
static double share_by_slices(vec3 low, vec3 high, vec3 axis, double radius)
{
	const double thin = 3;
	const int panels = radius < thin || high.y - low.y < 2 ? 3 : 1;
	const double from = real_max(low.x, axis.x - radius);
	const double width = (real_min(high.x, axis.x + radius) - from) / panels;
	double share = 0;
	for (int k = 0; width > 0 && k < panels; k++) {
		low.x = from + k * width;
		high.x = low.x + width;
		share += sum_slices(low, high, axis, radius);
	}
	return share;
}

static vec3 swapped(vec3 v)
{
	return vec_of(v.y, v.x, v.z);
}

/* Within the box and a solid cylinder. */
static double share_within(vec3 low, vec3 high, vec3 axis, double radius)
{
	const double distance = sqrt(axis.x * axis.x + axis.y * axis.y);
	if (radius == 0 || radius <= distance - 1)
		return 0;
	/* Slices that cross the cylinder's face change more gently than those along it. */
	if (radius < distance + 1)
		return fabs(axis.x) < fabs(axis.y)
		           ? share_by_slices(low, high, axis, radius)
		           : share_by_slices(swapped(low), swapped(high), swapped(axis), radius);
	const vec3 size = vec_sub(high, low);
	if ((size.x < 2) + (size.y < 2) + (size.z < 2) > 1)
		return share_by_slices(low, high, axis, HUGE_VAL);
	return ccp_sphere_share_between(low.x, high.x) * ccp_sphere_share_between(low.y, high.y) *
	       ccp_sphere_share_between(low.z, high.z);
}

double ccp_portion_share(const struct ccp_portion *portion, vec3 centre, double radius)
{
	const double scale = 1 / radius;
	const vec3 low = vec_max(vec_scale(vec_sub(portion->low, centre), scale), vec_of(-1, -1, -1));
	const vec3 high = vec_min(vec_scale(vec_sub(portion->high, centre), scale), vec_of(1, 1, 1));
	if (!(low.x < high.x && low.y < high.y && low.z < high.z))
		return 0;
	const vec3 axis = vec_scale(vec_sub(portion->axis, centre), scale);
	return share_within(low, high, axis, portion->outer_radius * scale) -
	       share_within(low, high, axis, portion->inner_radius * scale);
}
