#include "render/item.h"

#include "base/memory.h"

void ccp_items_add(struct ccp_items *items, struct ccp_item item)
{
	if (items->count < items->capacity ||
	    ccp_reserve(&items->at, &items->capacity, items->count + 1, sizeof item))
		items->at[items->count++] = item;
	else
		items->failed = true;
}

quat ccp_turn_to(vec3 axis)
{
	const quat halfway = {1 + axis.z, -axis.y, axis.x, 0};
	return quat_norm_squared(halfway) > 1e-12 ? quat_normalise(halfway) : (quat){0, 1, 0, 0};
}

void ccp_items_add_rod(struct ccp_items *items, vec3 from, vec3 to, double radius,
                       struct ccp_colour colour)
{
	const vec3 half = vec_scale(vec_sub(to, from), 0.5);
	const double length = vec_length(half);
	ccp_items_add(items,
	              (struct ccp_item){.kind = CCP_CAPSULE,
	                                .centre = vec_add(from, half),
	                                .radius = length + radius,
	                                .size = {radius, radius, length},
	                                .orientation = ccp_turn_to(unit_or(half, vec_of(0, 0, 1))),
	                                .colour = colour});
}

static void add_triangle(struct ccp_items *items, const struct ccp_shapes *shapes, uint32_t row,
                         struct ccp_item pose)
{
	vec3 corner[3];
	for (int k = 0; k < 3; k++)
		corner[k] = quat_rotate(pose.orientation, shapes->vertex[shapes->triangle[row].vertex[k]]);
	pose.kind = CCP_TRIANGLE;
	pose.centre = vec_add(pose.centre, corner[0]);
	pose.size = vec_sub(corner[1], corner[0]);
	pose.edge = vec_sub(corner[2], corner[0]);
	pose.radius = real_max(vec_length(pose.size), vec_length(pose.edge));
	ccp_items_add(items, pose);
}

void ccp_items_add_shape(struct ccp_items *items, const struct ccp_shapes *shapes, int32_t shape,
                         double scale, struct ccp_item pose)
{
	const struct ccp_slice parts = shapes->parts[shape];
	const struct ccp_slice triangles = shapes->triangles[shape];
	for (uint32_t p = parts.first; p < parts.first + parts.count; p++) {
		struct ccp_item item = pose;
		item.kind = (uint8_t)shapes->part.kind[p];
		item.centre = vec_add_scaled(
			pose.centre, quat_rotate(pose.orientation, shapes->part.position[p]), scale);
		item.orientation = quat_multiply(pose.orientation, shapes->part.orientation[p]);
		item.radius = scale * shapes->part.radius[p];
		item.size =
			vec_scale(item.kind == CCP_HULL ? vec_of(1, 1, 1) : shapes->part.size[p], scale);
		item.faces = shapes->part.faces[p];
		item.vertices = shapes->part.vertices[p];
		ccp_items_add(items, item);
	}
	for (uint32_t t = 0; t < triangles.count; t++)
		add_triangle(items, shapes, triangles.first + t, pose);
}

void ccp_items_add_body(struct ccp_items *items, const struct ccp_view *view, size_t row,
                        struct ccp_colour colour)
{
	const struct ccp_bodies *bodies = &view->bodies;
	const double radius = bodies->radius[row];
	const struct ccp_item sphere = {.kind = CCP_SPHERE,
	                                .centre = bodies->position[row],
	                                .radius = radius,
	                                .size = {radius, radius, radius},
	                                .orientation = bodies->orientation[row],
	                                .colour = colour};
	if (ccp_is_sphere(bodies, row)) {
		ccp_items_add(items, sphere);
		return;
	}
	const int32_t shape = bodies->shape_row[row];
	ccp_items_add_shape(items, &view->shapes, shape, radius / view->shapes.radius[shape], sphere);
}

/* Along a unit axis of the item's own, from its centre. */
static double reach(const struct ccp_item *item, const struct ccp_shapes *shapes, vec3 axis)
{
	const vec3 scaled = vec_times(item->size, axis);
	const double across = sqrt(axis.x * axis.x + axis.y * axis.y);
	double most = -INFINITY;
	switch (item->kind) {
	case CCP_ELLIPSOID:
		return vec_length(scaled);
	case CCP_CAPSULE:
		return item->size.x + fabs(scaled.z);
	case CCP_CYLINDER:
		return item->size.x * across + fabs(scaled.z);
	case CCP_CONE:
		return real_max(item->size.x * across - scaled.z, item->size.y * across + scaled.z);
	case CCP_HULL:
		for (uint32_t v = 0; v < item->vertices.count; v++)
			most = real_max(most, vec_dot(shapes->vertex[item->vertices.first + v], scaled));
		return most;
	default:
		return fabs(scaled.x) + fabs(scaled.y) + fabs(scaled.z);
	}
}

struct ccp_interval ccp_item_extent(const struct ccp_item *item, const struct ccp_shapes *shapes,
                                    vec3 axis)
{
	const double at = vec_dot(item->centre, axis);
	if (item->kind == CCP_SPHERE)
		return (struct ccp_interval){at - item->size.x, at + item->size.x};
	if (item->kind == CCP_TRIANGLE) {
		const double a = vec_dot(item->size, axis);
		const double b = vec_dot(item->edge, axis);
		return (struct ccp_interval){at + real_min(0, real_min(a, b)),
		                             at + real_max(0, real_max(a, b))};
	}
	const vec3 own = quat_rotate(quat_inverse(item->orientation), axis);
	return (struct ccp_interval){at - reach(item, shapes, vec_scale(own, -1)),
	                             at + reach(item, shapes, own)};
}
