#include "measure/slab.h"

#include "measure/portion.h"

/* The integral up to `level` of the share of a disc that is below a line, where the disc rises and
 * falls by `rise`. */
static double disc_integral(double level, double rise)
{
	if (fabs(level) >= rise)
		return real_max(level, 0);
	const double x = level / rise;
	const double root = sqrt(1 - x * x);
	return rise * (x / 2 + (x * asin(x) + root - root * root * root / 3) / CCP_PI);
}

/* The mean over its discs. One that lies flat is tilted a little, so that they differ. */
static double cylinder_below(vec3 size, struct ccp_plane plane)
{
	const double rise = size.x * hypot(plane.normal.x, plane.normal.y);
	const double tilt = real_max(size.z * fabs(plane.normal.z), 1e-5 * rise);
	return (disc_integral(plane.offset + tilt, rise) - disc_integral(plane.offset - tilt, rise)) /
	       (2 * tilt);
}

/* Six times the volume of a polytope, and of what is below a plane. Both are sums of tetrahedra
 * from a point on that plane, so the cut face adds nothing. */
struct tetrahedra {
	struct ccp_plane plane;
	double whole, below;
};

static void add_triangle(struct tetrahedra *sum, vec3 a, vec3 b, vec3 c)
{
	const vec3 apex = vec_scale(sum->plane.normal, sum->plane.offset);
	const vec3 corner[] = {vec_sub(a, apex), vec_sub(b, apex), vec_sub(c, apex)};
	const double volume = vec_dot(corner[0], vec_cross(corner[1], corner[2]));
	double h[3];
	int under = 0;
	for (int k = 0; k < 3; k++) {
		h[k] = vec_dot(corner[k], sum->plane.normal);
		under += h[k] < 0;
	}
	sum->whole += volume;
	sum->below += under >= 2 ? volume : 0;
	/* The plane cuts a smaller triangle off at the corner that is alone on its side. */
	for (int k = 0; k < 3 && under % 3 != 0; k++)
		if ((h[k] < 0) == (under == 1))
			sum->below -= copysign(1, h[k]) * volume * h[k] / (h[k] - h[(k + 1) % 3]) * h[k] /
			              (h[k] - h[(k + 2) % 3]);
}

static double hull_below(const struct convex *hull, struct ccp_plane plane)
{
	struct tetrahedra sum = {{plane.normal, plane.offset / hull->scale}};
	const vec3 *v = hull->vertex;
	for (uint32_t face = 0; face < hull->faces; face++) {
		const uint32_t *at = hull->corner + hull->corners[face].first;
		for (uint32_t k = 2; k < hull->corners[face].count; k++)
			add_triangle(&sum, v[at[0]], v[at[k - 1]], v[at[k]]);
	}
	return sum.below / sum.whole;
}

static double box_below(vec3 size, struct ccp_plane plane)
{
	struct tetrahedra sum = {plane};
	for (unsigned face = 0; face < 6; face++) {
		const double side = face < 3 ? 1 : -1;
		const vec3 middle = vec_scale(vec_times(size, vec_axis(face % 3)), side);
		const vec3 u = vec_scale(vec_times(size, vec_axis((face + 1) % 3)), side);
		const vec3 v = vec_times(size, vec_axis((face + 2) % 3));
		const vec3 first = vec_add(middle, vec_add(u, v));
		const vec3 opposite = vec_sub(middle, vec_add(u, v));
		add_triangle(&sum, first, vec_add(middle, vec_sub(v, u)), opposite);
		add_triangle(&sum, first, opposite, vec_add(middle, vec_sub(u, v)));
	}
	return sum.below / sum.whole;
}

/* A stretched sphere, whose shares stretching keeps. */
static double ellipsoid_below(vec3 size, struct ccp_plane plane)
{
	const double rise = vec_length(vec_times(size, plane.normal));
	return ccp_sphere_share_between(-1, real_clamp(plane.offset / rise, -1, 1));
}

double ccp_share_below(const struct convex *part, struct ccp_plane plane)
{
	const struct ccp_plane own = {mat_apply(part->axes, plane.normal),
	                              plane.offset - vec_dot(plane.normal, part->centre)};
	switch (part->kind) {
	case CCP_BOX:
		return box_below(part->size, own);
	case CCP_CYLINDER:
		return cylinder_below(part->size, own);
	case CCP_HULL:
		return hull_below(part, own);
	default:
		return ellipsoid_below(part->size, own);
	}
}
