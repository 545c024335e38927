#include "render/walls.h"

static const struct ccp_colour surface_colour = {0.90F, 0.90F, 0.91F};
static const struct ccp_colour edge_colour = {0.55F, 0.56F, 0.58F};

enum { RING_RODS = 96 };

struct wall {
	struct ccp_items *items;
	const struct ccp_item *stage;
	vec3 position;
	quat orientation;
	double line;
	bool endless;
};

static double clearance(const struct ccp_walls *walls, size_t row, vec3 point)
{
	const vec3 own =
		quat_rotate(quat_inverse(walls->orientation[row]), vec_sub(point, walls->position[row]));
	return walls->shape[row] == CCP_PLANE
	           ? vec_dot(own, walls->size[row].plane.normal)
	           : walls->size[row].tube.radius - sqrt(own.x * own.x + own.y * own.y);
}

static vec3 in_world(const struct wall *wall, vec3 point)
{
	return vec_add(wall->position, quat_rotate(wall->orientation, point));
}

/* The stage along one of the wall's own axes. */
static struct ccp_interval stage_along(const struct wall *wall, vec3 own)
{
	const vec3 axis = quat_rotate(wall->orientation, own);
	const struct ccp_interval extent = ccp_item_extent(wall->stage, NULL, axis);
	const double origin = vec_dot(wall->position, axis);
	return (struct ccp_interval){extent.low - origin, extent.high - origin};
}

static void add_edge(const struct wall *wall, vec3 from, vec3 to)
{
	if (wall->line == 0)
		return;
	ccp_items_add_rod(wall->items, in_world(wall, from), in_world(wall, to), wall->line,
	                  edge_colour);
	if (!wall->items->failed)
		wall->items->at[wall->items->count - 1].endless = wall->endless;
}

static void add_surface(const struct wall *wall, uint8_t kind, vec3 centre, vec3 size, quat turn)
{
	ccp_items_add(wall->items,
	              (struct ccp_item){.kind = kind,
	                                .centre = in_world(wall, centre),
	                                .radius = vec_length(size),
	                                .size = size,
	                                .orientation = quat_multiply(wall->orientation, turn),
	                                .colour = surface_colour,
	                                .endless = wall->endless});
}

static void add_rectangle(const struct wall *wall, struct ccp_interval x, struct ccp_interval y,
                          double z)
{
	for (int k = 0; k < 2; k++) {
		add_edge(wall, vec_of(x.low, k ? y.low : y.high, z), vec_of(x.high, k ? y.low : y.high, z));
		add_edge(wall, vec_of(k ? x.low : x.high, y.low, z), vec_of(k ? x.low : x.high, y.high, z));
	}
}

static void add_ring(const struct wall *wall, double radius, double z)
{
	const double step = 2 * CCP_PI / RING_RODS;
	for (int k = 0; k < RING_RODS; k++)
		add_edge(wall, vec_of(radius * cos(k * step), radius * sin(k * step), z),
		         vec_of(radius * cos((k + 1) * step), radius * sin((k + 1) * step), z));
}

/* If an endless tube stands square on the plane, the plane is its end: a disc, with a rim. */
static bool add_tube_end(struct wall wall, const struct ccp_walls *walls, vec3 normal)
{
	for (size_t row = 0; row < walls->count; row++) {
		const vec3 axis = quat_rotate(walls->orientation[row], vec_of(0, 0, 1));
		if (!ccp_is_endless_tube(walls, row) || fabs(vec_dot(axis, normal)) < 1 - 1e-6 ||
		    clearance(walls, row, wall.stage->centre) <= 0)
			continue;
		const double radius = walls->size[row].tube.radius;
		wall.position = vec_add(wall.position,
		                        part_across(vec_sub(walls->position[row], wall.position), normal));
		add_surface(&wall, CCP_PANEL, vec_of(0, 0, 0), vec_of(radius, radius, 0),
		            (quat){1, 0, 0, 0});
		add_ring(&wall, radius, 0);
		return true;
	}
	return false;
}

/* The rectangle follows the stage's axes, so that it keeps still while the plane spins. */
static void add_plane(struct wall wall, const struct ccp_walls *walls, vec3 own_normal, vec3 ahead)
{
	const vec3 normal = quat_rotate(wall.orientation, own_normal);
	const quat upright = wall.stage->orientation;
	wall.orientation =
		quat_multiply(upright, ccp_turn_to(quat_rotate(quat_inverse(upright), normal)));
	if (add_tube_end(wall, walls, normal))
		return;
	const struct ccp_interval x = stage_along(&wall, vec_of(1, 0, 0));
	const struct ccp_interval y = stage_along(&wall, vec_of(0, 1, 0));
	add_surface(&wall, CCP_PANEL, vec_of(ccp_interval_middle(x), ccp_interval_middle(y), 0),
	            vec_of(ccp_interval_length(x) / 2, ccp_interval_length(y) / 2, 0),
	            (quat){1, 0, 0, 0});
	if (vec_dot(normal, ahead) < 1e-9)
		add_rectangle(&wall, x, y, 0);
}

/* Sides that rise far above the stage are cut short, and then have no rim. */
static void add_container(const struct wall *wall, vec3 low, vec3 high)
{
	const double needed = stage_along(wall, vec_of(0, 0, 1)).high;
	const bool whole = needed <= low.z || high.z - low.z < 1.5 * (needed - low.z);
	high.z = whole ? high.z : needed;
	const vec3 half = vec_scale(vec_sub(high, low), 0.5);
	const vec3 middle = vec_add(low, half);
	const struct ccp_interval x = {low.x, high.x};
	const struct ccp_interval y = {low.y, high.y};
	add_surface(wall, CCP_PANEL, vec_of(middle.x, middle.y, low.z), vec_of(half.x, half.y, 0),
	            (quat){1, 0, 0, 0});
	for (int side = -1; side <= 1; side += 2) {
		add_surface(wall, CCP_PANEL, vec_of(middle.x - side * half.x, middle.y, middle.z),
		            vec_of(half.z, half.y, 0), ccp_turn_to(vec_of(side, 0, 0)));
		add_surface(wall, CCP_PANEL, vec_of(middle.x, middle.y - side * half.y, middle.z),
		            vec_of(half.x, half.z, 0), ccp_turn_to(vec_of(0, side, 0)));
		const double at = middle.x + side * half.x;
		add_edge(wall, vec_of(at, low.y, low.z), vec_of(at, low.y, high.z));
		add_edge(wall, vec_of(at, high.y, low.z), vec_of(at, high.y, high.z));
	}
	add_rectangle(wall, x, y, low.z);
	if (whole)
		add_rectangle(wall, x, y, high.z);
}

static void add_cone(const struct wall *wall, double lower, double upper, struct ccp_interval z)
{
	add_surface(wall, CCP_CONE, vec_of(0, 0, ccp_interval_middle(z)),
	            vec_of(lower, upper, ccp_interval_length(z) / 2), (quat){1, 0, 0, 0});
	if (!wall->endless) {
		add_ring(wall, lower, z.low);
		add_ring(wall, upper, z.high);
	}
}

void ccp_items_add_wall(struct ccp_items *items, const struct ccp_view *view, size_t row,
                        const struct ccp_item *stage, double line, vec3 ahead)
{
	const struct ccp_walls *walls = &view->walls;
	const union ccp_wall_size size = walls->size[row];
	const bool endless = ccp_wall_is_endless(walls, row);
	const struct wall wall = {items, stage,  walls->position[row], walls->orientation[row],
	                          line,  endless};
	switch (walls->shape[row]) {
	case CCP_PLANE:
		add_plane(wall, walls, size.plane.normal, ahead);
		break;
	case CCP_CONTAINER:
		add_container(&wall, size.container.min, size.container.max);
		break;
	case CCP_TUBE:
		add_cone(&wall, size.tube.radius, size.tube.radius,
		         endless ? stage_along(&wall, vec_of(0, 0, 1))
		                 : (struct ccp_interval){-size.tube.length / 2, size.tube.length / 2});
		break;
	case CCP_FUNNEL:
		add_cone(&wall, size.funnel.bottom_radius, size.funnel.top_radius,
		         (struct ccp_interval){0, size.funnel.height});
		break;
	default:
		ccp_items_add_shape(items, &view->shapes, walls->shape_row[row], 1,
		                    (struct ccp_item){.centre = wall.position,
		                                      .orientation = wall.orientation,
		                                      .colour = {0.80F, 0.80F, 0.82F}});
	}
}

bool ccp_walls_enclose(const struct ccp_walls *walls, vec3 inside, vec3 point, double slack)
{
	for (size_t row = 0; row < walls->count; row++)
		if (ccp_wall_is_endless(walls, row) && clearance(walls, row, point) < -slack &&
		    clearance(walls, row, inside) > 0)
			return false;
	return true;
}
