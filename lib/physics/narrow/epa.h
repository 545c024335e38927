/* The depth of two cores that overlap, by van den Bergen's expanding polytope: the face of a − b
 * nearest to the origin is pushed out until it lies on the surface. */
#pragma once

#include "physics/narrow/gjk.h"

enum { POLYTOPE_CORNERS = 64, POLYTOPE_FACES = 2 * POLYTOPE_CORNERS };

struct polytope {
	struct corner corner[POLYTOPE_CORNERS];
	struct ccp_plane plane[POLYTOPE_FACES];
	uint8_t face[POLYTOPE_FACES][3];
	int corners, faces;
};

/* Adds the corner that is farthest from the simplex's span, of those in both senses of each
 * direction. False if a − b has no extent there. */
CCP_ROUTINE bool simplex_widen(struct simplex *s, const struct convex *a, const struct convex *b,
                               const vec3 *directions, int count)
{
	double most = 100 * pair_noise(a, b);
	bool found = false;
	for (int k = 0; k < 2 * count; k++) {
		const vec3 d = k % 2 ? vec_negated(directions[k / 2]) : directions[k / 2];
		const struct corner next = corner_towards(a, b, d);
		const double height = vec_dot(d, vec_sub(next.at, s->corner[0].at));
		if (height > most) {
			most = height;
			s->corner[s->count] = next;
			found = true;
		}
	}
	s->count += found;
	return found;
}

/* Makes a tetrahedron of it. Otherwise a − b is flat, and `normal` is across it. */
CCP_ROUTINE bool simplex_inflate(struct simplex *s, const struct convex *a, const struct convex *b,
                                 vec3 *normal)
{
	/* Lengths whose squares overflow leave the search for a distance with no corner. */
	if (s->count == 0)
		return false;
	while (s->count < 4) {
		vec3 d[3] = {{0, 0, 1}, {0, 1, 0}, {1, 0, 0}};
		if (s->count > 1) {
			const vec3 edge = vec_sub(s->corner[1].at, s->corner[0].at);
			d[0] = any_perpendicular(edge);
			d[1] = unit_or(vec_cross(edge, d[0]), d[1]);
			if (s->count == 3)
				d[0] = unit_or(vec_cross(edge, vec_sub(s->corner[2].at, s->corner[0].at)), d[0]);
		}
		*normal = d[0];
		if (!simplex_widen(s, a, b, d, 4 - s->count))
			return false;
	}
	return true;
}

/* False for a face that has no area, or no room. */
CCP_INLINE bool polytope_add_face(struct polytope *p, int i, int j, int k)
{
	const vec3 at = p->corner[i].at;
	const vec3 across = vec_cross(vec_sub(p->corner[j].at, at), vec_sub(p->corner[k].at, at));
	const double length = vec_length(across);
	if (!(length > 0) || p->faces == POLYTOPE_FACES)
		return false;
	const vec3 normal = vec_scale(across, 1 / length);
	p->plane[p->faces] = (struct ccp_plane){normal, vec_dot(normal, at)};
	p->face[p->faces][0] = (uint8_t)i;
	p->face[p->faces][1] = (uint8_t)j;
	p->face[p->faces++][2] = (uint8_t)k;
	return true;
}

CCP_INLINE bool polytope_start(struct polytope *p, const struct simplex *s)
{
	const vec3 at = s->corner[0].at;
	const bool turned =
		vec_dot(vec_cross(vec_sub(s->corner[1].at, at), vec_sub(s->corner[2].at, at)),
	            vec_sub(s->corner[3].at, at)) > 0;
	for (int k = 0; k < 4; k++)
		p->corner[k] = s->corner[turned && k < 2 ? 1 - k : k];
	p->corners = 4;
	p->faces = 0;
	return polytope_add_face(p, 0, 1, 2) && polytope_add_face(p, 0, 3, 1) &&
	       polytope_add_face(p, 1, 3, 2) && polytope_add_face(p, 2, 3, 0);
}

/* Replaces the faces that the corner sees with a cone from their rim. */
CCP_ROUTINE bool polytope_expand(struct polytope *p, struct corner next, double noise)
{
	uint64_t edges[POLYTOPE_CORNERS]; /* a bit for the end of each that starts here */
	for (int i = 0; i < p->corners; i++)
		edges[i] = 0;
	int kept = 0;
	for (int f = 0; f < p->faces; f++) {
		const bool seen = vec_dot(p->plane[f].normal, next.at) - p->plane[f].offset > noise;
		for (int k = 0; k < 3; k++) {
			edges[p->face[f][k]] |= (uint64_t)seen << p->face[f][(k + 1) % 3];
			p->face[kept][k] = p->face[f][k];
		}
		p->plane[kept] = p->plane[f];
		kept += !seen;
	}
	p->faces = kept;
	const int top = p->corners++;
	p->corner[top] = next;
	for (int i = 0; i < top; i++) {
		for (uint64_t ends = edges[i]; ends; ends &= ends - 1) {
			const int j = (uint32_t)ends ? lowest_bit((uint32_t)ends)
			                             : 32 + lowest_bit((uint32_t)(ends >> 32));
			if (!(edges[j] >> i & 1) && !polytope_add_face(p, i, j, top))
				return false;
		}
	}
	return p->faces > 0;
}

CCP_INLINE vec3 polytope_point_of_a(const struct polytope *p, int face)
{
	const struct corner *i = &p->corner[p->face[face][0]];
	const struct corner *j = &p->corner[p->face[face][1]];
	const struct corner *k = &p->corner[p->face[face][2]];
	return point_of_a(i, j, k, foot_weights(i->at, j->at, k->at, p->plane[face].normal));
}

/* The gap is always the true one along the normal. Returns whether that is surely the best. */
CCP_ROUTINE bool cores_overlap(const struct convex *a, const struct convex *b, struct simplex *s,
                               struct separation *found)
{
	const double noise = pair_noise(a, b);
	struct polytope p;
	const bool solid = simplex_inflate(s, a, b, &found->normal) && polytope_start(&p, s);
	const struct corner first = corner_towards(a, b, found->normal);
	*found = (struct separation){found->normal, solid ? first.of_a : found->on_a,
	                             -vec_dot(first.at, found->normal)};
	if (!solid)
		return false;
	for (;;) {
		int face = 0;
		for (int f = 1; f < p.faces; f++)
			face = p.plane[f].offset < p.plane[face].offset ? f : face;
		const struct ccp_plane plane = p.plane[face];
		const struct corner next = corner_towards(a, b, plane.normal);
		const double depth = vec_dot(next.at, plane.normal);
		if (-depth >= found->gap - 10 * noise)
			*found = (struct separation){plane.normal, polytope_point_of_a(&p, face), -depth};
		if (depth - plane.offset <= 10 * noise)
			return true;
		if (p.corners == POLYTOPE_CORNERS || !polytope_expand(&p, next, noise))
			return false;
	}
}
