#include "solid/chord.h"

/* A convex solid is the overlap of simple ones, each of which narrows the hit. */
static const struct ccp_hit whole_line = {-INFINITY, INFINITY};

static bool narrow(struct ccp_hit *hit, double enter, double leave, vec3 normal)
{
	if (enter > hit->enter) {
		hit->enter = enter;
		hit->normal = normal;
	}
	hit->leave = real_min(hit->leave, leave);
	return hit->enter <= hit->leave;
}

static bool behind_plane(vec3 normal, double offset, vec3 from, vec3 along, struct ccp_hit *hit)
{
	const double rate = vec_dot(normal, along);
	const double room = offset - vec_dot(normal, from);
	if (rate == 0)
		return room >= 0;
	return rate < 0 ? narrow(hit, room / rate, INFINITY, normal)
	                : narrow(hit, -INFINITY, room / rate, normal);
}

static bool in_slab(vec3 axis, double half, vec3 from, vec3 along, struct ccp_hit *hit)
{
	return behind_plane(axis, half, from, along, hit) &&
	       behind_plane(vec_scale(axis, -1), half, from, along, hit);
}

/* An ellipsoid by the reciprocals of its radii. A 0 makes it an endless cylinder. */
static bool in_quadric(vec3 inverse, vec3 from, vec3 along, struct ccp_hit *hit)
{
	const vec3 p = vec_times(from, inverse);
	const vec3 d = vec_times(along, inverse);
	const double rate = vec_dot(d, d);
	if (rate == 0)
		return vec_dot(p, p) <= 1;
	const double nearest = -vec_dot(p, d) / rate;
	const vec3 q = vec_add_scaled(p, d, nearest);
	const double room = 1 - vec_dot(q, q);
	if (room < 0)
		return false;
	const double half = sqrt(room / rate);
	return narrow(hit, nearest - half, nearest + half,
	              vec_times(vec_add_scaled(q, d, -half), inverse));
}

static bool in_cylinder(vec3 size, vec3 from, vec3 along, struct ccp_hit *hit)
{
	return in_quadric(vec_of(1 / size.x, 1 / size.x, 0), from, along, hit) &&
	       in_slab(vec_of(0, 0, 1), size.z, from, along, hit);
}

static bool in_capsule(vec3 size, vec3 from, vec3 along, struct ccp_hit *hit)
{
	const double inverse = 1 / size.x;
	if (!in_cylinder(size, from, along, hit))
		*hit = (struct ccp_hit){INFINITY, -INFINITY};
	for (int side = -1; side <= 1; side += 2) {
		struct ccp_hit end = whole_line;
		if (!in_quadric(vec_of(inverse, inverse, inverse),
		                vec_of(from.x, from.y, from.z + side * size.z), along, &end))
			continue;
		hit->normal = end.enter < hit->enter ? end.normal : hit->normal;
		hit->enter = real_min(hit->enter, end.enter);
		hit->leave = real_max(hit->leave, end.leave);
	}
	return hit->enter <= hit->leave;
}

bool ccp_chord_of_primitive(enum ccp_part_kind kind, vec3 size, vec3 from, vec3 along,
                            struct ccp_hit *hit)
{
	*hit = whole_line;
	switch (kind) {
	case CCP_SPHERE:
		return in_quadric(vec_scale(vec_of(1, 1, 1), 1 / size.x), from, along, hit);
	case CCP_BOX:
		return in_slab(vec_of(1, 0, 0), size.x, from, along, hit) &&
		       in_slab(vec_of(0, 1, 0), size.y, from, along, hit) &&
		       in_slab(vec_of(0, 0, 1), size.z, from, along, hit);
	case CCP_CAPSULE:
		return in_capsule(size, from, along, hit);
	case CCP_CYLINDER:
		return in_cylinder(size, from, along, hit);
	default:
		return in_quadric(vec_of(1 / size.x, 1 / size.y, 1 / size.z), from, along, hit);
	}
}

bool ccp_chord_of_hull(const struct ccp_plane *planes, size_t count, double scale, vec3 from,
                       vec3 along, struct ccp_hit *hit)
{
	*hit = whole_line;
	for (size_t f = 0; f < count; f++)
		if (!behind_plane(planes[f].normal, planes[f].offset * scale, from, along, hit))
			return false;
	return hit->enter > -INFINITY;
}
