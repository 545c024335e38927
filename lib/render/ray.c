#include "render/ray.h"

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

static bool in_hull(const struct ccp_item *item, const struct ccp_plane *planes, vec3 from,
                    vec3 along, struct ccp_hit *hit)
{
	for (uint32_t f = item->faces.first; f < item->faces.first + item->faces.count; f++)
		if (!behind_plane(planes[f].normal, planes[f].offset * item->size.x, from, along, hit))
			return false;
	return hit->enter > -INFINITY;
}

static bool on_triangle(vec3 a, vec3 b, vec3 from, vec3 along, struct ccp_hit *hit)
{
	const double seam = 1e-9; /* so that no line slips between two neighbours */
	const vec3 normal = vec_cross(a, b);
	const double rate = vec_dot(normal, along);
	if (rate == 0)
		return false;
	const vec3 moment = vec_cross(along, from);
	const double u = vec_dot(moment, b) / rate;
	const double v = -vec_dot(moment, a) / rate;
	const double t = -vec_dot(normal, from) / rate;
	*hit = (struct ccp_hit){t, t, vec_scale(normal, rate < 0 ? 1 : -1)};
	return u >= -seam && v >= -seam && u + v <= 1 + seam;
}

static bool on_panel(vec3 size, vec3 from, vec3 along, struct ccp_hit *hit)
{
	if (along.z > -1e-9)
		return false;
	const double t = -from.z / along.z;
	const vec3 at = vec_add_scaled(from, along, t);
	*hit = (struct ccp_hit){t, t, {0, 0, 1}};
	return fabs(at.x) <= size.x && fabs(at.y) <= size.y;
}

/* Where the line passes from the inside out: the root at which x² + y² − r(z)² rises. */
static bool on_cone(vec3 size, vec3 from, vec3 along, struct ccp_hit *hit)
{
	const double slope = (size.y - size.x) / (2 * size.z);
	const double radius = (size.x + size.y) / 2 + slope * from.z;
	const double growth = slope * along.z;
	const double a = along.x * along.x + along.y * along.y - growth * growth;
	const double b = from.x * along.x + from.y * along.y - radius * growth;
	const double c = from.x * from.x + from.y * from.y - radius * radius;
	if (b * b <= a * c)
		return false;
	const double root = sqrt(b * b - a * c);
	const double t = b > 0 ? -c / (b + root) : (root - b) / a;
	const vec3 at = vec_add_scaled(from, along, t);
	*hit = (struct ccp_hit){t, t, {-at.x, -at.y, slope * (radius + growth * t)}};
	return fabs(at.z) <= size.z;
}

bool ccp_ray_hit(const struct ccp_item *item, const struct ccp_shapes *shapes, vec3 from,
                 vec3 along, struct ccp_hit *hit)
{
	const vec3 size = item->size;
	*hit = whole_line;
	switch (item->kind) {
	case CCP_SPHERE:
		return in_quadric(vec_scale(vec_of(1, 1, 1), 1 / size.x), from, along, hit);
	case CCP_ELLIPSOID:
		return in_quadric(vec_of(1 / size.x, 1 / size.y, 1 / size.z), from, along, hit);
	case CCP_BOX:
		return in_slab(vec_of(1, 0, 0), size.x, from, along, hit) &&
		       in_slab(vec_of(0, 1, 0), size.y, from, along, hit) &&
		       in_slab(vec_of(0, 0, 1), size.z, from, along, hit);
	case CCP_CAPSULE:
		return in_capsule(size, from, along, hit);
	case CCP_CYLINDER:
		return in_cylinder(size, from, along, hit);
	case CCP_HULL:
		return in_hull(item, shapes->plane, from, along, hit);
	case CCP_TRIANGLE:
		return on_triangle(size, item->edge, from, along, hit);
	case CCP_PANEL:
		return on_panel(size, from, along, hit);
	default:
		return on_cone(size, from, along, hit);
	}
}
