#include "space/place_region.h"

#include "base/block.h"
#include "space/sizes.h"

static double closed_along(const struct ccp_view *v, const struct ccp_box *box, unsigned axis)
{
	const double period = vec_at(v->world.period.length, axis);
	const double width = vec_at(vec_sub(box->high, box->low), axis);
	return period == 0 || width < period * (1 - PLACE_ROUNDING);
}

static vec3 closed_axes(const struct ccp_view *v, const struct ccp_box *box)
{
	return vec_of(closed_along(v, box, 0), closed_along(v, box, 1), closed_along(v, box, 2));
}

static bool is_mould(const struct ccp_view *v, size_t wall)
{
	return v->walls.shape[wall] == CCP_SHAPED && v->walls.until && v->walls.until[wall] == 0 &&
	       v->shapes.parts[v->walls.shape_row[wall]].count > 0;
}

static bool open_walls(struct place_region *region, const struct ccp_view *v, struct ccp_fill *fill,
                       struct ccp_error *err)
{
	const vec3 closed = closed_axes(v, &fill->box);
	const vec3 up = unit_or(vec_scale(v->world.gravity, -1), vec_of(0, 0, 1));
	*region = (struct place_region){v,
	                                fill,
	                                closed,
	                                unit_or(vec_times(up, closed), vec_of(0, 0, 0)),
	                                SIZE_MAX,
	                                .box = fill->box,
	                                .wanted = fill->wanted};
	if (fill->inside_count == 1 && is_mould(v, fill->inside[0])) {
		region->mould = fill->inside[0];
		return true;
	}
	bool has_own_inside = false;
	for (size_t i = 0; i < fill->inside_count; i++) {
		const int32_t shape = v->walls.shape[fill->inside[i]];
		if (shape != CCP_PLANE && !region->is_walled)
			region->axes = v->walls.orientation[fill->inside[i]];
		region->is_walled |= shape != CCP_PLANE;
		has_own_inside |= shape != CCP_PLANE && shape != CCP_SHAPED;
	}
	/* Across a periodic side a sphere may stand out of its walls. */
	region->is_boxed = region->is_walled && closed.x * closed.y * closed.z > 0;
	region->walls = place_wall_bounds(v, fill, region->axes, true);
	if (!place_hollow_build(&region->hollow, v, fill))
		return CCP_FAIL_MEMORY(err);
	return !region->is_walled || has_own_inside || !region->hollow.is_empty ||
	       CCP_FAIL(err, "placed 0 bodies: the walls of 'inside' enclose no space (to fill a solid "
	                     "itself, name it alone and give it until: 0)");
}

bool place_region_open(struct place_region *region, const struct ccp_view *v, struct ccp_fill *fill,
                       struct ccp_error *err)
{
	return open_walls(region, v, fill, err) && (place_solids_find(region) || CCP_FAIL_MEMORY(err));
}

void place_region_close(struct place_region *region)
{
	place_solids_free(&region->solids);
	place_hollow_free(&region->hollow);
}

void place_region_cut(struct place_region *region, struct ccp_box cell)
{
	const struct ccp_fill *fill = region->fill;
	const struct ccp_box box = place_overlap(fill->box, cell);
	const vec3 edges = vec_sub(box.high, box.low);
	if (real_min(edges.x, real_min(edges.y, edges.z)) <
	    (2 - PLACE_ROUNDING) * ccp_largest_size(fill->sizes, fill->size_count)) {
		region->wanted = 0;
		return;
	}
	region->box = box;
	region->closed = closed_axes(region->view, &box);
}

/* Whether a point is level with a tube or a funnel, and if so its distance from the axis less the
 * wall's. */
static bool is_level_with(enum ccp_wall_shape shape, const union ccp_wall_size *size, vec3 local,
                          double *outside)
{
	const double distance = sqrt(local.x * local.x + local.y * local.y);
	if (shape == CCP_TUBE) {
		*outside = distance - size->tube.radius;
		return fabs(local.z) <= tube_half_length(size);
	}
	if (shape != CCP_FUNNEL || size->funnel.height == 0)
		return false;
	const double up = local.z / size->funnel.height;
	*outside = distance - ((1 - up) * size->funnel.bottom_radius + up * size->funnel.top_radius);
	return up >= 0 && up <= 1;
}

static bool wall_holds(const struct ccp_walls *walls, size_t wall, vec3 centre)
{
	const enum ccp_wall_shape shape = (enum ccp_wall_shape)walls->shape[wall];
	const union ccp_wall_size *size = &walls->size[wall];
	const vec3 local = place_in_wall_axes(walls, wall, centre);
	double outside = 0;
	if (shape == CCP_CONTAINER)
		return zone_holds(&(struct ccp_zone){size->container.min, size->container.max}, local);
	return is_level_with(shape, size, local, &outside) && outside < 0;
}

bool place_region_is_lined(const struct place_region *region, vec3 point)
{
	for (size_t i = 0; i < region->fill->inside_count; i++)
		if (wall_holds(&region->view->walls, region->fill->inside[i], point))
			return true;
	return false;
}

static vec3 into_ring(const struct ccp_zone *zone, vec3 centre, double radius)
{
	const double distance = zone_distance_from_axis(zone, centre);
	const double nearest = zone->inner_radius > 0 ? zone->inner_radius + radius : 0;
	const double allowed = real_clamp(distance, nearest, zone->outer_radius - radius);
	return vec_add_scaled(centre, radial_direction(vec_sub(centre, zone_centre(zone))),
	                      allowed - distance);
}

/* What takes the sphere into the walls' box, in their axes. */
static vec3 way_into_box(const struct place_region *region, vec3 centre, double radius)
{
	const vec3 local = quat_rotate(quat_inverse(region->axes), centre);
	const struct ccp_box own = box_around(local, radius);
	const vec3 none = {0, 0, 0};
	return vec_add(vec_max(vec_sub(region->walls.low, own.low), none),
	               vec_min(vec_sub(region->walls.high, own.high), none));
}

vec3 place_region_pull(const struct place_region *region, vec3 centre, double radius)
{
	if (region->fill->zone.outer_radius > 0)
		centre = into_ring(&region->fill->zone, centre, radius);
	if (region->is_boxed)
		centre = vec_add(centre, quat_rotate(region->axes, way_into_box(region, centre, radius)));
	return centre;
}

vec3 place_region_inwards(const struct place_region *region, vec3 centre, double radius)
{
	const struct ccp_box probes = box_around(vec_of(0, 0, 0), radius / 2);
	vec3 sum = {0, 0, 0};
	for (int corner = 0; corner < 8; corner++)
		if (place_region_holds(region, vec_add(centre, place_corner(&probes, corner)), radius))
			sum = vec_add(sum, place_corner(&probes, corner));
	return unit_or(sum, vec_of(0, 0, 0));
}

bool place_region_holds(const struct place_region *region, vec3 centre, double radius)
{
	const struct ccp_fill *fill = region->fill;
	const struct ccp_walls *walls = &region->view->walls;
	const double reach = radius * (1 - PLACE_ROUNDING);
	if (!zone_ring_holds(&fill->zone, centre, reach) ||
	    (region->is_boxed && !vec_is_zero(way_into_box(region, centre, reach))) ||
	    place_solids_hold(&region->solids, region->view, centre))
		return false;
	if (region->mould != SIZE_MAX)
		return place_region_touch(region, region->mould,
		                          place_in_wall_axes(walls, region->mould, centre), 0, 0)
		           .gap > 0;
	return !region->is_walled || place_region_is_lined(region, centre) ||
	       place_hollow_holds(&region->hollow, centre);
}

struct touch place_region_touch(const struct place_region *region, size_t wall, vec3 local,
                                double radius, double margin)
{
	const struct ccp_view *v = region->view;
	return wall == region->mould
	           ? place_shape_touch_within(&v->shapes, v->walls.shape_row[wall], local, radius)
	           : place_wall_touch(v, wall, local, radius, margin);
}

/* Whether the region is only the square around a round wall, whose corners nobody means to fill. */
static bool is_within_width(const struct ccp_walls *walls, size_t wall, const struct ccp_box *box)
{
	const union ccp_wall_size *size = &walls->size[wall];
	const double radius = walls->shape[wall] == CCP_TUBE
	                          ? size->tube.radius
	                          : fmax(size->funnel.bottom_radius, size->funnel.top_radius);
	const double limit = radius * (1 + PLACE_ROUNDING);
	for (int corner = 0; corner < 8; corner++) {
		const vec3 local = place_in_wall_axes(walls, wall, place_corner(box, corner));
		if (fabs(local.x) > limit || fabs(local.y) > limit)
			return false;
	}
	return true;
}

static bool clears_wall(const struct place_region *region, size_t wall, vec3 centre, double radius)
{
	const struct ccp_walls *walls = &region->view->walls;
	const vec3 local = place_in_wall_axes(walls, wall, centre);
	double outside = 0;
	if (wall == region->mould)
		return place_region_touch(region, wall, local, radius, 0).gap >= -PLACE_ROUNDING * radius;
	if (!region->is_walled &&
	    is_level_with((enum ccp_wall_shape)walls->shape[wall], &walls->size[wall], local,
	                  &outside) &&
	    outside > 0 && is_within_width(walls, wall, &region->fill->box))
		return false;
	return place_clears_wall(region->view, wall, local, radius);
}

bool place_region_clears_walls(const struct place_region *region, vec3 centre, double radius)
{
	for (size_t wall = 0; wall < region->view->walls.count; wall++)
		if (!clears_wall(region, wall, centre, radius))
			return false;
	return true;
}

static void cut_side(double *low, double *high, double up, double spare)
{
	if (up > 0)
		*high = real_min(*high, *low + spare / up);
	if (up < 0)
		*low = real_max(*low, *high + spare / up);
}

struct ccp_box place_box_below(struct ccp_box box, vec3 up, double level)
{
	const double spare = level - place_bottom(&box, up);
	cut_side(&box.low.x, &box.high.x, up.x, spare);
	cut_side(&box.low.y, &box.high.y, up.y, spare);
	cut_side(&box.low.z, &box.high.z, up.z, spare);
	return box;
}
