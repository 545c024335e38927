#include "measure/cutting.h"

#include "measure/extent.h"
#include "measure/slab.h"

/* Beside the bits of x, y, z and the radius. */
enum { OUTSIDE = 1U << (CCP_RADIAL + 1) };

/* Whether the ends of a range cut an interval. An end that is flush with it to rounding does not.
 */
static unsigned cuts_along(unsigned direction, double low, double high, double from, double to)
{
	const double rounding = 1e-12 * (to - from);
	if (from + rounding >= high || to - rounding <= low)
		return OUTSIDE;
	return from + rounding < low || to - rounding > high ? 1U << direction : 0;
}

/* The directions in which a portion may cut a body at the origin, within a box and a radius. */
static unsigned cuts_of(const struct ccp_portion *p, const struct ccp_box *box, double radius)
{
	unsigned cuts = 0;
	for (unsigned k = 0; k < 3; k++)
		cuts |= cuts_along(k, vec_at(p->low, k), vec_at(p->high, k), vec_at(box->low, k),
		                   vec_at(box->high, k));
	if (p->outer_radius == HUGE_VAL)
		return cuts;
	const vec3 low = vec_with(vec_sub(box->low, p->axis), 2, 0);
	const vec3 high = vec_with(vec_sub(box->high, p->axis), 2, 0);
	const double nearest = vec_length(vec_max(low, vec_min(high, vec_of(0, 0, 0))));
	const double farthest = vec_length(vec_max(high, vec_negated(low)));
	const double distance = ccp_portion_distance(p, vec_of(0, 0, 0));
	return cuts | cuts_along(CCP_RADIAL, p->inner_radius, p->outer_radius,
	                         real_max(nearest, distance - radius),
	                         real_min(farthest, distance + radius));
}

/* A portion about a body's centre, in units of its shape. */
struct cut {
	struct ccp_portion p;
	mat3 axes;           /* by rows, the world's axes in the shape's */
	unsigned directions; /* in which it cuts the body */
};

static double share_of_slab(const struct convex *part, const struct cut *cut, unsigned axis)
{
	const vec3 normal = mat_row(cut->axes, axis);
	const double middle = vec_dot(normal, part->centre);
	const double low = vec_at(cut->p.low, axis);
	const double high = vec_at(cut->p.high, axis);
	return (high < middle + part->radius ? ccp_share_below(part, (struct ccp_plane){normal, high})
	                                     : 1) -
	       (low > middle - part->radius ? ccp_share_below(part, (struct ccp_plane){normal, low})
	                                    : 0);
}

enum { BATCH = 128 };

/* What is left of some chords of a bundle. */
struct spans {
	const struct ccp_bundle *b;
	size_t first, count;
	double enter[BATCH], leave[BATCH];
};

/* How far a chord's start is along a direction. */
static inline double height_of(const struct spans *s, size_t k, const vec3 *direction)
{
	const size_t row = s->first + k;
	return direction->x * s->b->x[row] + direction->y * s->b->y[row] + direction->z * s->b->z[row];
}

/* A chord that runs along a face is given the least slope that keeps the arithmetic finite. */
static const double LEAST_SLOPE = 1e-30;

static void clip_to_slab(struct spans *restrict s, vec3 normal, double low, double high)
{
	const double slope = vec_dot(normal, s->b->along);
	const double inverse = 1 / copysign(real_max(fabs(slope), LEAST_SLOPE), slope);
	const double near = inverse > 0 ? low : high;
	const double far = inverse > 0 ? high : low;
#pragma omp simd
	for (size_t k = 0; k < s->count; k++) {
		const double height = height_of(s, k, &normal);
		s->enter[k] = real_max(s->enter[k], (near - height) * inverse);
		s->leave[k] = real_min(s->leave[k], (far - height) * inverse);
	}
}

/* Without a branch, which would keep a loop out of the vector lanes. */
static inline double positive_part(double x)
{
	return (x + fabs(x)) / 2;
}

static double length_of(const struct spans *s)
{
	double sum = 0;
#pragma omp simd reduction(+ : sum)
	for (size_t k = 0; k < s->count; k++)
		sum += positive_part(s->leave[k] - s->enter[k]);
	return sum;
}

static double length_in_cylinder(const struct spans *s, const struct cut *cut, double radius)
{
	if (radius == 0)
		return 0;
	/* Seen from above: the unit vectors along the chords and across them. */
	const vec3 run = vec_with(mat_apply(cut->axes, s->b->along), 2, 0);
	const vec3 way = unit_or(run, vec_axis(0));
	const vec3 side = {-way.y, way.x, 0};
	const double inverse = 1 / real_max(vec_length(run), LEAST_SLOPE);
	const struct ccp_plane ahead = {mat_apply_transposed(cut->axes, way),
	                                vec_dot(way, cut->p.axis)};
	const struct ccp_plane aside = {mat_apply_transposed(cut->axes, side),
	                                vec_dot(side, cut->p.axis)};
	double sum = 0;
#pragma omp simd reduction(+ : sum)
	for (size_t k = 0; k < s->count; k++) {
		const double nearest = ahead.offset - height_of(s, k, &ahead.normal);
		const double miss = aside.offset - height_of(s, k, &aside.normal);
		const double half = sqrt(positive_part(radius * radius - miss * miss));
		sum += positive_part(real_min(s->leave[k], (nearest + half) * inverse) -
		                     real_max(s->enter[k], (nearest - half) * inverse));
	}
	return sum;
}

static double length_inside(const struct ccp_bundle *b, const struct cut *cut, unsigned cuts)
{
	const struct ccp_portion *p = &cut->p;
	double sum = 0;
	struct spans s;
	s.b = b;
	for (s.first = 0; s.first < b->count; s.first += BATCH) {
		s.count = b->count - s.first < BATCH ? b->count - s.first : BATCH;
		for (size_t k = 0; k < s.count; k++) {
			s.enter[k] = 0;
			s.leave[k] = b->length[s.first + k];
		}
		for (unsigned k = 0; k < 3; k++)
			if (cuts >> k & 1)
				clip_to_slab(&s, mat_row(cut->axes, k), vec_at(p->low, k), vec_at(p->high, k));
		sum += cuts >> CCP_RADIAL & 1 ? length_in_cylinder(&s, cut, p->outer_radius) -
		                                    length_in_cylinder(&s, cut, p->inner_radius)
		                              : length_of(&s);
	}
	return sum;
}

/* With `origin` as its origin, and lengths times `scale`. */
static struct ccp_portion seen_from(const struct ccp_portion *p, vec3 origin, double scale)
{
	return (struct ccp_portion){vec_scale(vec_sub(p->low, origin), scale),
	                            vec_scale(vec_sub(p->high, origin), scale),
	                            vec_scale(vec_sub(p->axis, origin), scale), p->inner_radius * scale,
	                            p->outer_radius * scale};
}

static unsigned cuts_of_sphere(const struct ccp_portion *p, vec3 centre, double radius)
{
	const struct ccp_portion own = seen_from(p, centre, 1);
	const struct ccp_box box = box_around(vec_of(0, 0, 0), radius);
	return cuts_of(&own, &box, radius);
}

static double share_of_chords(struct ccp_chords *chords, const struct cut *cut)
{
	const vec3 inward = mat_apply_transposed(cut->axes, vec_with(cut->p.axis, 2, 0));
	vec3 normals[CCP_RADIAL + 1];
	unsigned count = 0;
	for (unsigned k = 0; k <= CCP_RADIAL; k++)
		if (cut->directions >> k & 1)
			normals[count++] = k == CCP_RADIAL ? inward : mat_row(cut->axes, k);
	double whole = 0;
	double inside = 0;
	for (size_t k = 0; k < chords->parts; k++) {
		const struct convex *part = &chords->part[k].convex;
		const struct ccp_bundle *b = ccp_chords_across(chords, k, normals, count);
		const unsigned cuts =
			cuts_of_sphere(&cut->p, mat_apply(cut->axes, part->centre), part->radius);
		whole += b->weight * b->total;
		if (!(cuts & OUTSIDE))
			inside +=
				b->weight *
				(cuts & cut->directions ? length_inside(b, cut, cuts & cut->directions) : b->total);
	}
	return whole > 0 ? inside / whole : 0;
}

static double share_of_shape(struct ccp_cutting *c, int32_t shape, const struct cut *cut)
{
	struct ccp_chords *chords = &c->chords;
	if (chords->parts == 0 || c->shape != shape) {
		ccp_chords_free(chords);
		ccp_chords_open(chords, &c->v->shapes, shape);
		c->shape = shape;
	}
	for (unsigned axis = 0; chords->parts == 1 && axis < 3; axis++)
		if (cut->directions == 1U << axis && ccp_has_slab_form(&chords->part->convex))
			return share_of_slab(&chords->part->convex, cut, axis);
	const double share = share_of_chords(chords, cut);
	c->failed |= chords->failed;
	return share;
}

double ccp_cutting_share(struct ccp_cutting *c, size_t body, const struct ccp_portion *portion,
                         vec3 centre)
{
	const struct ccp_view *v = c->v;
	const double radius = v->bodies.radius[body];
	if (ccp_is_sphere(&v->bodies, body))
		return ccp_portion_share(portion, centre, radius);
	unsigned cuts = cuts_of_sphere(portion, centre, radius);
	if (cuts != 0 && !(cuts & OUTSIDE)) {
		const struct ccp_portion own = seen_from(portion, centre, 1);
		const struct ccp_box box = ccp_body_box(v, body);
		cuts = cuts_of(&own, &box, radius);
	}
	if (cuts == 0 || cuts & OUTSIDE)
		return cuts == 0;
	const struct cut cut = {seen_from(portion, centre, 1 / body_scale(v, body)),
	                        mat_of_rotation(v->bodies.orientation[body]), cuts};
	return share_of_shape(c, v->bodies.shape_row[body], &cut);
}

void ccp_cutting_free(struct ccp_cutting *c)
{
	ccp_chords_free(&c->chords);
}
