#include "render/shot.h"

#include "base/memory.h"
#include "render/walls.h"

#include <stdlib.h>

static void start(struct ccp_shot *shot, const struct ccp_look *look, const struct ccp_frame *frame)
{
	const double round = look->azimuth * CCP_PI / 180;
	const double above = look->elevation * CCP_PI / 180;
	const vec3 axes[CCP_SHOT_AXES] = {
		{1, 0, 0},
		{0, 1, 0},
		{0, 0, 1},
		{cos(round), sin(round), 0},
		{sin(round) * sin(above), -cos(round) * sin(above), -cos(above)}};
	const vec3 up = unit_or(vec_scale(ccp_world_of(frame).gravity, -1), vec_of(0, 0, 1));
	shot->upright = ccp_turn_to(up);
	for (int k = 0; k < CCP_SHOT_AXES; k++) {
		shot->axis[k] = quat_rotate(shot->upright, axes[k]);
		shot->bodies[k] = shot->walls[k] = CCP_NOTHING;
	}
	ccp_scale_start(&shot->scale, look, frame, up);
}

static void include(const struct ccp_shot *shot, const struct ccp_item *item,
                    const struct ccp_shapes *shapes, struct ccp_interval *extents)
{
	for (int k = 0; k < CCP_SHOT_AXES; k++)
		extents[k] = ccp_interval_join(extents[k], ccp_item_extent(item, shapes, shot->axis[k]));
}

/* A body is a stray if it is several times farther from most of the others than they are wide. */
static void take_bodies(struct ccp_shot *shot, const struct ccp_view *view, struct ccp_items *items)
{
	const struct ccp_bodies *bodies = &view->bodies;
	if (bodies->count == 0)
		return;
	const double share = bodies->count < 10 ? 0.25 : 0.1;
	struct ccp_interval core[3];
	for (size_t k = 0; k < 3; k++)
		core[k] = ccp_trimmed((const double *)bodies->position + k, bodies->count, 3, share);
	const vec3 low = {core[0].low, core[1].low, core[2].low};
	const vec3 high = {core[0].high, core[1].high, core[2].high};
	const double grain = ccp_trimmed(bodies->radius, bodies->count, 1, 0.499).high;
	const double fence = 3 * vec_length(vec_sub(high, low)) + 20 * grain;
	shot->grain = real_max(shot->grain, grain);
	for (size_t i = 0; i < bodies->count; i++) {
		const vec3 at = bodies->position[i];
		if (vec_length(vec_sub(at, vec_min(vec_max(at, low), high))) > fence + bodies->radius[i])
			continue;
		items->count = 0;
		ccp_items_add_body(items, view, i, (struct ccp_colour){0});
		for (size_t k = 0; k < items->count; k++)
			include(shot, &items->at[k], &view->shapes, shot->bodies);
	}
}

static bool is_empty(const struct ccp_interval *extents)
{
	return !(extents[0].low <= extents[0].high);
}

struct ccp_item ccp_shot_stage(const struct ccp_shot *shot)
{
	const struct ccp_interval *box = is_empty(shot->bodies) ? shot->walls : shot->bodies;
	/* An empty scene looks the same at any scale. */
	struct ccp_item stage = {
		.kind = CCP_BOX, .size = {1, 1, 1}, .radius = 1, .orientation = shot->upright};
	if (is_empty(box))
		return stage;
	const vec3 half = vec_scale(vec_of(ccp_interval_length(box[0]), ccp_interval_length(box[1]),
	                                   ccp_interval_length(box[2])),
	                            0.5);
	const double margin = real_max(0.1 * vec_length(half), 1.5 * shot->grain);
	stage.size = vec_add(half, vec_of(margin, margin, margin));
	stage.radius = vec_length(stage.size);
	for (int k = 0; k < CCP_STAGE_AXES; k++)
		stage.centre = vec_add_scaled(stage.centre, shot->axis[k], ccp_interval_middle(box[k]));
	return stage;
}

/* With no bodies to go by, a wall is its own stage. */
static struct ccp_item stage_of_wall(const struct ccp_walls *walls, size_t row)
{
	double reach = 0;
	for (size_t k = 0; k < CCP_COUNT(walls->size[row].values); k++)
		reach = real_max(reach, fabs(walls->size[row].values[k]));
	return (struct ccp_item){.kind = CCP_BOX,
	                         .centre = walls->position[row],
	                         .size = {reach, reach, reach},
	                         .orientation = walls->orientation[row]};
}

/* A wall that dwarfs the bodies may run out of the picture. So may a plane, where it ends a tube or
 * where other walls set the scale. */
static void take_walls(struct ccp_shot *shot, const struct ccp_view *view, struct ccp_items *items)
{
	const struct ccp_walls *walls = &view->walls;
	const bool alone = is_empty(shot->bodies);
	bool skip_planes = false;
	for (size_t row = 0; row < walls->count; row++)
		skip_planes |= alone ? walls->shape[row] != CCP_PLANE : ccp_is_endless_tube(walls, row);
	for (size_t row = 0; row < walls->count; row++) {
		if (walls->shape[row] == CCP_PLANE && skip_planes)
			continue;
		const struct ccp_item stage = alone ? stage_of_wall(walls, row) : ccp_shot_stage(shot);
		struct ccp_interval extents[CCP_SHOT_AXES];
		for (int k = 0; k < CCP_SHOT_AXES; k++)
			extents[k] = CCP_NOTHING;
		items->count = 0;
		ccp_items_add_wall(items, view, row, &stage, 0, vec_of(0, 0, 0));
		for (size_t k = 0; k < items->count; k++)
			include(shot, &items->at[k], &view->shapes, extents);
		const double limit = (walls->shape[row] == CCP_SHAPED ? 2 : 6) * stage.radius;
		bool near = true;
		for (int k = 0; k < CCP_STAGE_AXES; k++) {
			const double at = vec_dot(stage.centre, shot->axis[k]);
			near &= extents[k].low > at - limit && extents[k].high < at + limit;
		}
		for (int k = 0; (near || alone) && k < CCP_SHOT_AXES; k++)
			shot->walls[k] = ccp_interval_join(shot->walls[k], extents[k]);
	}
}

bool ccp_shot_take(struct ccp_shot *shot, const struct ccp_look *look, struct ccp_frame *frame,
                   struct ccp_error *err)
{
	if (ccp_is_imported(frame))
		return CCP_FAIL(err, "an imported problem has no bodies to draw");
	if (shot->frames++ == 0)
		start(shot, look, frame);
	const struct ccp_view view = ccp_view_of(frame);
	struct ccp_items items = {0};
	take_bodies(shot, &view, &items);
	take_walls(shot, &view, &items);
	free(items.at);
	return items.failed ? CCP_FAIL_MEMORY(err) : ccp_scale_take(&shot->scale, look, frame, err);
}

struct ccp_camera ccp_shot_camera(const struct ccp_shot *shot, double zoom, int width, int height,
                                  int reserved)
{
	const double filled = 0.9;
	const struct ccp_item stage = ccp_shot_stage(shot);
	struct ccp_camera camera = {shot->axis[CCP_RIGHT], shot->axis[CCP_DOWN], .width = width,
	                            .height = height};
	struct ccp_interval x = ccp_interval_join(shot->bodies[CCP_RIGHT], shot->walls[CCP_RIGHT]);
	struct ccp_interval y = ccp_interval_join(shot->bodies[CCP_DOWN], shot->walls[CCP_DOWN]);
	if (is_empty(&x)) {
		x = ccp_item_extent(&stage, NULL, camera.right);
		y = ccp_item_extent(&stage, NULL, camera.down);
	}
	camera.ahead = vec_cross(camera.right, camera.down);
	camera.pitch =
		real_max(ccp_interval_length(x) / (width - reserved), ccp_interval_length(y) / height) /
		(filled * zoom);
	camera.corner = vec_add_scaled(
		vec_add_scaled(vec_scale(camera.ahead, vec_dot(stage.centre, camera.ahead)), camera.right,
	                   ccp_interval_middle(x) - camera.pitch * (width - reserved) / 2),
		camera.down, ccp_interval_middle(y) - camera.pitch * height / 2);
	return camera;
}
