/* The contacts of a body with another body or a wall, whatever their shapes. */
#pragma once

#include "physics/envelope.h"
#include "physics/inertia.h"
#include "physics/narrow/walls.h"

/* A body or a wall. `shape` is -1 for a sphere, and for a wall that has no row of shapes. */
struct thing {
	struct pose pose;
	int32_t shape;
	double radius;
	int wall_shape;
	const union ccp_wall_size *wall_size; /* NULL for a body */
};

CCP_INLINE struct thing thing_at(const struct ccp_view *v, size_t row)
{
	if (row < v->bodies.count) {
		const bool round = ccp_is_sphere(&v->bodies, row);
		return (struct thing){{period_wrap(&v->world.period, v->bodies.position[row]),
		                       v->bodies.orientation[row], round ? 1 : body_scale(v, row)},
		                      round ? -1 : v->bodies.shape_row[row],
		                      v->bodies.radius[row],
		                      CCP_SHAPED,
		                      NULL};
	}
	const size_t w = row - v->bodies.count;
	return (struct thing){{v->walls.position[w], v->walls.orientation[w], 1},
	                      v->walls.shape[w] == CCP_SHAPED ? v->walls.shape_row[w] : -1,
	                      HUGE_VAL,
	                      v->walls.shape[w],
	                      &v->walls.size[w]};
}

CCP_INLINE void pieces_of_shape(struct pieces *p, const struct ccp_shapes *shapes,
                                const struct thing *t, struct ccp_box near)
{
	const bool is_mesh = shapes->triangles[t->shape].count > 0;
	p->kind = is_mesh ? PIECES_TRIANGLES : PIECES_PARTS;
	p->shapes = shapes;
	p->rows = is_mesh ? shapes->triangles[t->shape] : shapes->parts[t->shape];
	p->scale = t->pose.scale;
	p->box =
		(struct ccp_box){vec_scale(near.low, 1 / p->scale), vec_scale(near.high, 1 / p->scale)};
}

/* The encounter's piece of b against all of a. */
CCP_ROUTINE void meet_thing(struct encounter *e, const struct ccp_shapes *shapes,
                            const struct thing *a)
{
	struct convex piece;
	if (a->wall_shape == CCP_PLANE) {
		meet_plane(e, a->wall_size->plane.normal, 0, 0);
	} else if (a->wall_shape == CCP_CONTAINER) {
		meet_container(e, a->wall_size);
	} else if (a->wall_shape != CCP_SHAPED) {
		meet_cone(e, a->wall_shape, a->wall_size);
	} else if (a->shape < 0) {
		convex_of_ball(&piece, vec_of(0, 0, 0), a->radius);
		meet_piece(e, &piece, 0);
	} else if (shapes->parts[a->shape].count == 1) {
		const struct pose own = {{0, 0, 0}, {1, 0, 0, 0}, a->pose.scale};
		convex_of_part(&piece, shapes, shapes->parts[a->shape].first, &own);
		meet_piece(e, &piece, 0);
	} else {
		struct pieces pieces;
		pieces_of_shape(&pieces, shapes, a, swept_box(e));
		meet_surface(e, &pieces);
	}
}

/* A contact beside a piece's centre may turn it instead of stopping it, and in a long step that
 * takes it through a thin wall. A ball deep inside the piece stops the centre itself. */
CCP_ROUTINE void guard_centre(struct encounter *e, const struct ccp_shapes *shapes,
                              const struct thing *a)
{
	const struct course course = e->course;
	if (!a->wall_size || a->wall_shape == CCP_PLANE || e->b.kind == CCP_SPHERE ||
	    e->least_gap >= widest_reach(&course))
		return;
	const double radius = inner_radius(&e->b) / 2;
	if (e->least_gap + radius >= widest_reach(&course))
		return;
	convex_of_ball(&e->b, e->b.centre, radius);
	e->part = ~e->part;
	e->course.size = real_min(radius, course.size);
	meet_thing(e, shapes, a);
	e->course = course;
}

CCP_INLINE vec3 in_axes_of(const struct thing *t, vec3 point)
{
	return quat_rotate(quat_inverse(t->pose.orientation), vec_sub(point, t->pose.position));
}

/* `travel` is b's less a's, in the world's axes. */
CCP_ROUTINE void meet(struct encounter *e, const struct ccp_view *v, struct ccp_pair rows,
                      vec3 travel, double reach)
{
	const struct thing a = thing_at(v, rows.a);
	struct thing b = thing_at(v, rows.b);
	if (!a.wall_size)
		b.pose.position = period_image(&v->world.period, b.pose.position, a.pose.position);
	const quat back = quat_inverse(a.pose.orientation);
	const struct pose pose = {in_axes_of(&a, b.pose.position),
	                          quat_multiply(back, b.pose.orientation), b.pose.scale};
	e->rows = rows;
	e->a = a.pose;
	e->towards_a = a.wall_size || b.shape < 0 ? 0 : a.shape < 0 ? 1 : 0.5;
	const double size_of_a = a.wall_size && a.shape >= 0 ? v->shapes.radius[a.shape] : a.radius;
	e->course = (struct course){quat_rotate(back, travel), reach, real_min(size_of_a, b.radius)};
	e->part = 0;
	if (b.shape < 0) {
		convex_of_ball(&e->b, pose.position, b.radius);
		meet_thing(e, &v->shapes, &a);
		return;
	}
	struct pieces parts;
	struct walk walk;
	pieces_of_shape(
		&parts, &v->shapes, &b,
		box_around(in_axes_of(&b, a.pose.position), a.radius + widest_reach(&e->course)));
	for (walk_start(&walk, &parts); next_part(&walk, &parts);) {
		convex_of_part(&e->b, &v->shapes, walk.row, &pose);
		e->part = walk.row - parts.rows.first;
		meet_thing(e, &v->shapes, &a);
		guard_centre(e, &v->shapes, &a);
	}
}

/* A quick test of a ball, which every shaped wall passes. */
CCP_INLINE bool wall_may_be_near(const struct ccp_view *v, size_t wall, vec3 centre, double radius)
{
	const struct thing t = thing_at(v, v->bodies.count + wall);
	return t.wall_shape == CCP_SHAPED ||
	       wall_least_distance((enum ccp_wall_shape)t.wall_shape, t.wall_size,
	                           in_axes_of(&t, centre)) < radius;
}

/* Whether a ball may touch a wall. */
CCP_ROUTINE bool wall_is_near(const struct ccp_view *v, size_t wall, vec3 centre, double radius)
{
	if (!wall_may_be_near(v, wall, centre, radius))
		return false;
	const struct thing t = thing_at(v, v->bodies.count + wall);
	const vec3 at = in_axes_of(&t, centre);
	if (t.wall_shape != CCP_SHAPED)
		return wall_gap((enum ccp_wall_shape)t.wall_shape, t.wall_size, at, radius) < 0;
	struct pieces pieces;
	struct convex piece;
	struct walk walk;
	pieces_of_shape(&pieces, &v->shapes, &t, box_around(at, radius));
	for (walk_start(&walk, &pieces); next_piece(&piece, &walk, &pieces);) {
		struct separation s;
		if (!core_to_point(&piece, at, &s) || s.gap - piece.skin < radius)
			return true;
	}
	return false;
}
