#include "scene/entry.h"

#include "physics/sphere.h"
#include "scene/finder.h"
#include "scene/sizes.h"
#include "space/sizes.h"

#include <stdlib.h>
#include <string.h>

static const struct ccp_keys body_keys = {
	.known = (const char *const[]){CCP_KIND_KEYS, "position", "fill", "count", "total_mass",
                                   CCP_FILE_KEYS, "frame", "types", "units", "force", "torque",
                                   "force_point", "repeat", "assembly", NULL},
};

static bool check_kind(struct ccp_reading *r, const struct ccp_yaml *map)
{
	const bool fill = ccp_yaml_get(map, "fill");
	const bool file = ccp_yaml_get(map, "file");
	if (fill + file + (ccp_yaml_get(map, "position") != NULL) > 1)
		return CCP_REFUSE(r, map, "a body takes only one of position, fill and file");
	if ((fill || file) && r->scope->parent)
		return CCP_REFUSE(r, map, "a fill or a file cannot be repeated, or be in an assembly");
	if (!file &&
	    (ccp_yaml_get(map, "frame") || ccp_yaml_get(map, "types") || ccp_yaml_get(map, "units")))
		return CCP_REFUSE(r, map, "frame, types and units need 'file'");
	static const char *const of_fills[] = {"count", "total_mass", "sizes", NULL};
	for (const char *const *key = of_fills; *key; key++)
		if (!fill && ccp_yaml_get(map, *key))
			return CCP_REFUSE(r, map, "%s needs 'fill'", *key);
	return true;
}

static bool read_shape(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_entry *entry)
{
	static const char *const keys[] = {CCP_SHAPE_KEYS, NULL};
	static const char *const radius[] = {"radius", NULL};
	struct ccp_body_values *values = &entry->values;
	const char *key = NULL;
	if (!ccp_shape_key(r, map, "a body", keys, &key))
		return false;
	if (!key)
		return true;
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	if (strcmp(key, "sphere") == 0)
		return ccp_check_keys(r, node, "a sphere", &(struct ccp_keys){radius, radius}) &&
		       ccp_get_real(r, node, "radius", CCP_POSITIVE, &values->radius);
	entry->shape_row = ccp_read_shape(r, map, key, false);
	if (entry->shape_row < 0)
		return false;
	const struct ccp_shape *shape = &r->shapes[entry->shape_row];
	values->radius = shape->radius;
	values->position =
		vec_add(values->position, quat_rotate(values->orientation, shape->mass.centre));
	return true;
}

static bool read_values(struct ccp_reading *r, const struct ccp_yaml *map,
                        struct ccp_body_values *values)
{
	*values = (struct ccp_body_values){.id = -1, .name = "body", .orientation.w = 1};
	if (!ccp_get_real(r, map, "mass", CCP_POSITIVE, &values->mass) ||
	    !ccp_get_vector(r, map, "position", &values->position) ||
	    !ccp_get_orientation(r, map, &values->orientation) ||
	    !ccp_get_vector(r, map, "velocity", &values->velocity) ||
	    !ccp_get_vector(r, map, "angular_velocity", &values->spin) ||
	    !ccp_get_text(r, map, "name", &values->name) ||
	    !ccp_get_text(r, map, "material", &values->material))
		return false;
	if (!values->material || ccp_body_material(r, values->material) >= 0)
		return true;
	return ccp_scene_locate(r, ccp_yaml_get(map, "material"));
}

static bool read_sizes(struct ccp_reading *r, const struct ccp_yaml *node, struct ccp_entry *entry)
{
	const double radius = entry->values.radius;
	const double volume = entry->shape_row < 0 ? 0 : r->shapes[entry->shape_row].mass.volume;
	if (node) {
		const double factor = volume > 0 ? radius / cbrt(volume / sphere_volume(1)) : 1;
		if (!ccp_read_sizes(r, node, factor, &entry->sizes, &entry->size_count))
			return false;
		entry->values.radius = ccp_largest_size(entry->sizes, entry->size_count);
	} else if (radius > 0) {
		entry->sizes = malloc(sizeof *entry->sizes);
		if (!entry->sizes)
			return CCP_FAIL_MEMORY(r->err);
		entry->sizes[entry->size_count++] = (struct ccp_size_bin){radius, radius, 1};
	}
	return true;
}

bool ccp_read_kind(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_entry *entry)
{
	entry->node = map;
	entry->shape_row = -1;
	return read_values(r, map, &entry->values) && read_shape(r, map, entry) &&
	       read_sizes(r, ccp_yaml_get(map, "sizes"), entry);
}

/* A repeated body is named as its copy is. */
static bool move_into_copy(struct ccp_reading *r, struct ccp_entry *entry)
{
	struct ccp_body_values *v = &entry->values;
	const struct ccp_pose pose = ccp_pose_within(
		&r->scope->pose, (struct ccp_pose){v->position, v->orientation, v->velocity, v->spin});
	v->position = pose.position;
	v->orientation = pose.orientation;
	v->velocity = pose.velocity;
	v->spin = pose.spin;
	ccp_full_name full;
	if (!ccp_name_in_scope(r, entry->node, r->scope->repeated ? "" : v->name, full))
		return false;
	v->name = entry->full_name = strndup(full, strlen(full) - r->scope->repeated);
	return v->name || CCP_FAIL_MEMORY(r->err);
}

bool ccp_entry_read(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_entry *entry)
{
	entry->rows = 1;
	if (ccp_yaml_get(map, "motor"))
		return CCP_REFUSE(r, ccp_yaml_get(map, "motor"),
		                  "a motor needs a joint: put it in an entry of joints, not in a body");
	if (!ccp_check_keys(r, map, "a body", &body_keys) || !check_kind(r, map) ||
	    !ccp_read_kind(r, map, entry))
		return false;
	if (entry->size_count == 0 && !ccp_yaml_get(map, "file"))
		return CCP_REFUSE(r, map, "a body needs a shape, as in sphere: {radius: 1}, or a file");
	if ((r->scope->parent && !move_into_copy(r, entry)) || !ccp_read_load(r, entry))
		return false;
	if (ccp_yaml_get(map, "fill"))
		return ccp_read_fill(r, entry);
	return !ccp_yaml_get(map, "file") || ccp_read_body_file(r, entry);
}

void ccp_entry_free(struct ccp_entry *entry)
{
	if (entry->file) {
		ccp_body_reader_free(&entry->file->reader);
		free(entry->file->path);
		free(entry->file->clumps);
	}
	if (entry->fill) {
		free(entry->fill->inside);
		free(entry->fill->balls);
	}
	free(entry->file);
	free(entry->fill);
	free(entry->sizes);
	free(entry->full_name);
}

struct ccp_body_values ccp_entry_values(const struct ccp_entry *entry, size_t row)
{
	const struct ccp_body_values *given = &entry->values;
	if (entry->fill && row < entry->fill->count) {
		struct ccp_body_values placed = *given;
		placed.position = entry->fill->balls[row].centre;
		placed.radius = entry->fill->balls[row].reach;
		return placed;
	}
	if (!entry->file)
		return *given;
	const struct ccp_clump *clump = ccp_clump_at(entry, row);
	return clump ? clump->values : ccp_file_values(entry, row);
}

void ccp_entry_locate_error(struct ccp_reading *r, const struct ccp_entry *entry, size_t row)
{
	if (entry->file)
		ccp_error_prefix(r->err, "%s:%zu", entry->file->path, entry->file->reader.table.lines[row]);
	else
		ccp_scene_locate(r, entry->node);
}
