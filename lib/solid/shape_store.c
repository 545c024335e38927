/* From shapes to the rows of a frame's tables. */
#include "base/memory.h"
#include "frame/views.h"
#include "solid/leaves.h"
#include "solid/shape.h"

#include <stdlib.h>

struct rows {
	size_t parts, vertices, faces, corners, triangles;
};

/* Use free(). */
static struct ccp_leaf *ordered_leaves(const struct ccp_shape *shape)
{
	const size_t count = shape->parts + shape->mesh.triangles;
	struct ccp_leaf *leaves = ccp_alloc(count, sizeof *leaves);
	if (!leaves)
		return NULL;
	for (size_t i = 0; i < shape->parts; i++)
		leaves[i] = (struct ccp_leaf){shape->part[i].position, .index = i};
	for (size_t i = 0; i < shape->mesh.triangles; i++) {
		const uint32_t *at = shape->mesh.triangle[i].vertex;
		const vec3 *v = shape->mesh.vertex;
		const vec3 low = vec_min(v[at[0]], vec_min(v[at[1]], v[at[2]]));
		const vec3 high = vec_max(v[at[0]], vec_max(v[at[1]], v[at[2]]));
		leaves[shape->parts + i] =
			(struct ccp_leaf){vec_scale(vec_add(low, high), 0.5), .index = i};
	}
	ccp_leaves_order(leaves, 0, (uint32_t)count);
	return leaves;
}

static struct ccp_slice slice_of(size_t first, size_t count)
{
	return (struct ccp_slice){count ? (uint32_t)first : 0, (uint32_t)count};
}

static void store_part(const struct ccp_shapes *s, struct rows *next, const struct ccp_part *part)
{
	const struct ccp_hull *hull = &part->hull;
	const size_t row = next->parts++;
	s->part.kind[row] = (int32_t)part->kind;
	s->part.size[row] = part->size;
	s->part.radius[row] = ccp_part_reach(part, part->position);
	s->part.position[row] = part->position;
	s->part.orientation[row] = part->orientation;
	s->part.vertices[row] = slice_of(next->vertices, hull->vertices);
	s->part.faces[row] = slice_of(next->faces, hull->faces);
	for (size_t v = 0; v < hull->vertices; v++)
		s->vertex[next->vertices++] = hull->vertex[v];
	for (size_t f = 0; f < hull->faces; f++) {
		s->plane[next->faces] = hull->plane[f];
		s->corners[next->faces++] =
			slice_of(next->corners + hull->corners[f].first, hull->corners[f].count);
	}
	for (size_t k = 0; k < hull->corner_count; k++)
		s->corner[next->corners++] = hull->corner[k];
}

static void store_mesh(const struct ccp_shapes *s, struct rows *next, const struct ccp_mesh *mesh,
                       const struct ccp_leaf *leaves)
{
	for (size_t t = 0; t < mesh->triangles; t++, next->triangles++)
		for (int k = 0; k < 3; k++)
			s->triangle[next->triangles].vertex[k] =
				(uint32_t)next->vertices + mesh->triangle[leaves[t].index].vertex[k];
	for (size_t v = 0; v < mesh->vertices; v++)
		s->vertex[next->vertices++] = mesh->vertex[v];
}

static bool store_shape(const struct ccp_shapes *s, size_t row, struct rows *next,
                        const struct ccp_shape *shape)
{
	struct ccp_leaf *leaves = ordered_leaves(shape);
	if (!leaves)
		return false;
	s->parts[row] = slice_of(next->parts, shape->parts);
	s->triangles[row] = slice_of(next->triangles, shape->mesh.triangles);
	s->radius[row] = shape->radius;
	s->volume[row] = shape->mass.volume;
	ccp_mass_principal(&shape->mass, &s->inertia[row], &s->axes[row]);
	for (size_t i = 0; i < shape->parts; i++)
		store_part(s, next, &shape->part[leaves[i].index]);
	store_mesh(s, next, &shape->mesh, leaves);
	free(leaves);
	return true;
}

static bool create(struct ccp_frame *frame, enum ccp_table_id table, size_t rows,
                   struct ccp_error *err)
{
	return rows == 0 || ccp_table_create(frame, table, rows, err);
}

static bool create_tables(struct ccp_frame *frame, const struct ccp_shape *shapes, size_t count,
                          struct ccp_error *err)
{
	struct rows rows = {0};
	for (size_t row = 0; row < count; row++) {
		const struct ccp_shape *shape = &shapes[row];
		rows.parts += shape->parts;
		rows.vertices += shape->mesh.vertices;
		rows.triangles += shape->mesh.triangles;
		for (size_t i = 0; i < shape->parts; i++) {
			rows.vertices += shape->part[i].hull.vertices;
			rows.faces += shape->part[i].hull.faces;
			rows.corners += shape->part[i].hull.corner_count;
		}
	}
	return create(frame, CCP_SHAPES, count, err) && create(frame, CCP_PARTS, rows.parts, err) &&
	       create(frame, CCP_VERTICES, rows.vertices, err) &&
	       create(frame, CCP_FACES, rows.faces, err) &&
	       create(frame, CCP_CORNERS, rows.corners, err) &&
	       create(frame, CCP_TRIANGLES, rows.triangles, err);
}

bool ccp_shapes_store(struct ccp_frame *frame, const struct ccp_shape *shapes, size_t count,
                      struct ccp_error *err)
{
	if (!create_tables(frame, shapes, count, err))
		return false;
	const struct ccp_shapes s = ccp_view_of(frame).shapes;
	struct rows next = {0};
	for (size_t row = 0; row < count; row++)
		if (!store_shape(&s, row, &next, &shapes[row]))
			return CCP_FAIL_MEMORY(err);
	return ccp_shapes_fit_trees(frame, err);
}
