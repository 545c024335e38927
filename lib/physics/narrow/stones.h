/* The contacts of two stones, from the portal between them. */
#pragma once

#include "physics/narrow/encounter.h"
#include "physics/narrow/stone.h"

CCP_INLINE vec3 stone_vertex(const struct stone *s, vec3 centre, unsigned k)
{
	return vec_add(centre, mat_apply_transposed(s->stretch, s->piece.vertex[k]));
}

/* The portal's triangle, with b's centre at `centre`. */
CCP_INLINE void simplex_of_sighting(struct simplex *s, const struct stone *a, const struct stone *b,
                                    vec3 centre, struct sighting seen)
{
	s->count = 3;
	for (int k = 0; k < 3; k++) {
		const vec3 of_a = stone_vertex(a, a->piece.centre, seen.name[k] / PORTAL_VERTICES);
		const vec3 of_b = stone_vertex(b, centre, seen.name[k] % PORTAL_VERTICES);
		s->corner[k] = (struct corner){vec_sub(of_a, of_b), of_a};
	}
}

/* Whether a ball about the origin lies between the three faces from `inside` to a triangle. */
CCP_INLINE bool sides_hold_ball(const struct simplex *s, vec3 inside, double radius)
{
	bool holds = true;
	for (int k = 0; k < 3; k++) {
		const vec3 inward =
			vec_cross(vec_sub(s->corner[k].at, inside), vec_sub(s->corner[(k + 1) % 3].at, inside));
		const double room = -vec_dot(inward, inside);
		holds &= (room > 0) & (room * room > radius * radius * vec_dot(inward, inward));
	}
	return holds;
}

/* A triangle on the surface of a − b is the nearest if the origin is over it, or so little beneath
 * that no other face can be nearer. Otherwise it is where GJK starts. */
CCP_ROUTINE struct separation separate_at_portal(const struct convex *a, const struct convex *b,
                                                 struct simplex *s, const struct course *course)
{
	const struct corner *c = s->corner;
	const vec3 across = vec_cross(vec_sub(c[1].at, c[0].at), vec_sub(c[2].at, c[0].at));
	const double sliver = 1e-6 * course->size * course->size; /* its normal would be rounding */
	if (!(vec_dot(across, across) > sliver * sliver))
		return separate(a, b, widest_reach(course));
	const vec3 w = foot_weights(c[0].at, c[1].at, c[2].at, across);
	const vec3 normal = vec_scale(across, 1 / vec_length(across));
	const double gap = -vec_dot(normal, c[0].at);
	if (w.x > 0 && w.y > 0 && w.z > 0 &&
	    (gap > 0 || sides_hold_ball(s, vec_sub(a->centre, b->centre), -gap)))
		return (struct separation){normal, point_of_a(c, c + 1, c + 2, w), gap};
	struct separation found;
	if (gap > 1e6 * pair_noise(a, b) && cores_apart_from_rim(a, b, widest_reach(course), s, &found))
		return found;
	return separate(a, b, widest_reach(course));
}

/* `start` is the nearest image of b's position. */
CCP_ROUTINE void meet_stones(struct encounter *e, const struct stone *a, const struct stone *b,
                             vec3 start, struct sighting seen, double size)
{
	e->a = (struct pose){a->position, {1, 0, 0, 0}, 1};
	e->towards_a = 0.5;
	e->course = (struct course){vec_sub(b->travel, a->travel), a->reach + b->reach, size};
	e->part = 0;
	e->b = b->piece;
	e->b.centre = vec_add(b->piece.centre, vec_sub(start, a->position));
	struct simplex portal;
	simplex_of_sighting(&portal, a, b, e->b.centre, seen);
	meet_across(e, &a->piece, separate_at_portal(&a->piece, &e->b, &portal, &e->course), 0);
}
