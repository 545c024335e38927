/* Cuts the piece with the deepest hollow in two, again and again.
 *
 * A cut is judged by how far the surface's normals run before they leave the new hulls. Unlike the
 * hulls' volume, that rewards the first cut through a ring. Once no hollow is too deep, the pieces
 * that fill a hole or a groove are cut likewise. */
#include "base/memory.h"
#include "solid/concave.h"
#include "solid/features.h"

#include <stdlib.h>

enum {
	SPOTS = 1024,
	FEW_SPOTS = 64,
	FACES_TRIED = 6,
	RIDGES_TRIED = 2,
	PLANES = FACES_TRIED + 3 * RIDGES_TRIED + 6
};

/* A hollow this deep is no dent, but the inside of a ring or a bowl. */
static const double DEEP = 0.1;

/* In a machined part a gentle hollow is a seat for something. */
static const double MACHINED_ERROR = 0.001;

struct rated_piece {
	struct ccp_piece piece;
	vec3 deepest;
	double error;
	struct ccp_filled filled;
	bool uncuttable;
};

struct work {
	struct ccp_region region;
	struct ccp_aim aim;
	struct ccp_features features;
	struct rated_piece *rated;
	size_t count, room;
	/* Of the piece in hand. */
	struct ccp_spot spot[2 * SPOTS];
	double reach[2 * SPOTS];
	struct ccp_plane plane[PLANES];
	size_t spots, planes;
};

/* Adds those of the next `count` spots that the hull hides. */
static void keep_hidden(struct work *work, const struct ccp_piece *piece, size_t count)
{
	for (size_t i = work->spots, end = i + count; i < end; i++) {
		const struct ccp_spot spot = work->spot[i];
		work->reach[work->spots] = ccp_piece_reach(piece, spot.point, spot.facet->normal);
		if (work->reach[work->spots] > CCP_REGION_NOISE)
			work->spot[work->spots++] = spot;
	}
}

/* An even spread may all but miss a small feature, whose own spots then join it. */
static void find_hidden_spots(struct work *work, struct rated_piece *rated)
{
	const struct ccp_piece *piece = &rated->piece;
	work->spots = 0;
	keep_hidden(
		work, piece,
		ccp_region_scatter(&work->region, piece->facet, piece->facets, false, work->spot, SPOTS));
	if (!work->aim.keeps_features)
		return;
	rated->filled = ccp_features_filled(&work->features, piece, work->spot + work->spots, SPOTS);
	if (work->spots < FEW_SPOTS)
		keep_hidden(work, piece, rated->filled.spots);
}

static void rate(struct work *work, struct rated_piece *rated)
{
	find_hidden_spots(work, rated);
	rated->error =
		ccp_piece_hollow(&rated->piece, &work->region, work->spot, work->spots, &rated->deepest);
}

static void propose(struct work *work, vec3 normal, vec3 point)
{
	if (!(vec_length(normal) > 0))
		return;
	normal = vec_scale(normal, 1 / vec_length(normal));
	for (size_t i = 0; i < work->planes; i++)
		if (vec_length(vec_cross(work->plane[i].normal, normal)) < 1e-3 &&
		    fabs(ccp_plane_height(work->plane[i], point)) < 10 * CCP_REGION_NOISE)
			return;
	work->plane[work->planes++] = (struct ccp_plane){normal, vec_dot(normal, point)};
}

/* Square to a facet, through each of its edges. */
static void propose_ridges(struct work *work, const struct ccp_facet *facet)
{
	for (int i = 0; i < 3; i++)
		propose(work, vec_cross(ccp_facet_edge(facet, i), facet->normal), facet->corner[i]);
}

/* The planes of hidden faces come first: they cut a machined part exactly, and win a tie. */
static void propose_planes(struct work *work, const struct rated_piece *rated)
{
	double total = 0, passed = 0, most_facing = -INFINITY;
	size_t farthest = 0, facing = 0;
	for (size_t i = 0; i < work->spots; i++) {
		const struct ccp_spot *spot = &work->spot[i];
		const vec3 way = vec_sub(rated->deepest, spot->point);
		const double aim = vec_dot(way, spot->facet->normal) / vec_dot(way, way);
		facing = aim > most_facing ? i : facing;
		most_facing = real_max(aim, most_facing);
		farthest = work->reach[i] > work->reach[farthest] ? i : farthest;
		total += work->reach[i];
	}
	work->planes = 0;
	for (size_t i = 0, drawn = 0; i < work->spots && drawn < FACES_TRIED; i++)
		for (passed += work->reach[i];
		     drawn < FACES_TRIED && passed * FACES_TRIED > total * ((double)drawn + 0.5); drawn++)
			propose(work, work->spot[i].facet->normal, work->spot[i].point);
	if (work->spots > 0) {
		propose_ridges(work, work->spot[facing].facet);
		propose_ridges(work, work->spot[farthest].facet);
	}
	for (int i = 0; i < 6; i++)
		propose(work, vec_of(i % 3 == 0, i % 3 == 1, i % 3 == 2),
		        i < 3 ? rated->deepest : ccp_piece_middle(&rated->piece));
}

static bool straddles(const struct ccp_hull *hull, struct ccp_plane plane)
{
	double low = 0, high = 0;
	for (size_t v = 0; v < hull->vertices; v++) {
		low = real_min(low, ccp_plane_height(plane, hull->vertex[v]));
		high = real_max(high, ccp_plane_height(plane, hull->vertex[v]));
	}
	return real_min(-low, high) > 10 * CCP_REGION_NOISE;
}

/* How far the hull rises over the spot's plane. Slicing a ring into thinner ones shortens the
 * normals' run, but not this. */
static double overhang(const struct ccp_hull *hull, vec3 point, vec3 normal)
{
	double most = 0;
	for (size_t v = 0; v < hull->vertices; v++)
		most = real_max(most, vec_dot(vec_sub(hull->vertex[v], point), normal));
	return most;
}

/* The cost of the cut; infinite if a half has no hull. */
static double try_cut(const struct work *work, const struct rated_piece *rated,
                      struct ccp_plane plane, struct ccp_piece half[2])
{
	const struct ccp_piece *piece = &rated->piece;
	const struct ccp_plane reversed = {vec_scale(plane.normal, -1), -plane.offset};
	struct ccp_error ignored = {0};
	if (!straddles(&piece->hull, plane) ||
	    !ccp_piece_cut(&half[0], piece, &work->region, plane, &ignored) ||
	    !ccp_piece_cut(&half[1], piece, &work->region, reversed, &ignored))
		return INFINITY;
	double cost = 0;
	for (size_t i = 0; i < work->spots; i++) {
		const vec3 point = work->spot[i].point, normal = work->spot[i].facet->normal;
		const vec3 beneath = vec_add_scaled(point, normal, -2 * CCP_REGION_NOISE);
		const struct ccp_piece *own = &half[ccp_plane_height(plane, beneath) > 0];
		cost += ccp_piece_reach(own, point, normal);
		if (work->features.is_machined || rated->filled.spots > 0 || rated->error > DEEP)
			cost += overhang(&own->hull, point, normal);
	}
	return cost;
}

/* There must be room for one more piece. */
static void split(struct work *work, struct rated_piece *rated)
{
	struct ccp_piece best[2] = {0};
	double least = INFINITY;
	find_hidden_spots(work, rated);
	propose_planes(work, rated);
	for (size_t p = 0; p < work->planes; p++) {
		struct ccp_piece half[2] = {0};
		const double cost = try_cut(work, rated, work->plane[p], half);
		const bool better = cost < least - SPOTS * CCP_REGION_NOISE;
		least = better ? cost : least;
		for (int i = 0; i < 2; i++) {
			ccp_piece_free(better ? &best[i] : &half[i]);
			best[i] = better ? half[i] : best[i];
		}
	}
	rated->uncuttable = isinf(least);
	if (rated->uncuttable)
		return;
	ccp_piece_free(&rated->piece);
	rated->piece = best[0];
	work->rated[work->count] = (struct rated_piece){.piece = best[1]};
	rate(work, rated);
	rate(work, &work->rated[work->count++]);
}

/* Positive if the piece needs a cut. Every length is below 1, so deep hollows come first. */
static double urgency(const struct work *work, const struct rated_piece *rated)
{
	const double error = work->features.is_machined ? MACHINED_ERROR : work->aim.error;
	const bool too_deep = rated->error > real_max(error, 10 * CCP_REGION_NOISE);
	if (rated->uncuttable)
		return 0;
	return too_deep && work->count < work->aim.most_for_error ? 1 + rated->error
	                                                          : rated->filled.depth;
}

static bool cut_up(struct work *work, struct ccp_error *err)
{
	if (!ccp_reserve(&work->rated, &work->room, 1, sizeof *work->rated))
		return CCP_FAIL_MEMORY(err);
	work->rated[work->count++] = (struct rated_piece){0};
	if (!ccp_piece_whole(&work->rated->piece, &work->region, err))
		return false;
	if (work->aim.keeps_features &&
	    !ccp_features_survey(&work->features, &work->region, &work->rated->piece))
		return CCP_FAIL_MEMORY(err);
	rate(work, work->rated);
	while (work->count < work->aim.most) {
		if (!ccp_reserve(&work->rated, &work->room, work->count + 1, sizeof *work->rated))
			return CCP_FAIL_MEMORY(err);
		struct rated_piece *worst = work->rated;
		for (struct rated_piece *rated = work->rated; rated < work->rated + work->count; rated++)
			if (urgency(work, rated) > urgency(work, worst))
				worst = rated;
		if (urgency(work, worst) == 0)
			break;
		split(work, worst);
	}
	return true;
}

/* Moves the hulls out of the work, and back to the mesh's place and size. */
static bool hand_over(struct ccp_pieces *pieces, struct work *work, struct ccp_error *err)
{
	const struct ccp_region *region = &work->region;
	pieces->hull = ccp_alloc(work->count, sizeof *pieces->hull);
	if (!pieces->hull)
		return CCP_FAIL_MEMORY(err);
	for (struct rated_piece *rated = work->rated; rated < work->rated + work->count; rated++) {
		const struct ccp_hull hull = rated->piece.hull;
		for (size_t v = 0; v < hull.vertices; v++)
			hull.vertex[v] = vec_add_scaled(region->centre, hull.vertex[v], region->diagonal);
		for (struct ccp_plane *plane = hull.plane; plane < hull.plane + hull.faces; plane++)
			plane->offset =
				plane->offset * region->diagonal + vec_dot(plane->normal, region->centre);
		pieces->hull[pieces->count++] = hull;
		pieces->error = real_max(pieces->error, rated->error);
		if (!rated->uncuttable) {
			pieces->fills_features |= rated->filled.spots > 0;
			pieces->narrowing = real_max(pieces->narrowing, rated->filled.narrowing);
		}
		rated->piece.hull = (struct ccp_hull){0};
	}
	return true;
}

bool ccp_mesh_decompose(struct ccp_pieces *pieces, const struct ccp_mesh *mesh, struct ccp_aim aim,
                        struct ccp_error *err)
{
	struct work work = {.aim = aim};
	const bool done = ccp_region_make(&work.region, mesh, err) && cut_up(&work, err) &&
	                  hand_over(pieces, &work, err);
	for (size_t i = 0; i < work.count; i++)
		ccp_piece_free(&work.rated[i].piece);
	free(work.rated);
	ccp_region_free(&work.region);
	return done;
}

void ccp_pieces_free(struct ccp_pieces *pieces)
{
	for (size_t i = 0; i < pieces->count; i++)
		ccp_hull_free(&pieces->hull[i]);
	free(pieces->hull);
	*pieces = (struct ccp_pieces){0};
}
