/* The tables of shapes: every reference is in range, and every size makes sense. */
#include "frame/check.h"
#include "frame/runaway.h"
#include "frame/views.h"

static bool is_unit(double square)
{
	return fabs(square - 1) <= CCP_UNIT_TOLERANCE;
}

static bool is_positive(vec3 v)
{
	return v.x > 0 && v.y > 0 && v.z > 0;
}

static bool fits(const struct ccp_frame *frame, struct ccp_slice slice, enum ccp_table_id table)
{
	return (size_t)slice.first + slice.count <= ccp_rows_present(frame, table);
}

static bool hull_is_sound(const struct ccp_frame *frame, const struct ccp_shapes *s, size_t part)
{
	const struct ccp_slice vertices = s->part.vertices[part];
	const struct ccp_slice faces = s->part.faces[part];
	bool sound = vertices.count >= 4 && faces.count >= 4 && fits(frame, vertices, CCP_VERTICES) &&
	             fits(frame, faces, CCP_FACES);
	for (uint32_t f = faces.first; sound && f < faces.first + faces.count; f++) {
		const struct ccp_slice corners = s->corners[f];
		sound = corners.count >= 3 && fits(frame, corners, CCP_CORNERS) &&
		        is_unit(vec_dot(s->plane[f].normal, s->plane[f].normal));
		for (uint32_t k = 0; sound && k < corners.count; k++)
			sound = s->corner[corners.first + k] < vertices.count;
	}
	return sound;
}

static bool part_is_sound(const struct ccp_frame *frame, const struct ccp_shapes *s, size_t part)
{
	return (uint32_t)s->part.kind[part] < CCP_PART_KINDS && s->part.radius[part] > 0 &&
	       s->part.radius[part] < CCP_RUNAWAY && ccp_is_tame(s->part.size[part], 1) &&
	       is_unit(quat_norm_squared(s->part.orientation[part])) &&
	       (s->part.kind[part] == CCP_HULL ? hull_is_sound(frame, s, part)
	                                       : is_positive(s->part.size[part]));
}

static bool vertex_is_sound(const struct ccp_frame *frame, const struct ccp_shapes *s, size_t row)
{
	(void)frame;
	return ccp_is_tame(s->vertex[row], 1);
}

static bool triangle_is_sound(const struct ccp_frame *frame, const struct ccp_shapes *s, size_t row)
{
	const uint32_t *at = s->triangle[row].vertex;
	const size_t vertices = ccp_rows_present(frame, CCP_VERTICES);
	return at[0] < vertices && at[1] < vertices && at[2] < vertices &&
	       vec_length(vec_cross(vec_sub(s->vertex[at[1]], s->vertex[at[0]]),
	                            vec_sub(s->vertex[at[2]], s->vertex[at[0]]))) > 0;
}

static bool shape_is_sound(const struct ccp_frame *frame, const struct ccp_shapes *s, size_t row)
{
	return fits(frame, s->parts[row], CCP_PARTS) && fits(frame, s->triangles[row], CCP_TRIANGLES) &&
	       !s->parts[row].count != !s->triangles[row].count && s->radius[row] > 0 &&
	       is_unit(quat_norm_squared(s->axes[row]));
}

typedef bool row_test(const struct ccp_frame *frame, const struct ccp_shapes *s, size_t row);

static bool check_rows(const struct ccp_frame *frame, const struct ccp_shapes *s,
                       enum ccp_table_id table, row_test *is_sound, struct ccp_error *err)
{
	for (size_t row = 0; row < ccp_rows_present(frame, table); row++)
		if (!is_sound(frame, s, row))
			return CCP_FAIL(err, "row %zu of table %s describes no shape", row,
			                frame->tables[table].name);
	return true;
}

/* Shapes that shared rows would share their trees' boxes. */
static bool check_order(const struct ccp_frame *frame, const struct ccp_slice *slices,
                        struct ccp_error *err)
{
	uint32_t next = 0;
	for (size_t row = 0; row < ccp_rows_present(frame, CCP_SHAPES); row++) {
		if (slices[row].count && slices[row].first < next)
			return CCP_FAIL(err, "the rows of shape %zu must follow those of the one before", row);
		next = slices[row].count ? slices[row].first + slices[row].count : next;
	}
	return true;
}

static bool check_users(const struct ccp_frame *frame, const struct ccp_view *v,
                        struct ccp_error *err)
{
	const size_t shapes = ccp_rows_present(frame, CCP_SHAPES);
	for (size_t i = 0; v->bodies.shape_row && i < v->bodies.count; i++) {
		const int32_t row = v->bodies.shape_row[i];
		if (row != -1 && !((size_t)row < shapes && v->shapes.parts[row].count &&
		                   is_positive(v->shapes.inertia[row])))
			return ccp_refuse_cell(frame, CCP_BODY_SHAPE_ROW, i, "names no solid shape", err);
	}
	for (size_t w = 0; w < v->walls.count; w++)
		if (v->walls.shape[w] == CCP_SHAPED &&
		    !(v->walls.shape_row && (size_t)v->walls.shape_row[w] < shapes))
			return ccp_refuse_cell(frame, CCP_WALL_SHAPE_ROW, w, "is out of range", err);
	return true;
}

bool ccp_check_shapes(struct ccp_frame *frame, struct ccp_error *err)
{
	const struct ccp_view v = ccp_view_of(frame);
	return check_rows(frame, &v.shapes, CCP_VERTICES, vertex_is_sound, err) &&
	       check_rows(frame, &v.shapes, CCP_PARTS, part_is_sound, err) &&
	       check_rows(frame, &v.shapes, CCP_TRIANGLES, triangle_is_sound, err) &&
	       check_rows(frame, &v.shapes, CCP_SHAPES, shape_is_sound, err) &&
	       check_order(frame, v.shapes.parts, err) && check_order(frame, v.shapes.triangles, err) &&
	       check_users(frame, &v, err) &&
	       (ccp_rows_present(frame, CCP_SHAPES) == 0 || ccp_shapes_fit_trees(frame, err));
}
