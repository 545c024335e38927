/* Ear clipping. */
#include "solid/polygon.h"

#include <stdlib.h>

struct corner {
	vec3 point;
	struct corner *before, *after;
	struct corner *next_hollow; /* only hollow and straight corners can lie in an ear */
	uint32_t vertex;
};

struct ring {
	vec3 normal;
	struct corner *hollow;
};

/* Positive to the left. Rounding must not bend a straight corner. */
static int turn(const struct ring *ring, vec3 a, vec3 b, vec3 c)
{
	const vec3 in = vec_sub(b, a);
	const vec3 out = vec_sub(c, b);
	const double area = vec_dot(vec_cross(in, out), ring->normal);
	const double noise = 1e-12 * (vec_dot(in, in) + vec_dot(out, out));
	return (area > noise) - (area < -noise);
}

static bool is_convex(const struct ring *ring, const struct corner *corner)
{
	return turn(ring, corner->before->point, corner->point, corner->after->point) > 0;
}

static bool is_ear(struct ring *ring, const struct corner *tip)
{
	if (!is_convex(ring, tip))
		return false;
	const vec3 ear[3] = {tip->before->point, tip->point, tip->after->point};
	for (struct corner **link = &ring->hollow; *link;) {
		struct corner *other = *link;
		if (is_convex(ring, other)) { /* and it stays so */
			*link = other->next_hollow;
			continue;
		}
		bool inside = true;
		for (int i = 0; i < 3 && inside; i++)
			inside = !vec_is_zero(vec_sub(other->point, ear[i])) &&
			         turn(ring, ear[i], ear[(i + 1) % 3], other->point) >= 0;
		if (inside)
			return false;
		link = &other->next_hollow;
	}
	return true;
}

static struct ring link_corners(struct corner *corners, size_t count)
{
	struct ring ring = {0};
	for (size_t i = 0; i < count; i++) {
		struct corner *corner = &corners[i];
		corner->after = &corners[(i + 1) % count];
		corner->after->before = corner;
		corner->next_hollow = ring.hollow;
		ring.hollow = corner;
		ring.normal =
			vec_add(ring.normal, vec_cross(vec_sub(corner->point, corners->point),
		                                   vec_sub(corner->after->point, corners->point)));
	}
	ring.normal = unit_or(ring.normal, ring.normal);
	return ring;
}

bool ccp_polygon_split(const vec3 *vertex, const uint32_t *corner, size_t count,
                       struct ccp_triangle *triangle)
{
	if (count <= 3) {
		*triangle = (struct ccp_triangle){{corner[0], corner[1], corner[2]}};
		return true;
	}
	struct corner *corners = calloc(count, sizeof *corners);
	if (!corners)
		return false;
	for (size_t i = 0; i < count; i++)
		corners[i] = (struct corner){.point = vertex[corner[i]], .vertex = corner[i]};
	struct ring ring = link_corners(corners, count);
	struct corner *tip = &corners[1];
	/* A whole round without an ear leaves no area, or a polygon that crosses itself: a fan. */
	bool stuck = false;
	for (size_t left = count, misses = 0; left > 2;) {
		const bool repeated = vec_is_zero(vec_sub(tip->point, tip->after->point));
		if (!stuck && !repeated && !is_ear(&ring, tip)) {
			stuck = ++misses == left;
			tip = tip->after;
			continue;
		}
		*triangle++ = (struct ccp_triangle){{tip->before->vertex, tip->vertex, tip->after->vertex}};
		tip->before->after = tip->after;
		tip->after->before = tip->before;
		/* Skipping a corner avoids a fan of ever thinner triangles. */
		tip = stuck ? tip->after : tip->after->after;
		misses = 0;
		left--;
	}
	free(corners);
	return true;
}
