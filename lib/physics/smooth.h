/* set_return with its corners rounded over a width, and its derivative. A width of 0 gives
 * set_return itself, and one of its one-sided derivatives. */
#pragma once

#include "physics/friction.h"

/* A number, and its gradient in the trial impulse. */
struct sloped {
	double value;
	vec3 slope;
};

static inline struct sloped sloped_sum(double a, struct sloped x, double b, struct sloped y)
{
	return (struct sloped){a * x.value + b * y.value,
	                       vec_add_scaled(vec_scale(x.slope, a), y.slope, b)};
}

static inline struct sloped sloped_scale(double a, struct sloped x)
{
	return sloped_sum(a, x, 0, x);
}

/* The function of Chen, Harker, Kanzow and Smale, in a form where nothing cancels. */
static inline struct sloped smooth_max(struct sloped a, struct sloped b, double width)
{
	const double lead = fabs(a.value - b.value);
	const double root = sqrt(lead * lead + 4 * width * width);
	const double excess = root > 0 ? 2 * width * width / (root + lead) : 0;
	const double share = root > 0 ? excess / root : 0;
	const struct sloped high = a.value > b.value ? a : b;
	const struct sloped low = a.value > b.value ? b : a;
	return (struct sloped){high.value + excess, sloped_sum(1 - share, high, share, low).slope};
}

static inline struct sloped smooth_range(struct sloped x, double lower, double upper, double width)
{
	if (lower == upper)
		return (struct sloped){lower};
	if (is_bound(lower))
		x = smooth_max(x, (struct sloped){lower}, width);
	if (is_bound(upper))
		x = sloped_scale(-1, smooth_max(sloped_scale(-1, x), (struct sloped){-upper}, width));
	return x;
}

/* x held between −limit and limit. `*ratio` gets the result over x. */
static inline struct sloped smooth_clamp(struct sloped x, struct sloped limit, double width,
                                         double *ratio)
{
	const double below = x.value + limit.value;
	const double above = x.value - limit.value;
	const double low = sqrt(below * below + 4 * width * width);
	const double high = sqrt(above * above + 4 * width * width);
	const double from_low = low > 0 ? below / low : 0;
	const double from_high = high > 0 ? above / high : 0;
	*ratio = low + high > 0 ? 2 * limit.value / (low + high) : 0;
	return (struct sloped){
		*ratio * x.value,
		sloped_sum((from_low - from_high) / 2, x, (from_low + from_high) / 2, limit).slope};
}

/* The normal part of cone_nearest is the greatest of 0 and its three cases. */
static inline struct sloped smooth_lift(const struct friction_set *set, struct sloped normal,
                                        struct sloped reach, struct sloped aside, double ratio,
                                        double width)
{
	const double slope = set->friction * set->law.section.apothem;
	const double spread = set->friction * set->law.section.half_edge;
	const struct sloped pull = sloped_sum(1, normal, ratio * slope, reach);
	const struct sloped most =
		smooth_max(normal, sloped_scale(1 / (1 + ratio * slope * slope), pull), width);
	if (set->law.section.facets == 0)
		return most;
	const struct sloped on_edge = sloped_sum(1, pull, copysign(ratio * spread, aside.value), aside);
	return smooth_max(
		most, sloped_scale(1 / (1 + ratio * (slope * slope + spread * spread)), on_edge), width);
}

static inline vec3 smooth_return(const struct friction_set *set, vec3 trial, double ratio,
                                 double width, mat3 *derivative)
{
	const struct section *s = &set->law.section;
	const struct bearing b = bearing_of(s, trial);
	struct sloped normal = {trial.x, vec_of(1, 0, 0)};
	struct sloped reach = {b.reach, b.out};
	struct sloped aside = {b.aside, b.along};
	if (set->law.kind == FRICTION_RELAXED && set->friction > 0)
		normal = smooth_lift(set, normal, reach, aside, ratio, width);
	normal = smooth_range(normal, set->lower, set->upper, width);

	const struct sloped size = set->law.kind == FRICTION_FIXED
	                               ? (struct sloped){set->bound}
	                               : sloped_scale(set->friction, normal);
	double kept = 1;
	if (is_bound(size.value))
		reach = smooth_clamp(reach, sloped_scale(s->apothem, size), width, &kept);
	aside = s->facets ? smooth_clamp(aside, sloped_scale(s->half_edge, size), width, &kept)
	                  : sloped_scale(kept, aside);
	*derivative = mat_add(mat_add(mat_outer(b.out, reach.slope), mat_outer(b.along, aside.slope)),
	                      mat_outer(vec_of(1, 0, 0), normal.slope));
	return from_bearing(&b, normal.value, reach.value, aside.value);
}
