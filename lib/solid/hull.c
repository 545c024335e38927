/* Qhull finds the faces. Points from files are rounded, so faces that are nearly coplanar are
 * merged and then made flat; where that fails, less is merged. All of it works in a box of size
 * one. */
#include "solid/hull.h"

#include "base/memory.h"

#include <libqhull_r/qhull_ra.h>

/* Shares of the size. */
static const double THINNEST = 1e-6;
static const double FLAT = 1e-7;                /* how far a corner may be from its face's plane */
static const double COARSE = 1e-5, FINE = 2e-7; /* how far from coplanar merged faces may be */

/* Rounding splits many faces. If coarse merging leaves more than this share, it met only chance. */
static const double FEWER_FACES = 0.9;

enum { FLATTENING_ROUNDS = 40 };

struct cloud {
	const vec3 *given;
	vec3 *point; /* (given - middle) / size */
	uint32_t *vertex_of, *point_of;
	size_t count;
	vec3 middle;
	double size, thickness;
	bool altered; /* the last attempt merged faces that were not flat */
};

/* The offset from `from` of the farthest point, not counting offsets along the unit `axes`. */
static vec3 farthest(const struct cloud *c, vec3 from, const vec3 *axes, int axis_count)
{
	vec3 best = {0, 0, 0};
	for (size_t i = 0; i < c->count; i++) {
		vec3 d = vec_sub(c->point[i], from);
		for (int k = 0; k < axis_count; k++)
			d = part_across(d, axes[k]);
		if (vec_dot(d, d) > vec_dot(best, best))
			best = d;
	}
	return best;
}

static bool measure(struct cloud *c, struct ccp_error *err)
{
	static const char *const places[] = {"at one place", "on one line", "in one plane"};
	vec3 low = c->given[0];
	vec3 high = low;
	for (size_t i = 1; i < c->count; i++) {
		low = vec_min(low, c->given[i]);
		high = vec_max(high, c->given[i]);
	}
	const vec3 edges = vec_sub(high, low);
	c->middle = vec_add_scaled(low, edges, 0.5);
	c->size = fmax(fmax(edges.x, edges.y), edges.z);
	if (c->size != 0 && !(c->size > 1e-60 && c->size < 1e60))
		return CCP_FAIL(err, "the hull's size, %g, is out of range", c->size);
	for (size_t i = 0; i < c->count; i++)
		c->point[i] = vec_scale(vec_sub(c->given[i], c->middle), c->size > 0 ? 1 / c->size : 0);

	vec3 axes[3] = {{0}};
	const vec3 end = vec_add(c->point[0], farthest(c, c->point[0], axes, 0));
	for (int k = 0; k < 3; k++) {
		const vec3 offset = farthest(c, end, axes, k);
		c->thickness = vec_length(offset);
		if (!(c->thickness > THINNEST))
			return CCP_FAIL(err, "the hull is flat: its %zu points lie %s", c->count, places[k]);
		axes[k] = vec_scale(offset, 1 / c->thickness);
	}
	return true;
}

static vec3 corner_at(const struct ccp_hull *hull, size_t face, uint32_t k)
{
	return hull->vertex[hull->corner[hull->corners[face].first + k]];
}

/* Twice the face's area, along its normal. */
static vec3 area_of(const struct ccp_hull *hull, size_t face)
{
	const vec3 first = corner_at(hull, face, 0);
	vec3 sum = {0, 0, 0};
	for (uint32_t k = 2; k < hull->corners[face].count; k++)
		sum = vec_add(sum, vec_cross(vec_sub(corner_at(hull, face, k - 1), first),
		                             vec_sub(corner_at(hull, face, k), first)));
	return sum;
}

/* Sets the plane of that normal through the face, and returns how far off it a corner is. */
static double place_plane(struct ccp_hull *hull, size_t face, vec3 normal)
{
	double low = (double)INFINITY;
	double high = -low;
	for (uint32_t k = 0; k < hull->corners[face].count; k++) {
		low = fmin(low, vec_dot(normal, corner_at(hull, face, k)));
		high = fmax(high, vec_dot(normal, corner_at(hull, face, k)));
	}
	hull->plane[face] = (struct ccp_plane){normal, (low + high) / 2};
	return (high - low) / 2;
}

static double fit_plane(struct ccp_hull *hull, size_t face)
{
	const vec3 area = area_of(hull, face);
	const double length = vec_length(area);
	return place_plane(hull, face,
	                   length > 1e-12 ? vec_scale(area, 1 / length) : hull->plane[face].normal);
}

static void press_onto_plane(struct ccp_hull *hull, size_t face)
{
	const struct ccp_plane plane = hull->plane[face];
	for (uint32_t k = 0; k < hull->corners[face].count; k++) {
		vec3 *v = &hull->vertex[hull->corner[hull->corners[face].first + k]];
		*v = vec_add_scaled(*v, plane.normal, plane.offset - vec_dot(plane.normal, *v));
	}
}

/* No vertex moves unless a face is warped. */
static bool flatten(struct ccp_hull *hull)
{
	for (int round = 0; round < FLATTENING_ROUNDS; round++) {
		bool flat = true;
		for (size_t face = 0; face < hull->faces; face++) {
			if (fit_plane(hull, face) > FLAT / 2) {
				press_onto_plane(hull, face);
				flat = false;
			}
		}
		if (flat)
			return true;
	}
	return false;
}

/* Pressing a narrow face flat can tilt it, so that it cuts through the hull. */
static bool is_convex(qhT *qh, const struct ccp_hull *hull, const struct cloud *c)
{
	size_t face = 0;
	for (facetT *facet = qh->facet_list; facet->next; facet = facet->next, face++) {
		const struct ccp_plane plane = hull->plane[face];
		for (int n = 0, neighbours = qh_setsize(qh, facet->neighbors); n < neighbours; n++) {
			setT *vertices = SETelemt_(facet->neighbors, n, facetT)->vertices;
			for (int k = 0, count = qh_setsize(qh, vertices); k < count; k++) {
				const int point = qh_pointid(qh, SETelemt_(vertices, k, vertexT)->point);
				const uint32_t vertex = c->vertex_of[point];
				if (vertex == UINT32_MAX ||
				    vec_dot(plane.normal, hull->vertex[vertex]) - plane.offset > 2 * FLAT)
					return false;
			}
		}
	}
	return true;
}

static void add_corner(struct ccp_hull *hull, const struct cloud *c, uint32_t point)
{
	if (c->vertex_of[point] == UINT32_MAX) {
		c->vertex_of[point] = (uint32_t)hull->vertices;
		c->point_of[hull->vertices] = point;
		hull->vertex[hull->vertices++] = c->point[point];
	}
	hull->corner[hull->corner_count++] = c->vertex_of[point];
}

static void add_face(qhT *qh, facetT *facet, struct ccp_hull *hull, const struct cloud *c)
{
	setT *ring = qh_facet3vertex(qh, facet);
	const int count = qh_setsize(qh, ring);
	const size_t face = hull->faces++;
	hull->corners[face] = (struct ccp_slice){(uint32_t)hull->corner_count, (uint32_t)count};
	/* Qhull's rings run clockwise as seen from outside. */
	for (int k = count; k-- > 0;)
		add_corner(hull, c, (uint32_t)qh_pointid(qh, SETelemt_(ring, k, vertexT)->point));
	qh_settempfree(qh, &ring);
	place_plane(hull, face, vec_of(facet->normal[0], facet->normal[1], facet->normal[2]));
}

static bool copy_faces(qhT *qh, struct ccp_hull *hull, const struct cloud *c)
{
	size_t corners = 0;
	for (facetT *facet = qh->facet_list; facet->next; facet = facet->next)
		corners += (size_t)qh_setsize(qh, facet->vertices);
	hull->vertex = calloc((size_t)qh->num_vertices, sizeof *hull->vertex);
	hull->plane = calloc((size_t)qh->num_facets, sizeof *hull->plane);
	hull->corners = calloc((size_t)qh->num_facets, sizeof *hull->corners);
	hull->corner = calloc(corners + 1, sizeof *hull->corner);
	if (!hull->vertex || !hull->plane || !hull->corners || !hull->corner)
		return false;
	memset(c->vertex_of, 0xff, c->count * sizeof *c->vertex_of);

	/* Qhull jumps here on a fault, and would otherwise end the process. */
	if (setjmp(qh->errexit)) {
		qh->NOerrexit = True;
		return false;
	}
	qh->NOerrexit = False;
	for (facetT *facet = qh->facet_list; facet->next; facet = facet->next)
		add_face(qh, facet, hull, c);
	qh->NOerrexit = True;
	return true;
}

static bool attempt(struct ccp_hull *hull, struct cloud *c, double merge, FILE *messages)
{
	char command[64] = "qhull Pp Q12";
	if (merge > 0)
		snprintf(command, sizeof command, "qhull Pp C-%.3g", fmin(merge, c->thickness / 1000));
	qhT qh;
	qh_zero(&qh, messages);
	ccp_hull_free(hull);
	const bool made =
		qh_new_qhull(&qh, 3, (int)c->count, (coordT *)c->point, False, command, NULL, messages) ==
			0 &&
		copy_faces(&qh, hull, c) &&
		(merge == 0 || (qh.max_outside < 4 * merge && flatten(hull) && is_convex(&qh, hull, c)));
	c->altered = qh.max_outside > FINE || qh.min_vertex < -FINE;
	int blocks = 0;
	int bytes = 0;
	qh_freeqhull(&qh, False);
	qh_memfreeshort(&qh, &blocks, &bytes);
	return made;
}

/* A vertex that has not moved gets its given bits back. */
static void restore_size(struct ccp_hull *hull, const struct cloud *c)
{
	for (size_t v = 0; v < hull->vertices; v++) {
		const uint32_t point = c->point_of[v];
		hull->vertex[v] =
			vec_add_scaled(c->given[point], vec_sub(hull->vertex[v], c->point[point]), c->size);
	}
	for (size_t face = 0; face < hull->faces; face++)
		place_plane(hull, face, hull->plane[face].normal);
}

static bool make(struct ccp_hull *hull, struct cloud *c, double merge, FILE *messages)
{
	const bool made = attempt(hull, c, merge, messages);
	if (made)
		restore_size(hull, c);
	return made;
}

static bool make_best(struct ccp_hull *hull, struct cloud *c, FILE *messages)
{
	/* A merge of 0 leaves it to Qhull's own rounding. */
	if (!make(hull, c, COARSE, messages))
		return make(hull, c, FINE, messages) || make(hull, c, 0, messages);
	struct ccp_hull fine = {0};
	if (c->altered && make(&fine, c, FINE, messages) &&
	    (double)hull->faces > FEWER_FACES * (double)fine.faces) {
		const struct ccp_hull coarse = *hull;
		*hull = fine;
		fine = coarse;
	}
	ccp_hull_free(&fine);
	return true;
}

static bool wrap(struct ccp_hull *hull, struct cloud *c, struct ccp_error *err)
{
	FILE *messages = fmemopen(NULL, 256, "w+");
	if (!messages)
		return CCP_FAIL_MEMORY(err);
	const bool made = make_best(hull, c, messages);
	fclose(messages);
	return made || CCP_FAIL(err, "Qhull could not make a hull of these %zu points", c->count);
}

bool ccp_hull_make(struct ccp_hull *hull, const vec3 *points, size_t count, struct ccp_error *err)
{
	if (count < 4)
		return CCP_FAIL(err, "the hull is flat: it needs 4 points or more, not %zu", count);
	if (count > CCP_MOST_ROWS / 8)
		return CCP_FAIL(err, "%zu points are too many for a hull", count);
	struct ccp_pool pool = {0};
	struct cloud c = {.given = points, .count = count};
	c.point = ccp_pool_take(&pool, count, sizeof *c.point);
	c.vertex_of = ccp_pool_take(&pool, count, sizeof *c.vertex_of);
	c.point_of = ccp_pool_take(&pool, count, sizeof *c.point_of);
	const bool made = pool.failed ? CCP_FAIL_MEMORY(err) : measure(&c, err) && wrap(hull, &c, err);
	ccp_pool_release(&pool);
	return made;
}

void ccp_hull_free(struct ccp_hull *hull)
{
	free(hull->vertex);
	free(hull->plane);
	free(hull->corners);
	free(hull->corner);
	memset(hull, 0, sizeof *hull);
}
