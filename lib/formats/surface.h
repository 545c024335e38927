/* Points and cells to look at: the surfaces of shapes and walls, as triangles. */
#pragma once

#include "frame/views.h"

/* Start from zeros. After a lack of memory nothing more is added, and `failed` says so. */
struct ccp_cells {
	size_t points, cells, corners;
	vec3 *point;
	int64_t *corner; /* each cell's points in turn */
	uint8_t *size;   /* of each cell: 1, 2 or 3 corners */
	size_t point_capacity, cell_capacity, corner_capacity;
	bool failed;
};

/* Where a shape is in the world. */
struct ccp_placing {
	vec3 position;
	quat orientation;
	double scale;
};

static inline bool ccp_box_is_empty(struct ccp_box box)
{
	return box.low.x > box.high.x;
}

/* A vertex or a line, on points of its own. */
void ccp_cells_add(struct ccp_cells *cells, const vec3 *points, uint8_t count);
void ccp_cells_free(struct ccp_cells *cells);

struct ccp_placing ccp_body_placing(const struct ccp_view *v, size_t body);
struct ccp_placing ccp_part_placing(const struct ccp_shapes *shapes, size_t part,
                                    struct ccp_placing shape);

/* Triangles go anticlockwise from outside, and their corners lie on the true surface. */
void ccp_part_surface(struct ccp_cells *cells, const struct ccp_shapes *shapes, size_t part,
                      struct ccp_placing shape);

/* An endless wall is cut to the shadow of `scene` on it. */
void ccp_wall_surface(struct ccp_cells *cells, const struct ccp_view *v, size_t wall,
                      struct ccp_box scene);

/* Those of the shape last asked about in a frame, which the next body often has too. Start from
 * zeros. */
struct ccp_extents {
	size_t place; /* one more than its row */
	vec3 half;
};

/* How far a shape or a body reaches from its centre of mass, along each of its own axes. */
vec3 ccp_shape_half_extents(const struct ccp_shapes *shapes, size_t row);
vec3 ccp_body_half_extents(const struct ccp_view *v, size_t body, struct ccp_extents *last);

double ccp_body_volume(const struct ccp_view *v, size_t body);
