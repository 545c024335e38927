/* The scene's materials, and the one that a body or wall gets when it names none. */
#include "base/text.h"
#include "frame/views.h"
#include "scene/reading.h"

#include <stdlib.h>

static const struct ccp_keys material_keys = {
	.known = (const char *const[]){"density", "friction", NULL},
	.only_zero = (const char *const[]){"restitution", "rolling_friction", "spinning_friction",
                                       "cohesion", NULL},
};

static bool read_material(struct ccp_reading *r, const struct ccp_yaml *key,
                          const struct ccp_yaml *map)
{
	struct ccp_material *material = &r->materials[r->material_names.count];
	if (ccp_names_find(&r->material_names, key->text) >= 0)
		return CCP_REFUSE(r, key, "material '%.80s' appears twice", key->text);
	return ccp_names_add(&r->material_names, key->text, r->err) >= 0 &&
	       ccp_check_keys(r, map, "a material", &material_keys) &&
	       ccp_get_real(r, map, "density", CCP_POSITIVE, &material->density) &&
	       ccp_get_real(r, map, "friction", CCP_NOT_NEGATIVE, &material->friction);
}

bool ccp_read_materials(struct ccp_reading *r, const struct ccp_yaml *node)
{
	if (!ccp_check_map(r, node, "materials"))
		return false;
	const size_t count = node ? node->count / 2 : 0;
	r->materials = calloc(count + 1, sizeof *r->materials);
	if (!r->materials)
		return CCP_FAIL_MEMORY(r->err);
	for (size_t i = 0; i < count; i++) {
		if (!read_material(r, node->items[2 * i], node->items[2 * i + 1]))
			return false;
		/* Materials mix by the smaller friction, so the spare one never decides. */
		r->materials[count].friction = fmax(r->materials[count].friction, r->materials[i].friction);
	}
	return true;
}

static int32_t find_material(struct ccp_reading *r, const char *name)
{
	const int32_t row = ccp_names_find(&r->material_names, name);
	if (row < 0 && r->material_names.count == 0)
		ccp_error_set(r->err, CCP_FAILED, "unknown material '%.80s': the scene has no materials",
		              name);
	else if (row < 0)
		ccp_error_set(r->err, CCP_FAILED, "unknown material '%.80s' (the nearest is '%s')", name,
		              ccp_nearest_name(ccp_names_list(&r->material_names), name));
	return row;
}

int32_t ccp_wall_material(struct ccp_reading *r, const char *name)
{
	if (name)
		return find_material(r, name);
	if (r->material_names.count == 1)
		return 0;
	r->spare_material_used = true;
	return (int32_t)r->material_names.count;
}

int32_t ccp_body_material(struct ccp_reading *r, const char *name)
{
	if (name || r->material_names.count <= 1)
		return ccp_wall_material(r, name);
	ccp_error_set(r->err, CCP_FAILED, "a body needs 'material' when the scene has several");
	return -1;
}

bool ccp_store_materials(struct ccp_reading *r)
{
	const size_t named = r->material_names.count;
	const size_t count = named + r->spare_material_used;
	if (!ccp_table_create(r->frame, CCP_MATERIALS, count, r->err))
		return false;
	int32_t *name = ccp_get(r->frame, CCP_MATERIAL_NAME);
	double *density = ccp_get(r->frame, CCP_MATERIAL_DENSITY);
	double *friction = ccp_get(r->frame, CCP_MATERIAL_FRICTION);
	for (size_t i = 0; i < count; i++) {
		name[i] = ccp_names_add(&r->names, i < named ? r->material_names.texts[i] : "", r->err);
		density[i] = r->materials[i].density;
		friction[i] = r->materials[i].friction;
	}
	return r->err->status == CCP_OK;
}
