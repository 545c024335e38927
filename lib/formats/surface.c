#include "formats/surface.h"

#include "base/memory.h"
#include "physics/volume.h"

#include <stdlib.h>

/* Steps in a full turn. There are few walls, and they are large. */
enum { PART_SIDES = 24, WALL_SIDES = 72, QUARTER = PART_SIDES / 4 };

static vec3 placed(struct ccp_placing at, vec3 point)
{
	return vec_add_scaled(at.position, quat_rotate(at.orientation, point), at.scale);
}

static void add_point(struct ccp_cells *c, vec3 point)
{
	c->failed =
		c->failed || !ccp_reserve(&c->point, &c->point_capacity, c->points + 1, sizeof point);
	if (!c->failed)
		c->point[c->points++] = point;
}

static void add_cell(struct ccp_cells *c, const size_t *points, uint8_t count)
{
	c->failed =
		c->failed || !ccp_reserve(&c->size, &c->cell_capacity, c->cells + 1, 1) ||
		!ccp_reserve(&c->corner, &c->corner_capacity, c->corners + count, sizeof *c->corner);
	if (c->failed)
		return;
	c->size[c->cells++] = count;
	for (size_t i = 0; i < count; i++)
		c->corner[c->corners++] = (int64_t)points[i];
}

void ccp_cells_add(struct ccp_cells *cells, const vec3 *points, uint8_t count)
{
	const size_t own[] = {cells->points, cells->points + 1};
	add_cell(cells, own, count == 1 ? 1 : 2);
	for (size_t i = 0; i < count; i++)
		add_point(cells, points[i]);
}

void ccp_cells_free(struct ccp_cells *cells)
{
	free(cells->point);
	free(cells->corner);
	free(cells->size);
	*cells = (struct ccp_cells){0};
}

/* At a pole two corners are one, and one triangle is left. */
static void add_quad(struct ccp_cells *cells, size_t a, size_t b, size_t c, size_t d)
{
	if (a != b)
		add_cell(cells, (size_t[]){a, b, c}, 3);
	if (c != d)
		add_cell(cells, (size_t[]){a, c, d}, 3);
}

struct ring {
	double radius, z;
};

/* Joins rings about z, from the lowest, after stretching them along the axes. */
static void add_turned(struct ccp_cells *cells, struct ccp_placing at, const struct ring *rings,
                       size_t count, size_t sides, vec3 stretch)
{
	size_t below = 0;
	size_t below_count = 0;
	for (size_t r = 0; r < count; r++) {
		const size_t first = cells->points;
		const size_t points = rings[r].radius > 0 ? sides : 1;
		for (size_t i = 0; i < points; i++) {
			const double angle = 2 * CCP_PI * (double)i / (double)sides;
			const vec3 p = {rings[r].radius * cos(angle), rings[r].radius * sin(angle), rings[r].z};
			add_point(cells, placed(at, vec_times(p, stretch)));
		}
		for (size_t i = 0; below_count && i < sides; i++)
			add_quad(cells, below + i % below_count, below + (i + 1) % below_count,
			         first + (i + 1) % points, first + i % points);
		below = first;
		below_count = points;
	}
}

/* A unit ball whose halves are 2 `half` apart, stretched. */
static void add_round(struct ccp_cells *cells, struct ccp_placing at, double half, vec3 stretch)
{
	struct ring rings[2 * QUARTER + 2];
	const size_t count = half > 0 ? 2 * QUARTER + 2 : 2 * QUARTER + 1;
	for (size_t i = 0; i <= QUARTER; i++) {
		const double angle = CCP_PI / 2 * (double)i / QUARTER;
		rings[i] = (struct ring){sin(angle), -half - cos(angle)};
		rings[count - 1 - i] = (struct ring){sin(angle), half + cos(angle)};
	}
	add_turned(cells, at, rings, count, PART_SIDES, stretch);
}

static vec3 corner_of(struct ccp_box box, unsigned corner)
{
	return vec_of(corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
	              corner & 4 ? box.high.z : box.low.z);
}

static void add_box(struct ccp_cells *cells, struct ccp_placing at, struct ccp_box box, bool lid)
{
	static const size_t faces[][4] = {{0, 2, 3, 1}, {0, 4, 6, 2}, {1, 3, 7, 5},
	                                  {0, 1, 5, 4}, {2, 6, 7, 3}, {4, 5, 7, 6}};
	const size_t first = cells->points;
	for (unsigned i = 0; i < 8; i++)
		add_point(cells, placed(at, corner_of(box, i)));
	for (size_t f = 0; f < (lid ? 6 : 5); f++)
		add_quad(cells, first + faces[f][0], first + faces[f][1], first + faces[f][2],
		         first + faces[f][3]);
}

static void add_hull(struct ccp_cells *cells, struct ccp_placing at,
                     const struct ccp_shapes *shapes, size_t part)
{
	const size_t first = cells->points;
	const struct ccp_slice vertices = shapes->part.vertices[part];
	const struct ccp_slice faces = shapes->part.faces[part];
	for (size_t i = 0; i < vertices.count; i++)
		add_point(cells, placed(at, shapes->vertex[vertices.first + i]));
	for (size_t f = faces.first; f < faces.first + faces.count; f++) {
		const uint32_t *corner = shapes->corner + shapes->corners[f].first;
		for (size_t i = 2; i < shapes->corners[f].count; i++)
			add_cell(cells, (size_t[]){first + corner[0], first + corner[i - 1], first + corner[i]},
			         3);
	}
}

struct ccp_placing ccp_body_placing(const struct ccp_view *v, size_t body)
{
	return (struct ccp_placing){v->bodies.position[body], v->bodies.orientation[body],
	                            v->bodies.radius[body] /
	                                v->shapes.radius[v->bodies.shape_row[body]]};
}

struct ccp_placing ccp_part_placing(const struct ccp_shapes *shapes, size_t part,
                                    struct ccp_placing shape)
{
	return (struct ccp_placing){placed(shape, shapes->part.position[part]),
	                            quat_multiply(shape.orientation, shapes->part.orientation[part]),
	                            shape.scale};
}

void ccp_part_surface(struct ccp_cells *cells, const struct ccp_shapes *shapes, size_t part,
                      struct ccp_placing shape)
{
	static const struct ring can[] = {{0, -1}, {1, -1}, {1, 1}, {0, 1}};
	const struct ccp_placing at = ccp_part_placing(shapes, part, shape);
	const vec3 size = shapes->part.size[part];
	switch (shapes->part.kind[part]) {
	case CCP_HULL:
		add_hull(cells, at, shapes, part);
		break;
	case CCP_BOX:
		add_box(cells, at, (struct ccp_box){vec_scale(size, -1), size}, true);
		break;
	case CCP_CYLINDER:
		add_turned(cells, at, can, CCP_COUNT(can), PART_SIDES, size);
		break;
	case CCP_CAPSULE:
		add_round(cells, at, size.z / size.x, vec_of(size.x, size.x, size.x));
		break;
	default:
		add_round(cells, at, 0, size);
	}
}

struct interval {
	double low, high;
};

/* Along one of a wall's own directions. */
static struct interval shadow(struct ccp_box scene, struct ccp_placing at, vec3 direction)
{
	const vec3 along = quat_rotate(at.orientation, direction);
	struct interval span = {INFINITY, -INFINITY};
	for (unsigned i = 0; i < 8; i++) {
		const double distance = vec_dot(vec_sub(corner_of(scene, i), at.position), along);
		span = (struct interval){real_min(span.low, distance), real_max(span.high, distance)};
	}
	return span;
}

static void add_plane(struct ccp_cells *cells, struct ccp_placing at, vec3 normal,
                      struct ccp_box scene)
{
	const vec3 u = any_perpendicular(normal);
	const vec3 v = vec_cross(normal, u);
	const struct interval s = shadow(scene, at, u);
	const struct interval t = shadow(scene, at, v);
	const size_t first = cells->points;
	for (unsigned i = 0; i < 4; i++)
		add_point(cells, placed(at, vec_add_scaled(vec_scale(u, i & 1 ? s.high : s.low), v,
		                                           i & 2 ? t.high : t.low)));
	add_quad(cells, first, first + 1, first + 3, first + 2);
}

static void add_shape(struct ccp_cells *cells, struct ccp_placing at,
                      const struct ccp_shapes *shapes, int32_t shape)
{
	const struct ccp_slice parts = shapes->parts[shape];
	const struct ccp_slice triangles = shapes->triangles[shape];
	for (size_t i = 0; i < parts.count; i++)
		ccp_part_surface(cells, shapes, parts.first + i, at);
	for (size_t i = 0; i < triangles.count; i++) {
		add_cell(cells, (size_t[]){cells->points, cells->points + 1, cells->points + 2}, 3);
		for (size_t k = 0; k < 3; k++)
			add_point(cells,
			          placed(at, shapes->vertex[shapes->triangle[triangles.first + i].vertex[k]]));
	}
}

void ccp_wall_surface(struct ccp_cells *cells, const struct ccp_view *v, size_t wall,
                      struct ccp_box scene)
{
	const struct ccp_placing at = {v->walls.position[wall], v->walls.orientation[wall], 1};
	const union ccp_wall_size size = v->walls.size[wall];
	const int32_t shape = v->walls.shape[wall];
	if (ccp_wall_is_endless(&v->walls, wall) && ccp_box_is_empty(scene))
		return;
	if (shape == CCP_PLANE) {
		add_plane(cells, at, size.plane.normal, scene);
	} else if (shape == CCP_CONTAINER) {
		add_box(cells, at, (struct ccp_box){size.container.min, size.container.max}, false);
	} else if (shape == CCP_TUBE) {
		const double half = size.tube.length / 2;
		const struct interval z =
			half > 0 ? (struct interval){-half, half} : shadow(scene, at, vec_of(0, 0, 1));
		const struct ring rims[] = {{size.tube.radius, z.low}, {size.tube.radius, z.high}};
		add_turned(cells, at, rims, 2, WALL_SIDES, vec_of(1, 1, 1));
	} else if (shape == CCP_FUNNEL) {
		const struct ring rims[] = {{size.funnel.bottom_radius, 0},
		                            {size.funnel.top_radius, size.funnel.height}};
		add_turned(cells, at, rims, 2, WALL_SIDES, vec_of(1, 1, 1));
	} else {
		add_shape(cells, at, &v->shapes, v->walls.shape_row[wall]);
	}
}

/* Along a unit direction in the shape's axes, either way. */
static double part_reach(const struct ccp_shapes *shapes, size_t part, vec3 direction)
{
	const vec3 d = quat_rotate(quat_inverse(shapes->part.orientation[part]), direction);
	const vec3 s = vec_times(d, shapes->part.size[part]);
	const double centre = vec_dot(shapes->part.position[part], direction);
	const struct ccp_slice vertices = shapes->part.vertices[part];
	double reach = 0;
	switch (shapes->part.kind[part]) {
	case CCP_HULL:
		for (size_t i = 0; i < vertices.count; i++)
			reach = real_max(reach, fabs(centre + vec_dot(shapes->vertex[vertices.first + i], d)));
		return reach;
	case CCP_BOX:
		return fabs(centre) + fabs(s.x) + fabs(s.y) + fabs(s.z);
	case CCP_CYLINDER:
		return fabs(centre) + hypot(s.x, s.y) + fabs(s.z);
	case CCP_CAPSULE:
		return fabs(centre) + shapes->part.size[part].x + fabs(s.z);
	default:
		return fabs(centre) + vec_length(s);
	}
}

vec3 ccp_shape_half_extents(const struct ccp_shapes *shapes, size_t row)
{
	const struct ccp_slice parts = shapes->parts[row];
	vec3 reach = {0, 0, 0};
	for (size_t part = parts.first; part < parts.first + parts.count; part++)
		reach = vec_max(reach, vec_of(part_reach(shapes, part, vec_of(1, 0, 0)),
		                              part_reach(shapes, part, vec_of(0, 1, 0)),
		                              part_reach(shapes, part, vec_of(0, 0, 1))));
	return reach;
}

vec3 ccp_body_half_extents(const struct ccp_view *v, size_t body, struct ccp_extents *last)
{
	if (ccp_is_sphere(&v->bodies, body))
		return vec_scale(vec_of(1, 1, 1), v->bodies.radius[body]);
	const size_t row = (size_t)v->bodies.shape_row[body];
	if (last->place != row + 1)
		*last = (struct ccp_extents){row + 1, ccp_shape_half_extents(&v->shapes, row)};
	return vec_scale(last->half, ccp_body_placing(v, body).scale);
}

double ccp_body_volume(const struct ccp_view *v, size_t body)
{
	return volume_at_size(&v->shapes,
	                      ccp_is_sphere(&v->bodies, body) ? -1 : v->bodies.shape_row[body],
	                      v->bodies.radius[body]);
}
