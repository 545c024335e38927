/* The forces and torques that a scene applies to its bodies. */
#include "frame/views.h"
#include "scene/entry.h"
#include "scene/functions.h"

bool ccp_read_load(struct ccp_reading *r, struct ccp_entry *entry)
{
	const struct ccp_yaml *map = entry->node;
	const struct ccp_yaml *node = ccp_yaml_get(map, "force_point");
	vec3 point = {0, 0, 0};
	if (!ccp_get_driven(r, map, "force", &entry->force) ||
	    !ccp_get_driven(r, map, "torque", &entry->torque) ||
	    !ccp_get_vector(r, map, "force_point", &point))
		return false;
	if (!node)
		return true;
	if (!ccp_yaml_get(map, "force"))
		return CCP_REFUSE(r, node, "force_point needs 'force'");
	if (ccp_yaml_get(map, "fill") || ccp_yaml_get(map, "file"))
		return CCP_REFUSE(r, node, "force_point is for a single body, not a fill or a file");
	const vec3 arm = vec_sub(ccp_pose_point(&r->scope->pose, point), entry->values.position);
	entry->force_point = quat_rotate(quat_inverse(entry->values.orientation), arm);
	return true;
}

static bool is_loaded(const struct ccp_entry *entry)
{
	return entry->rows > 0 && (ccp_is_driven(entry->force) || ccp_is_driven(entry->torque));
}

bool ccp_store_loads(struct ccp_reading *r, const struct ccp_entries *entries)
{
	size_t count = 0;
	for (size_t i = 0; i < entries->count; i++)
		count += is_loaded(&entries->list[i]);
	if (count == 0)
		return true;
	int32_t *load_row = ccp_optional_rows(r, CCP_BODY_LOAD_ROW, ccp_rows(r->frame, CCP_BODIES));
	if (!load_row || !ccp_table_create(r->frame, CCP_LOADS, count, r->err))
		return false;
	const struct ccp_loads loads = ccp_view_of(r->frame).loads;
	for (size_t i = 0, load = 0; i < entries->count; i++) {
		const struct ccp_entry *entry = &entries->list[i];
		if (!is_loaded(entry))
			continue;
		loads.force[load] = entry->force;
		loads.torque[load] = entry->torque;
		loads.point[load] = entry->force_point;
		for (size_t row = entry->first; row < entry->first + entry->rows; row++)
			load_row[row] = (int32_t)load;
		load++;
	}
	return true;
}
