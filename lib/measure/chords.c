#include "measure/chords.h"

#include "base/memory.h"
#include "solid/chord.h"

#include <stdlib.h>

/* The parts share the first by their size, and each has the second besides. */
enum { LINES = 1000, LEAST_LINES = 16 };

struct chord {
	vec3 start;
	double length;
};

struct chord_list {
	struct chord *at;
	size_t count, capacity;
	bool failed;
};

/* The Cholesky factor of the vertices' second moments. */
static mat3 stretch_of_hull(const struct convex *hull)
{
	mat3 m = mat_scalar(0);
	for (uint32_t k = 0; k < hull->vertices; k++)
		m = mat_add(m, mat_outer(hull->vertex[k], hull->vertex[k]));
	/* Rounding must not make a sliver flat. */
	m = mat_add(m, mat_scalar(1e-12 * (m.x.x + m.y.y + m.z.z)));
	const vec3 first = vec_scale(m.x, 1 / sqrt(m.x.x));
	const double yy = sqrt(m.y.y - first.y * first.y);
	const double zy = (m.z.y - first.z * first.y) / yy;
	return mat_scale(mat_of(vec_of(first.x, 0, 0), vec_of(first.y, yy, 0),
	                        vec_of(first.z, zy, sqrt(m.z.z - first.z * first.z - zy * zy))),
	                 hull->scale);
}

static mat3 stretch_of(const struct convex *part)
{
	const vec3 s = part->size;
	const mat3 own = part->kind == CCP_HULL
	                     ? stretch_of_hull(part)
	                     : mat_diagonal(s.x, s.y, part->kind == CCP_CAPSULE ? s.z + s.x : s.z);
	return mat_multiply(mat_transposed(part->axes), own);
}

/* Of a disc that covers that solid, as seen along a unit direction. */
static double shadow_radius(const struct convex *part, mat3 stretch, vec3 along)
{
	if (part->kind == CCP_CAPSULE || part->kind == CCP_CYLINDER) {
		/* The rim point that is farthest from the line of sight through the centre. */
		const double depth = real_max(0, fabs(along.z) - hypot(along.x, along.y));
		return sqrt(2 - depth * depth);
	}
	const mat3 inverse = mat_inverse(stretch);
	double square = is_polytope(part) ? 0 : 1;
	for (uint32_t k = 0; k < part->vertices; k++) {
		const vec3 across =
			vec_cross(along, mat_apply(inverse, vec_sub(convex_vertex(part, k), part->centre)));
		square = real_max(square, vec_dot(across, across));
	}
	return sqrt(square);
}

static bool meets(const struct convex *part, vec3 from, vec3 along, struct ccp_hit *hit)
{
	from = convex_own(part, from);
	along = mat_apply(part->axes, along);
	return part->kind == CCP_HULL
	           ? ccp_chord_of_hull(part->plane, part->faces, part->scale, from, along, hit)
	           : ccp_chord_of_primitive((enum ccp_part_kind)part->kind, part->size, from, along,
	                                    hit);
}

static bool may_overlap(const struct convex *a, const struct convex *b)
{
	const vec3 apart = vec_sub(a->centre, b->centre);
	return vec_dot(apart, apart) < (a->radius + b->radius) * (a->radius + b->radius);
}

static void append(struct chord_list *list, vec3 from, vec3 along, double enter, double leave)
{
	if (leave <= enter)
		return;
	list->failed |= !ccp_reserve(&list->at, &list->capacity, list->count + 1, sizeof *list->at);
	if (!list->failed)
		list->at[list->count++] = (struct chord){vec_add_scaled(from, along, enter), leave - enter};
}

static void subtract(struct chord_list *list, vec3 along, const struct convex *part)
{
	for (size_t k = list->count; k-- > 0;) {
		const struct chord chord = list->at[k];
		struct ccp_hit hit;
		if (!meets(part, chord.start, along, &hit) || hit.enter >= chord.length || hit.leave <= 0)
			continue;
		list->at[k] = list->at[--list->count];
		append(list, chord.start, along, 0, hit.enter);
		append(list, chord.start, along, hit.leave, chord.length);
	}
}

/* The lines pass through the disc that `u` and `v` span about the part's centre. */
static void cast_lines(struct chord_list *list, const struct ccp_chorded_part *part, vec3 along,
                       vec3 u, vec3 v)
{
	const double golden_angle = CCP_PI * (3 - sqrt(5));
	const double cosine = cos(golden_angle);
	const double sine = sin(golden_angle);
	vec3 turn = {1, 0, 0};
	for (size_t k = 0; k < part->lines; k++) {
		const vec3 from =
			vec_add_scaled(part->convex.centre, vec_add_scaled(vec_scale(u, turn.x), v, turn.y),
		                   sqrt(((double)k + 0.5) / (double)part->lines));
		struct ccp_hit hit;
		if (meets(&part->convex, from, along, &hit))
			append(list, from, along, hit.enter, hit.leave);
		turn = vec_of(cosine * turn.x - sine * turn.y, sine * turn.x + cosine * turn.y, 0);
	}
}

/* An array for each number, so that clipping them fills the vector lanes. */
static bool store(struct ccp_bundle *b, const struct chord_list *list)
{
	b->x = ccp_alloc(4 * list->count, sizeof *b->x);
	if (!b->x)
		return false;
	b->count = list->count;
	b->y = b->x + b->count;
	b->z = b->y + b->count;
	b->length = b->z + b->count;
	for (size_t k = 0; k < b->count; k++) {
		b->x[k] = list->at[k].start.x;
		b->y[k] = list->at[k].start.y;
		b->z[k] = list->at[k].start.z;
		b->length[k] = list->at[k].length;
		b->total += b->length[k];
	}
	return true;
}

/* `way` is a unit vector, in the part before it is stretched. */
static void lay(struct ccp_bundle *b, struct ccp_chords *chords,
                const struct ccp_chorded_part *part, vec3 way)
{
	const vec3 across = unit_or(vec_cross(way, vec_axis(fabs(way.x) < 0.5 ? 0 : 1)), vec_axis(2));
	const mat3 wide = mat_scale(part->stretch, shadow_radius(&part->convex, part->stretch, way));
	const vec3 u = mat_apply(wide, across);
	const vec3 v = mat_apply(wide, vec_cross(way, across));
	b->along = unit_or(mat_apply(part->stretch, way), way);
	b->weight = CCP_PI * fabs(vec_dot(b->along, vec_cross(u, v))) / (double)part->lines;
	struct chord_list list = {0};
	cast_lines(&list, part, b->along, u, v);
	for (const struct ccp_chorded_part *other = chords->part; other < part; other++)
		if (may_overlap(&other->convex, &part->convex))
			subtract(&list, b->along, &other->convex);
	chords->failed |= list.failed || !store(b, &list);
	free(list.at);
}

const struct ccp_bundle *ccp_chords_across(struct ccp_chords *chords, size_t part,
                                           const vec3 *normals, unsigned count)
{
	struct ccp_chorded_part *p = &chords->part[part];
	vec3 way = {0};
	for (unsigned k = 0; k < count; k++) {
		const vec3 normal = unit_or(mat_apply_transposed(p->stretch, normals[k]), vec_axis(0));
		way = vec_add_scaled(way, normal, copysign(1, vec_dot(way, normal)));
	}
	way = unit_or(way, vec_axis(0));
	/* Each component becomes -1, 0 or 1, which are the digits of a number in balanced ternary. */
	const double least = 0.38;
	const vec3 digits = {(way.x > least) - (way.x < -least), (way.y > least) - (way.y < -least),
	                     (way.z > least) - (way.z < -least)};
	const double number = vec_dot(digits, vec_of(9, 3, 1));
	struct ccp_bundle *bundle = &p->bundle[(size_t)fabs(number) - 1];
	if (bundle->weight == 0)
		lay(bundle, chords, p, vec_scale(digits, copysign(1 / vec_length(digits), number)));
	return bundle;
}

void ccp_chords_open(struct ccp_chords *chords, const struct ccp_shapes *shapes, int32_t row)
{
	const struct ccp_slice parts = shapes->parts[row];
	const struct pose upright = {.orientation.w = 1, .scale = 1};
	chords->part = calloc(parts.count, sizeof *chords->part);
	chords->failed = !chords->part;
	chords->parts = chords->part ? parts.count : 0;
	double squares = 0;
	for (uint32_t k = parts.first; k < parts.first + parts.count; k++)
		squares += shapes->part.radius[k] * shapes->part.radius[k];
	for (uint32_t k = 0; k < chords->parts; k++) {
		struct ccp_chorded_part *p = &chords->part[k];
		convex_of_part(&p->convex, shapes, parts.first + k, &upright);
		p->stretch = stretch_of(&p->convex);
		p->lines = LEAST_LINES +
		           (size_t)(LINES * real_min(p->convex.radius * p->convex.radius / squares, 1));
	}
}

void ccp_chords_free(struct ccp_chords *chords)
{
	for (size_t k = 0; k < chords->parts; k++)
		for (size_t d = 0; d < CCP_BUNDLE_DIRECTIONS; d++)
			free(chords->part[k].bundle[d].x);
	free(chords->part);
	*chords = (struct ccp_chords){0};
}
