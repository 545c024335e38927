/* Both tests are ratios, so they hold at any size. In any mesh, a hole or a slot is where the
 * surface faces itself. In a machined one, every steep hollow was meant too. */
#include "solid/features.h"

#include "base/memory.h"

#include <stdlib.h>

/* A hole may lose this share of its width on each side. That is what a round one loses to chords
 * that rise from its wall by the angle whose sine is STEEPEST. */
static const double FIT = 0.005;
static const double STEEPEST = 0.14;

/* Cosines between facing walls. The first takes in a 60° thread, but a rough rock has a few such
 * crevices by chance, so it holds only where they are that share of the surface. */
static const double OBLIQUE = -0.45;
static const double HEAD_ON = -0.9;
static const double GROOVED = 0.05;

/* Of the diagonal: the least that counts in a machined mesh, and the least hole in another. */
static const double FINEST = 25 * CCP_REGION_NOISE;
static const double NARROWEST = 0.01;

/* Facets times the hull's faces, beyond which only some facets are looked at. */
enum { MOST_WORK = 20000000 };

struct flat {
	long key[4]; /* its plane, rounded */
	double area, longest;
	bool is_lattice;
	const struct ccp_facet *facet;
};

static int by_plane(const void *first, const void *second)
{
	const struct flat *a = first, *b = second;
	for (int k = 0; k < 4; k++)
		if (a->key[k] != b->key[k])
			return a->key[k] < b->key[k] ? -1 : 1;
	return (a->area > b->area) - (a->area < b->area);
}

static double longest_edge(const struct ccp_facet *facet)
{
	double longest = 0;
	for (int i = 0; i < 3; i++)
		longest = real_max(longest, vec_length(ccp_facet_edge(facet, i)));
	return longest;
}

static double area_of(const struct ccp_facet *facet)
{
	return vec_length(vec_cross(ccp_facet_edge(facet, 0), ccp_facet_edge(facet, 1))) / 2;
}

/* Along an axis or a diagonal of a cube, as on the surface of a scan's voxels. */
static bool is_lattice_direction(const long key[3])
{
	long size = 0;
	for (int k = 0; k < 3; k++) {
		if (key[k] != 0 && size != 0 && labs(labs(key[k]) - size) > 1)
			return false;
		size = key[k] != 0 ? labs(key[k]) : size;
	}
	return true;
}

static struct flat flat_of(const struct ccp_facet *facet)
{
	const double steps = 3000;
	const vec3 n = facet->normal;
	struct flat flat = {{lround(n.x * steps), lround(n.y * steps), lround(n.z * steps),
	                     lround(vec_dot(n, facet->corner[0]) * steps)},
	                    area_of(facet),
	                    longest_edge(facet),
	                    .facet = facet};
	flat.is_lattice = is_lattice_direction(flat.key);
	return flat;
}

static bool share_plane(const struct flat *a, const struct flat *b)
{
	return a->key[0] == b->key[0] && a->key[1] == b->key[1] && a->key[2] == b->key[2] &&
	       a->key[3] == b->key[3];
}

/* The corner of those facets that is farthest from a point, or from a line through it. */
static vec3 farthest_corner(const struct flat *flat, size_t count, vec3 from, vec3 line)
{
	vec3 farthest = from;
	double most = 0;
	for (size_t k = 0; k < 3 * count; k++) {
		const vec3 corner = flat[k / 3].facet->corner[k % 3], way = vec_sub(corner, from);
		const double distance = vec_length(vec_is_zero(line) ? way : vec_cross(way, line));
		farthest = distance > most ? corner : farthest;
		most = real_max(most, distance);
	}
	return farthest;
}

/* Whether facets of that area make up one triangle, as those of a subdivided scan do. */
static bool is_one_triangle(const struct flat *flat, size_t count, double area)
{
	const double rounding = 1e-3;
	const vec3 none = {0, 0, 0};
	const vec3 a = farthest_corner(flat, count, flat->facet->corner[0], none);
	const vec3 side = vec_sub(farthest_corner(flat, count, a, none), a);
	const vec3 other = vec_sub(farthest_corner(flat, count, a, side), a);
	return fabs(vec_length(vec_cross(side, other)) / 2 - area) < rounding * area;
}

/* Voxels give flat faces too, so a face along their lattice must be long or large to count. */
static bool find_machined(const struct ccp_region *region, bool *is_machined)
{
	const double long_edge = 0.1, large_share = 0.04;
	struct flat *flat = ccp_alloc(region->facets, sizeof *flat);
	if (!flat)
		return false;
	double total = 0, machined = 0;
	for (size_t f = 0; f < region->facets; f++) {
		flat[f] = flat_of(&region->facet[f]);
		total += flat[f].area;
	}
	qsort(flat, region->facets, sizeof *flat, by_plane);
	for (size_t first = 0, end = 0; first < region->facets; first = end) {
		double area = 0, longest = 0;
		for (; end < region->facets && share_plane(&flat[first], &flat[end]); end++) {
			area += flat[end].area;
			longest = real_max(longest, flat[end].longest);
		}
		if (end - first > 1 && !is_one_triangle(flat + first, end - first, area) &&
		    (!flat[first].is_lattice || longest > long_edge || area > large_share * total))
			machined += area;
	}
	free(flat);
	*is_machined = machined > total / 2;
	return true;
}

/* Whether the hull rises steeply over the facet's plane. */
static bool is_steep(const struct ccp_hull *hull, struct ccp_spot spot)
{
	for (size_t v = 0; v < hull->vertices; v++) {
		const vec3 way = vec_sub(hull->vertex[v], spot.point);
		const double height = vec_dot(way, spot.facet->normal);
		if (height > FINEST && height * height > STEEPEST * STEEPEST * vec_dot(way, way))
			return true;
	}
	return false;
}

/* The outward normal of the hull's face that is nearest to a point within it. */
static vec3 way_out(const struct ccp_hull *hull, vec3 point)
{
	size_t nearest = 0;
	for (size_t f = 1; f < hull->faces; f++)
		if (ccp_plane_height(hull->plane[f], point) > ccp_plane_height(hull->plane[nearest], point))
			nearest = f;
	return hull->plane[nearest].normal;
}

/* How far it is along that way to a wall that faces the spot, or infinity. */
static double width_along(const struct ccp_features *features, struct ccp_spot spot, vec3 along,
                          struct ccp_crossings *list)
{
	if (vec_dot(along, spot.facet->normal) < -OBLIQUE)
		return INFINITY;
	ccp_region_cross(features->region, spot.point, along, list);
	for (const struct ccp_crossing *c = list->at; c && c < list->at + list->count; c++)
		if (c->distance > FINEST)
			return c->enters && vec_dot(c->facet->normal, spot.facet->normal) < features->facing
			           ? c->distance
			           : (double)INFINITY;
	return INFINITY;
}

/* Of the hole that the spot is in. A thin ring's normals miss its far side, so this also looks the
 * way that the hull faces, and through the middle of the mesh. */
static double width_at(const struct ccp_features *features, const struct ccp_piece *piece,
                       struct ccp_spot spot, struct ccp_crossings *list)
{
	const vec3 ways[] = {spot.facet->normal, way_out(&piece->hull, spot.point),
	                     unit_or(vec_scale(spot.point, -1), spot.facet->normal)};
	double width = INFINITY;
	for (size_t k = 0; k < CCP_COUNT(ways); k++)
		width = real_min(width, width_along(features, spot, ways[k], list));
	return features->is_machined || width > NARROWEST ? width : (double)INFINITY;
}

bool ccp_features_survey(struct ccp_features *features, const struct ccp_region *region,
                         const struct ccp_piece *whole)
{
	enum { SPOTS = 512 };
	struct ccp_spot spot[SPOTS];
	struct ccp_crossings list = {0};
	*features = (struct ccp_features){region, .facing = OBLIQUE};
	const size_t spots =
		ccp_region_scatter(region, whole->facet, whole->facets, false, spot, SPOTS);
	size_t facing = 0;
	for (size_t i = 0; i < spots; i++)
		facing += width_at(features, whole, spot[i], &list) < (double)INFINITY;
	free(list.at);
	features->facing = (double)facing > GROOVED * (double)spots ? OBLIQUE : HEAD_ON;
	return !list.failed && find_machined(region, &features->is_machined);
}

struct ccp_filled ccp_features_filled(const struct ccp_features *features,
                                      const struct ccp_piece *piece, struct ccp_spot *spot,
                                      size_t most)
{
	struct ccp_filled filled = {0};
	struct ccp_crossings list = {0};
	const size_t stride = piece->facets * piece->hull.faces / MOST_WORK + 1;
	for (size_t f = 0; f < piece->facets && filled.spots < most; f += stride) {
		const struct ccp_facet *facet = &piece->facet[f];
		const struct ccp_spot own = {ccp_facet_middle(facet), facet};
		const double reach = ccp_piece_reach(piece, own.point, facet->normal);
		if (reach < FINEST || 2 * area_of(facet) < FINEST / 2 * longest_edge(facet))
			continue;
		const double width = width_at(features, piece, own, &list);
		if (!(reach > FIT * width || (features->is_machined && is_steep(&piece->hull, own))) ||
		    ccp_region_buries(features->region, own))
			continue;
		spot[filled.spots++] = own;
		filled.depth = real_max(filled.depth, real_min(reach, width));
		filled.narrowing = real_max(filled.narrowing, reach / width);
	}
	free(list.at);
	return filled;
}
