#include "scene/path.h"

#include <float.h>
#include <stdlib.h>

/* Of the path's length, or of a radian. */
static const double ROUNDING = 1e-9;

/* A straight run from one wheel to the next, and then the arc round that one. */
struct leg {
	vec3 start, heading;
	double before; /* the length of the path up to the start */
	double straight, arc;
	double radius;
};

struct route {
	struct leg *legs;
	size_t count;
	vec3 axis;
	double length;
};

/* A wheel's centre lies at its radius from the path, along axis × heading. */
static bool find_run(const struct ccp_path *path, size_t from, struct leg *leg,
                     struct ccp_error *err)
{
	const size_t to = (from + 1) % path->count;
	const struct ccp_wheel *a = &path->wheels[from];
	const struct ccp_wheel *b = &path->wheels[to];
	const vec3 between = vec_sub(b->centre, a->centre);
	const double distance = vec_length(between);
	const double growth = b->radius - a->radius;
	if (fabs(vec_dot(between, path->axis)) > ROUNDING * distance)
		return CCP_FAIL(err,
		                "the path must be square to its axis, but is not from place %zu to %zu",
		                from + 1, to + 1);
	if (!(distance > 0 && distance >= fabs(growth) && isfinite(distance)))
		return CCP_FAIL(err, "no straight line leads from place %zu of the path to place %zu",
		                from + 1, to + 1);
	leg->straight = sqrt((distance - growth) * (distance + growth));
	leg->heading = vec_scale(
		vec_add_scaled(vec_scale(between, leg->straight), vec_cross(path->axis, between), -growth),
		1 / (distance * distance));
	leg->start = vec_add_scaled(a->centre, vec_cross(path->axis, leg->heading), -a->radius);
	leg->radius = b->radius;
	return true;
}

/* A wheel that the path only grazes is not circled. */
static double arc_between(const struct leg *leg, const struct leg *following, vec3 axis)
{
	const double sine = vec_dot(axis, vec_cross(leg->heading, following->heading));
	const double angle =
		atan2(leg->radius < 0 ? -sine : sine, vec_dot(leg->heading, following->heading));
	return fabs(leg->radius) * (angle < -ROUNDING ? angle + 2 * CCP_PI : fmax(angle, 0));
}

static bool find_route(const struct ccp_path *path, struct route *route, struct ccp_error *err)
{
	struct leg *legs = route->legs;
	if (path->count == 1) {
		/* A circle starts at its top, or at its greatest x if it is level. */
		const vec3 axis = path->axis;
		const vec3 level =
			vec_cross(axis, hypot(axis.x, axis.y) > ROUNDING ? vec_of(0, 0, 1) : vec_of(1, 0, 0));
		const double radius = path->wheels[0].radius;
		const vec3 heading = vec_scale(level, 1 / vec_length(level));
		route->length = 2 * CCP_PI * fabs(radius);
		legs[0] =
			(struct leg){vec_add_scaled(path->wheels[0].centre, vec_cross(axis, heading), -radius),
		                 heading, .arc = route->length, .radius = radius};
		return radius != 0 || CCP_FAIL(err, "a path round one place needs a radius");
	}
	for (size_t i = 0; i < route->count; i++)
		if (!find_run(path, i, &legs[i], err))
			return false;
	for (size_t i = 0; i < route->count; i++) {
		if (path->closed || i + 1 < route->count)
			legs[i].arc = arc_between(&legs[i], &legs[(i + 1) % route->count], path->axis);
		legs[i].before = route->length;
		route->length += legs[i].straight + legs[i].arc;
	}
	return true;
}

static vec3 point_at(const struct route *route, double along)
{
	size_t low = 0;
	for (size_t high = route->count; high - low > 1;) {
		const size_t middle = (low + high) / 2;
		*(route->legs[middle].before <= along ? &low : &high) = middle;
	}
	const struct leg *leg = &route->legs[low];
	const double gone = along - leg->before;
	if (gone <= leg->straight || leg->arc == 0)
		return vec_add_scaled(leg->start, leg->heading, gone);
	const double angle = (gone - leg->straight) / leg->radius;
	const vec3 ahead =
		vec_add_scaled(leg->start, leg->heading, leg->straight + leg->radius * sin(angle));
	return vec_add_scaled(ahead, vec_cross(route->axis, leg->heading),
	                      leg->radius * (1 - cos(angle)));
}

/* False if the path runs out. No arc is shorter than its chord, so going on by what a chord still
 * lacks never passes the first point that is far enough. */
static bool lay_chords(const struct route *route, double chord, size_t count, vec3 *ends)
{
	enum { MOST_TRIES = 2000 };
	double along = 0;
	ends[0] = point_at(route, 0);
	for (size_t i = 1; i <= count; i++) {
		double lacking = chord;
		for (int tries = 0; tries < MOST_TRIES && lacking > DBL_EPSILON * route->length; tries++) {
			along += lacking;
			if (along > route->length)
				return false;
			ends[i] = point_at(route, along);
			lacking = chord - vec_length(vec_sub(ends[i], ends[i - 1]));
		}
	}
	return true;
}

static bool divide(const struct route *route, bool closed, size_t count, vec3 *ends,
                   struct ccp_error *err)
{
	double fits = 0;
	double too_long = 1.5 * route->length / (double)count;
	for (int halving = 0; halving < DBL_MANT_DIG; halving++) {
		const double chord = (fits + too_long) / 2;
		*(lay_chords(route, chord, count, ends) ? &fits : &too_long) = chord;
	}
	bool equal = fits > 0 && lay_chords(route, fits, count, ends);
	ends[count] = point_at(route, closed ? 0 : route->length);
	for (size_t i = 0; equal && i < count; i++)
		equal = fabs(vec_length(vec_sub(ends[i + 1], ends[i])) - fits) <= ROUNDING * route->length;
	return equal || CCP_FAIL(err, "the path bends too sharply for %zu equal chords", count);
}

bool ccp_path_divide(const struct ccp_path *path, size_t count, vec3 *ends, struct ccp_error *err)
{
	if (path->count + path->closed < 2)
		return CCP_FAIL(err, "a path needs two places, or one wheel if it is closed");
	struct route route = {calloc(path->count, sizeof *route.legs), path->count - !path->closed,
	                      path->axis};
	const bool divided = (route.legs || CCP_FAIL_MEMORY(err)) && find_route(path, &route, err) &&
	                     divide(&route, path->closed, count, ends, err);
	free(route.legs);
	return divided;
}
