#include "scene/repeat.h"

#include "base/expression.h"
#include "scene/path.h"

#include <stdlib.h>

static const struct ccp_keys repeat_keys = {
	.known = (const char *const[]){"count", "index", "closed", "joints", "step", "turn", "columns",
                                   "row_step", "path", NULL},
	.required = (const char *const[]){"count", NULL},
};

static bool read_turn(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_repeat *repeat)
{
	static const char *const keys[] = {"axis", "angle", "point", NULL};
	static const char *const required[] = {"axis", "angle", NULL};
	return ccp_check_keys(r, map, "a turn", &(struct ccp_keys){keys, required}) &&
	       ccp_get_direction(r, map, "axis", &repeat->axis) &&
	       ccp_get_real(r, map, "angle", CCP_ANY, &repeat->angle) &&
	       ccp_get_vector(r, map, "point", &repeat->pivot);
}

static bool read_grid(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_repeat *repeat)
{
	int64_t columns = INT32_MAX;
	if (!ccp_yaml_get(map, "columns") != !ccp_yaml_get(map, "row_step"))
		return CCP_REFUSE(r, map, "a grid needs both columns and row_step");
	if (!ccp_get_integer(r, map, "columns", CCP_POSITIVE, &columns))
		return false;
	repeat->columns = (size_t)columns;
	return ccp_get_vector(r, map, "step", &repeat->step) &&
	       ccp_get_vector(r, map, "row_step", &repeat->row_step) &&
	       read_turn(r, ccp_yaml_get(map, "turn"), repeat);
}

static bool read_place(struct ccp_reading *r, const struct ccp_yaml *node, struct ccp_wheel *wheel)
{
	static const char *const keys[] = {"centre", "radius", NULL};
	if (node->kind != CCP_YAML_MAP)
		return ccp_read_vector(r, node, "a corner of a path", &wheel->centre);
	return ccp_check_keys(r, node, "a wheel of a path", &(struct ccp_keys){keys, keys}) &&
	       ccp_get_vector(r, node, "centre", &wheel->centre) &&
	       ccp_get_real(r, node, "radius", CCP_ANY, &wheel->radius);
}

static bool read_path(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_repeat *repeat)
{
	static const char *const keys[] = {"axis", "through", NULL};
	const struct ccp_yaml *list = ccp_yaml_get(map, "through");
	if (!ccp_check_keys(r, map, "a path", &(struct ccp_keys){keys, keys}) ||
	    !ccp_get_direction(r, map, "axis", &repeat->axis) || !ccp_check_list(r, list, "through"))
		return false;
	struct ccp_wheel *wheels = calloc(list->count + 1, sizeof *wheels);
	repeat->ends = calloc(repeat->count + 1, sizeof *repeat->ends);
	bool read = (wheels && repeat->ends) || CCP_FAIL_MEMORY(r->err);
	for (size_t i = 0; read && i < list->count; i++)
		read = read_place(r, list->items[i], &wheels[i]);
	const struct ccp_path path = {wheels, list->count, repeat->axis, repeat->closed};
	if (read && repeat->count > 0 && !ccp_path_divide(&path, repeat->count, repeat->ends, r->err))
		read = ccp_scene_locate(r, list);
	free(wheels);
	return read;
}

bool ccp_read_repeat(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_repeat *repeat)
{
	static const char *const not_on_paths[] = {"step", "turn", "columns", "row_step", NULL};
	const struct ccp_yaml *path = ccp_yaml_get(map, "path");
	int64_t count = 0;
	*repeat = (struct ccp_repeat){.index = "i"};
	if (!ccp_check_keys(r, map, "a repeat", &repeat_keys) ||
	    !ccp_get_integer(r, map, "count", CCP_NOT_NEGATIVE, &count) ||
	    !ccp_get_text(r, map, "index", &repeat->index) ||
	    !ccp_get_truth(r, map, "closed", &repeat->closed))
		return false;
	if (count > CCP_MOST_COPIES)
		return CCP_REFUSE(r, map, "a repeat makes at most %d copies", CCP_MOST_COPIES);
	if (!ccp_is_identifier(repeat->index))
		return CCP_REFUSE(r, map, "index needs a short name of letters, digits and _");
	repeat->count = (size_t)count;
	for (const char *const *key = not_on_paths; path && *key; key++)
		if (ccp_yaml_get(map, *key))
			return CCP_REFUSE(r, ccp_yaml_get(map, *key), "a repeat on a path takes no %s", *key);
	return path ? read_path(r, path, repeat) : read_grid(r, map, repeat);
}

static quat turn_about(vec3 axis, double angle)
{
	const vec3 v = vec_scale(axis, sin(angle / 2));
	return (quat){cos(angle / 2), v.x, v.y, v.z};
}

/* At the chord's middle, with x along it and y along the path's axis. */
static struct ccp_pose on_chord(vec3 from, vec3 to, vec3 axis)
{
	const vec3 chord = vec_sub(to, from);
	const quat upright =
		quat_multiply(turn_about(vec_of(0, 0, 1), atan2(-axis.x, axis.y)),
	                  turn_about(vec_of(1, 0, 0), atan2(axis.z, hypot(axis.x, axis.y))));
	const vec3 own = quat_rotate(quat_inverse(upright), chord);
	return (struct ccp_pose){
		vec_add_scaled(from, chord, 0.5),
		quat_multiply(upright, turn_about(vec_of(0, 1, 0), atan2(-own.z, own.x)))};
}

struct ccp_pose ccp_repeat_pose(const struct ccp_repeat *repeat, size_t copy)
{
	if (repeat->ends)
		return on_chord(repeat->ends[copy], repeat->ends[copy + 1], repeat->axis);
	const size_t row = copy / repeat->columns;
	const double column = (double)(copy % repeat->columns);
	const quat turn = turn_about(repeat->axis, column * repeat->angle);
	const vec3 swung = vec_sub(repeat->pivot, quat_rotate(turn, repeat->pivot));
	return (struct ccp_pose){
		vec_add_scaled(vec_add_scaled(swung, repeat->step, column), repeat->row_step, (double)row),
		turn};
}
