/* Where the spheres of a fill may be, leaving aside what is in their way. */
#pragma once

#include "space/place_hollow.h"
#include "space/place_shape.h"
#include "space/place_solids.h"

/* Which of a fill's sizes are one process's. Halves of the ranks interleave theirs evenly. */
struct place_dealing {
	size_t own, total, depth;
	struct place_merge {
		uint64_t own, other; /* the bodies in this process's half, and in the other */
		bool is_upper;
	} merges[32];
};

/* The radius of the k-th largest of a process's `rows` bodies. Unless just that many were dealt to
 * it, they follow the distribution by themselves. */
double place_dealt_size(const struct ccp_fill *fill, const struct place_dealing *dealing, size_t k,
                        size_t rows);

/* Start from zeros, and close it even if opening fails. */
struct place_region {
	const struct ccp_view *view;
	struct ccp_fill *fill;
	vec3 closed;  /* 0 along an axis whose periodic sides the spheres straddle, else 1 */
	vec3 up;      /* against gravity and along closed axes only; zeros if there is no bottom */
	size_t mould; /* the row of the solid that is filled, or SIZE_MAX */
	bool is_walled, is_boxed;
	quat axes;            /* those of the first of its walls */
	struct ccp_box walls; /* around them all, in those axes */
	struct place_hollow hollow;
	struct place_solids solids;
	/* The fill's, or one process's part of them. */
	struct ccp_box box;
	size_t wanted;
	struct place_dealing dealing;
};

bool place_region_open(struct place_region *region, const struct ccp_view *v, struct ccp_fill *fill,
                       struct ccp_error *err);
void place_region_close(struct place_region *region);

/* Keeps the spheres whole within a cell. If the largest could not fit there, it wants none. */
void place_region_cut(struct place_region *region, struct ccp_box cell);

/* For a centre in the range: whether the sphere is within the ring, inside the walls, and in no
 * solid mesh. */
bool place_region_holds(const struct place_region *region, vec3 centre, double radius);

/* Whether a container, tube or funnel of the fill's has the point inside it. */
bool place_region_is_lined(const struct place_region *region, vec3 point);

/* The nearest centre at which the sphere is within the ring and the walls' box. */
vec3 place_region_pull(const struct place_region *region, vec3 centre, double radius);

/* Roughly the way in, from a sphere at the edge of the region; zeros if there is none. */
vec3 place_region_inwards(const struct place_region *region, vec3 centre, double radius);

/* As place_wall_touch, but from within for a mould. */
struct touch place_region_touch(const struct place_region *region, size_t wall, vec3 local,
                                double radius, double margin);
bool place_region_clears_walls(const struct place_region *region, vec3 centre, double radius);

/* Around the walls that a fill is inside, in axes that are turned so. It leaves out planes, and is
 * inside out if nothing is left. */
struct ccp_box place_wall_bounds(const struct ccp_view *v, const struct ccp_fill *fill, quat axes,
                                 bool with_endless);

/* Of the centres of spheres of that radius. */
static inline struct ccp_box place_range(const struct place_region *region, double radius)
{
	const struct ccp_box *box = &region->box;
	const vec3 inset = vec_scale(region->closed, radius);
	const vec3 middle = vec_scale(vec_add(box->low, box->high), 0.5);
	return (struct ccp_box){vec_min(vec_add(box->low, inset), middle),
	                        vec_max(vec_sub(box->high, inset), middle)};
}

static inline vec3 place_corner(const struct ccp_box *box, int corner)
{
	return vec_of(corner & 1 ? box->high.x : box->low.x, corner & 2 ? box->high.y : box->low.y,
	              corner & 4 ? box->high.z : box->low.z);
}

/* Inside out if they do not meet. */
static inline struct ccp_box place_overlap(struct ccp_box a, struct ccp_box b)
{
	return (struct ccp_box){vec_max(a.low, b.low), vec_min(a.high, b.high)};
}

static inline double place_volume(const struct ccp_box *box)
{
	const vec3 size = vec_max(vec_sub(box->high, box->low), vec_of(0, 0, 0));
	return size.x * size.y * size.z;
}

/* The points step by powers of the root of x⁴ = x + 1, which spreads them more evenly than chance
 * does. */
static inline vec3 place_even_point(const struct ccp_box *box, size_t k)
{
	const vec3 stride = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
	const vec3 far = vec_scale(stride, (double)k);
	const vec3 share = vec_sub(far, vec_of(floor(far.x), floor(far.y), floor(far.z)));
	return vec_add(box->low, vec_times(vec_sub(box->high, box->low), share));
}

static inline unsigned place_steepest_axis(vec3 up)
{
	if (fabs(up.z) >= real_max(fabs(up.x), fabs(up.y)))
		return 2;
	return fabs(up.y) >= fabs(up.x);
}

/* The least height of a point of the box. */
static inline double place_bottom(const struct ccp_box *box, vec3 up)
{
	return vec_dot(up, place_corner(box, (up.x < 0) | (up.y < 0) << 1 | (up.z < 0) << 2));
}

/* Around the part of the box that is no higher than `level`. Inside out if there is none. */
struct ccp_box place_box_below(struct ccp_box box, vec3 up, double level);
