#include "render/ray.h"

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
	switch (item->kind) {
	case CCP_HULL:
		return ccp_chord_of_hull(shapes->plane + item->faces.first, item->faces.count, size.x, from,
		                         along, hit);
	case CCP_TRIANGLE:
		return on_triangle(size, item->edge, from, along, hit);
	case CCP_PANEL:
		return on_panel(size, from, along, hit);
	case CCP_CONE:
		return on_cone(size, from, along, hit);
	default:
		return ccp_chord_of_primitive((enum ccp_part_kind)item->kind, size, from, along, hit);
	}
}
