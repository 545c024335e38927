#include "render/picture.h"

#include "frame/ids.h"
#include "physics/joint.h"
#include "render/legend.h"
#include "render/shade.h"
#include "render/walls.h"

#include <stdlib.h>

static const struct ccp_colour slate = {0.30F, 0.33F, 0.40F};

/* A rod runs to the centre of a sphere, so that those of neighbours join up. */
static double rod_length(const struct ccp_view *view, uint32_t row, double otherwise)
{
	if (row >= view->bodies.count)
		return 0;
	return ccp_is_sphere(&view->bodies, row) ? view->bodies.radius[row] : otherwise;
}

static void add_chains(struct ccp_items *items, const struct ccp_view *view,
                       const struct ccp_shot *shot, const double *forces)
{
	const struct ccp_contacts *contacts = &view->contacts;
	const struct ccp_interval range = shot->scale.range;
	for (size_t c = 0; c < contacts->count; c++) {
		const struct ccp_pair rows = contacts->rows[c];
		if (!(forces[c] > real_max(range.low, 0)) || rows.b >= view->bodies.count)
			continue;
		double least = view->bodies.radius[rows.b];
		if (rows.a < view->bodies.count)
			least = real_min(least, view->bodies.radius[rows.a]);
		const vec3 point = contacts->point[c];
		const vec3 normal = contacts->normal[c];
		ccp_items_add_rod(items,
		                  vec_add_scaled(point, normal, -rod_length(view, rows.a, least / 2)),
		                  vec_add_scaled(point, normal, rod_length(view, rows.b, least / 2)),
		                  0.4 * shot->grain * real_clamp(forces[c] / range.high, 0, 1),
		                  ccp_scale_colour(&shot->scale, forces[c]));
	}
}

static void add_joints(struct ccp_items *items, const struct ccp_view *view, double radius)
{
	for (size_t j = 0; j < view->joints.count; j++) {
		if (!spans_a_distance(view->joints.type[j]))
			continue;
		const struct joint_pose pose = joint_pose_at(view, j);
		ccp_items_add_rod(items, pose.anchor[0], pose.anchor[1], radius, slate);
	}
}

static struct ccp_plane cut_of(const struct ccp_look *look, const struct ccp_scenery *scenery)
{
	if (look->cut_axis < 0)
		return (struct ccp_plane){0};
	const vec3 axis = {look->cut_axis == 0, look->cut_axis == 1, look->cut_axis == 2};
	const double at = isnan(look->cut_at) ? vec_dot(scenery->stage.centre, axis) : look->cut_at;
	const double side = vec_dot(axis, scenery->camera.ahead) > 1e-9 ? -1 : 1;
	return (struct ccp_plane){vec_scale(axis, side), at * side};
}

static bool draw_scenery(const struct ccp_shot *shot, const struct ccp_look *look,
                         const struct ccp_frame *frame, const double *values,
                         const struct ccp_image *image, struct ccp_error *err)
{
	const struct ccp_view view = ccp_view_of(frame);
	const int reserved = look->bare ? 0 : ccp_legend_width(&shot->scale, image);
	struct ccp_scenery scenery = {
		.camera = ccp_shot_camera(shot, look->zoom, CCP_SAMPLES * image->width,
	                              CCP_SAMPLES * image->height, CCP_SAMPLES * reserved),
		.stage = ccp_shot_stage(shot),
		.grain = shot->grain};
	const double line = scenery.camera.pitch * real_max(scenery.camera.height / 1000.0, 0.9);
	scenery.solids = scenery.walls = scenery.ghosts = (struct ccp_layer){
		.view = &view, .cut = cut_of(look, &scenery), .inside = scenery.stage.centre};
	for (size_t i = 0; i < view.bodies.count; i++)
		if (look->chains)
			ccp_items_add_body(&scenery.ghosts.items, &view, i, slate);
		else
			ccp_items_add_body(&scenery.solids.items, &view, i,
			                   ccp_scale_colour(&shot->scale, values[i]));
	if (look->chains)
		add_chains(&scenery.solids.items, &view, shot, values);
	for (size_t w = 0; w < view.walls.count; w++)
		ccp_items_add_wall(&scenery.walls.items, &view, w, &scenery.stage, line,
		                   scenery.camera.ahead);
	add_joints(&scenery.solids.items, &view, 2 * line);
	const bool ok = ccp_shade(&scenery, image) || CCP_FAIL_MEMORY(err);
	free(scenery.solids.items.at);
	free(scenery.walls.items.at);
	free(scenery.ghosts.items.at);
	return ok;
}

bool ccp_picture_draw(const struct ccp_shot *shot, const struct ccp_look *look,
                      struct ccp_frame *frame, struct ccp_image *image, struct ccp_error *err)
{
	*image = (struct ccp_image){look->width, look->height};
	image->pixel = calloc(ccp_image_pixels(image), sizeof *image->pixel);
	if (!image->pixel)
		return CCP_FAIL_MEMORY(err);
	if ((look->chains || ccp_rows(frame, CCP_JOINTS)) && !ccp_contact_rows(frame, err))
		return false;
	double *values = ccp_scale_values(&shot->scale, frame, err);
	const bool ok = values && draw_scenery(shot, look, frame, values, image, err);
	if (ok && !look->bare)
		ccp_legend_draw(&shot->scale, frame->time, image);
	free(values);
	return ok;
}
