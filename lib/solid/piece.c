#include "solid/piece.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static int compare_points(const void *first, const void *second)
{
	const vec3 gap = vec_sub(*(const vec3 *)first, *(const vec3 *)second);
	const double lead = gap.x != 0 ? gap.x : gap.y != 0 ? gap.y : gap.z;
	return (lead > 0) - (lead < 0);
}

static size_t drop_repeats(vec3 *point, size_t count)
{
	size_t kept = 0;
	qsort(point, count, sizeof *point, compare_points);
	for (size_t i = 0; i < count; i++)
		if (kept == 0 || compare_points(&point[i], &point[kept - 1]) != 0)
			point[kept++] = point[i];
	return kept;
}

static vec3 mean(const vec3 *point, size_t count)
{
	vec3 sum = {0};
	for (size_t i = 0; i < count; i++)
		sum = vec_add_scaled(sum, point[i], 1 / (double)count);
	return sum;
}

/* The hull of the facets and of the points so far, after which there is room for their corners. */
static bool wrap(struct ccp_piece *piece, vec3 *point, size_t count, struct ccp_error *err)
{
	for (size_t f = 0; f < piece->facets; f++)
		for (int i = 0; i < 3; i++)
			point[count++] = piece->facet[f].corner[i];
	return ccp_hull_make(&piece->hull, point, drop_repeats(point, count), err);
}

bool ccp_piece_whole(struct ccp_piece *piece, const struct ccp_region *region,
                     struct ccp_error *err)
{
	piece->facet = ccp_alloc(region->facets, sizeof *piece->facet);
	vec3 *point = ccp_alloc(region->facets, 3 * sizeof *point);
	bool made = (piece->facet && point) || CCP_FAIL_MEMORY(err);
	if (made) {
		piece->facets = region->facets;
		memcpy(piece->facet, region->facet, piece->facets * sizeof *piece->facet);
		made = wrap(piece, point, 0, err);
	}
	free(point);
	return made;
}

static int side(struct ccp_plane plane, vec3 point)
{
	const double height = ccp_plane_height(plane, point);
	return (height > CCP_REGION_NOISE) - (height < -CCP_REGION_NOISE);
}

/* Writes what an edge adds to a clipped polygon: its start, its crossing, both or neither. */
static size_t clip_edge(struct ccp_plane plane, vec3 from, vec3 to, vec3 *point)
{
	size_t count = 0;
	if (side(plane, from) <= 0)
		point[count++] = from;
	if (side(plane, from) * side(plane, to) < 0) {
		/* The same bits from either end. */
		const double a = ccp_plane_height(plane, from), b = ccp_plane_height(plane, to);
		point[count++] = vec_add(vec_scale(from, b / (b - a)), vec_scale(to, a / (a - b)));
	}
	return count;
}

static void clip_facet(struct ccp_piece *part, const struct ccp_facet *facet,
                       struct ccp_plane plane)
{
	vec3 point[6];
	size_t count = 0;
	bool behind = false;
	for (int i = 0; i < 3; i++) {
		count += clip_edge(plane, facet->corner[i], facet->corner[(i + 1) % 3], point + count);
		behind |= side(plane, facet->corner[i]) < 0;
	}
	/* A facet in the plane goes with the solid that it bounds. */
	if (!behind && vec_dot(facet->normal, plane.normal) < 0.5)
		return;
	for (size_t i = 2; i < count; i++)
		part->facet[part->facets++] =
			(struct ccp_facet){{point[0], point[i - 1], point[i]}, facet->normal};
}

/* Where cuts meet inside the solid, a part has corners that no facet has. They are corners of the
 * clipped hull. */
static size_t inner_corners(const struct ccp_hull *hull, const struct ccp_region *region,
                            struct ccp_plane plane, vec3 *point)
{
	size_t count = 0, kept = 0;
	for (size_t f = 0; f < hull->faces; f++) {
		const uint32_t *corner = hull->corner + hull->corners[f].first;
		for (uint32_t i = 0, sides = hull->corners[f].count; i < sides; i++)
			count += clip_edge(plane, hull->vertex[corner[i]],
			                   hull->vertex[corner[(i + 1) % sides]], point + count);
	}
	count = drop_repeats(point, count);
	const vec3 middle = mean(point, count);
	for (size_t i = 0; i < count; i++) {
		/* Solid that only touches the cell from outside does not count. */
		const vec3 further_in = vec_add_scaled(point[i], vec_sub(middle, point[i]), 1e-3);
		const vec3 just_out = vec_add_scaled(point[i], vec_sub(middle, point[i]), -1e-6);
		if (ccp_region_holds(region, just_out) && ccp_region_holds(region, further_in))
			point[kept++] = point[i];
	}
	return kept;
}

bool ccp_piece_cut(struct ccp_piece *part, const struct ccp_piece *piece,
                   const struct ccp_region *region, struct ccp_plane plane, struct ccp_error *err)
{
	part->facet = ccp_alloc(2 * piece->facets, sizeof *part->facet);
	vec3 *point = ccp_alloc(2 * (piece->hull.corner_count + 3 * piece->facets), sizeof *point);
	bool made = (part->facet && point) || CCP_FAIL_MEMORY(err);
	if (made) {
		for (size_t f = 0; f < piece->facets; f++)
			clip_facet(part, &piece->facet[f], plane);
		made = wrap(part, point, inner_corners(&piece->hull, region, plane, point), err);
	}
	free(point);
	return made;
}

void ccp_piece_free(struct ccp_piece *piece)
{
	free(piece->facet);
	ccp_hull_free(&piece->hull);
	*piece = (struct ccp_piece){0};
}

vec3 ccp_piece_middle(const struct ccp_piece *piece)
{
	return mean(piece->hull.vertex, piece->hull.vertices);
}

double ccp_piece_reach(const struct ccp_piece *piece, vec3 from, vec3 step)
{
	/* A face that the step runs along must not stop it. */
	const double grazing = 1e-4 * vec_length(step);
	double reach = 1 / vec_length(step);
	for (size_t f = 0; f < piece->hull.faces; f++) {
		const double approach = vec_dot(piece->hull.plane[f].normal, step);
		const double room = -ccp_plane_height(piece->hull.plane[f], from);
		if (approach > grazing && room < reach * approach)
			reach = room / approach;
	}
	return real_max(reach, 0);
}

struct hollow {
	vec3 point;
	double depth;
};

static bool deepen(struct hollow *hollow, const struct ccp_region *region, vec3 point)
{
	if (ccp_region_holds(region, point))
		return false;
	const double depth = vec_length(vec_sub(point, ccp_region_nearest(region, point)));
	if (depth <= hollow->depth)
		return false;
	*hollow = (struct hollow){point, depth};
	return true;
}

/* Steps in ever new directions, shorter after each failure. One that leaves the hull is drawn back
 * towards the middle, so that it slides along the surface. */
static void climb(struct hollow *hollow, const struct ccp_piece *piece,
                  const struct ccp_region *region)
{
	enum { STEPS = 120 };
	const vec3 middle = ccp_piece_middle(piece);
	double stride = hollow->depth;
	for (int i = 0; i < STEPS && hollow->depth > CCP_REGION_NOISE; i++) {
		const double z = 2 * fmod(0.7548776662466927 * i, 1) - 1;
		const double angle = 2 * CCP_PI * 0.5698402909980532 * i;
		const vec3 way = {sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z};
		const vec3 out = vec_sub(vec_add_scaled(hollow->point, way, stride), middle);
		const double share = real_min(1, ccp_piece_reach(piece, middle, out));
		stride *= deepen(hollow, region, vec_add_scaled(middle, out, share)) ? 1.3 : 0.93;
	}
}

double ccp_piece_hollow(const struct ccp_piece *piece, const struct ccp_region *region,
                        const struct ccp_spot *spot, size_t spots, vec3 *deepest)
{
	enum { STARTS = 4, DEPTHS = 8 };
	struct hollow best = {ccp_piece_middle(piece), 0};
	for (size_t start = 0; start < STARTS; start++) {
		struct hollow hollow = {0};
		for (size_t i = spots * start / STARTS; i < spots * (start + 1) / STARTS; i++) {
			const vec3 normal = spot[i].facet->normal;
			const double reach = ccp_piece_reach(piece, spot[i].point, normal);
			const double height = reach * real_min(1, (double)(i % DEPTHS + 1) / (DEPTHS - 2));
			if (height > real_max(hollow.depth, CCP_REGION_NOISE))
				deepen(&hollow, region, vec_add_scaled(spot[i].point, normal, height));
		}
		climb(&hollow, piece, region);
		best = hollow.depth > best.depth ? hollow : best;
	}
	*deepest = best.point;
	return best.depth;
}
