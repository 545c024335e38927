/* The scene's materials, their pairs, and the one that a body or wall gets when it names none. */
#include "base/text.h"
#include "frame/views.h"
#include "scene/reading.h"

#include <stdio.h>
#include <stdlib.h>

#define SURFACE_KEYS "friction", "restitution", "rolling_friction", "spinning_friction", "cohesion"

static bool read_surface(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_surface *s)
{
	if (!ccp_get_real(r, map, "friction", CCP_NOT_NEGATIVE, &s->friction) ||
	    !ccp_get_real(r, map, "restitution", CCP_NOT_NEGATIVE, &s->restitution) ||
	    !ccp_get_real(r, map, "rolling_friction", CCP_NOT_NEGATIVE, &s->rolling) ||
	    !ccp_get_real(r, map, "spinning_friction", CCP_NOT_NEGATIVE, &s->spinning) ||
	    !ccp_get_real(r, map, "cohesion", CCP_NOT_NEGATIVE, &s->cohesion))
		return false;
	return s->restitution <= 1 ||
	       CCP_REFUSE(r, ccp_yaml_get(map, "restitution"), "restitution must be at most 1, not %g",
	                  s->restitution);
}

static struct ccp_surface mix(struct ccp_surface a, struct ccp_surface b,
                              double (*choose)(double, double))
{
	return (struct ccp_surface){choose(a.friction, b.friction),
	                            choose(a.restitution, b.restitution), choose(a.rolling, b.rolling),
	                            choose(a.spinning, b.spinning), choose(a.cohesion, b.cohesion)};
}

static bool read_material(struct ccp_reading *r, const struct ccp_yaml *key,
                          const struct ccp_yaml *map)
{
	static const char *const keys[] = {"density", SURFACE_KEYS, NULL};
	struct ccp_material *material = &r->materials[r->material_names.count];
	if (ccp_names_find(&r->material_names, key->text) >= 0)
		return CCP_REFUSE(r, key, "material '%.80s' appears twice", key->text);
	return ccp_names_add(&r->material_names, key->text, r->err) >= 0 &&
	       ccp_check_keys(r, map, "a material", &(struct ccp_keys){keys}) &&
	       ccp_get_real(r, map, "density", CCP_POSITIVE, &material->density) &&
	       read_surface(r, map, &material->surface);
}

/* Materials mix by the smaller value, so the spare one never decides. */
void ccp_make_spare_material(struct ccp_reading *r)
{
	struct ccp_surface *spare = &r->materials[r->material_names.count].surface;
	for (size_t i = 0; i < r->material_names.count; i++)
		*spare = mix(*spare, r->materials[i].surface, fmax);
}

bool ccp_read_materials(struct ccp_reading *r, const struct ccp_yaml *node)
{
	if (!ccp_check_map(r, node, "materials"))
		return false;
	const size_t count = node ? node->count / 2 : 0;
	r->materials = calloc(count + 1, sizeof *r->materials);
	if (!r->materials)
		return CCP_FAIL_MEMORY(r->err);
	for (size_t i = 0; i < count; i++)
		if (!read_material(r, node->items[2 * i], node->items[2 * i + 1]))
			return false;
	ccp_make_spare_material(r);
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

static bool read_paired(struct ccp_reading *r, const struct ccp_yaml *list, struct ccp_pair *pair)
{
	if (list->kind != CCP_YAML_LIST || list->count != 2 ||
	    list->items[0]->kind != CCP_YAML_SCALAR || list->items[1]->kind != CCP_YAML_SCALAR)
		return CCP_REFUSE(r, list, "a pair's materials must be a list of two names");
	const int32_t a = find_material(r, list->items[0]->text);
	const int32_t b = find_material(r, list->items[1]->text);
	if (a < 0 || b < 0)
		return ccp_scene_locate(r, list->items[a < 0 ? 0 : 1]);
	*pair = (struct ccp_pair){(uint32_t)(a < b ? a : b), (uint32_t)(a < b ? b : a)};
	return true;
}

/* `seen` has a text for each pair so far. */
static bool read_pair(struct ccp_reading *r, const struct ccp_yaml *list, struct ccp_names *seen)
{
	static const char *const keys[] = {"materials", SURFACE_KEYS, NULL};
	static const char *const required[] = {"materials", NULL};
	const struct ccp_yaml *map = list->items[r->pair_count];
	struct ccp_pair pair;
	if (!ccp_check_keys(r, map, "a pair", &(struct ccp_keys){keys, required}) ||
	    !read_paired(r, ccp_yaml_get(map, "materials"), &pair))
		return false;
	char rows[32];
	snprintf(rows, sizeof rows, "%u %u", pair.a, pair.b);
	const int32_t before = ccp_names_find(seen, rows);
	if (before >= 0)
		return CCP_REFUSE(r, map,
		                  "the pair of '%.80s' and '%.80s' appears twice (first on line %u)",
		                  r->material_names.texts[pair.a], r->material_names.texts[pair.b],
		                  list->items[before]->line);
	struct ccp_material_pair *added = &r->pairs[r->pair_count++];
	added->materials = pair;
	for (int k = 0; keys[k + 1]; k++)
		added->given |= (ccp_yaml_get(map, keys[k + 1]) != NULL) << k;
	added->surface = mix(r->materials[pair.a].surface, r->materials[pair.b].surface, fmin);
	return ccp_names_add(seen, rows, r->err) >= 0 && read_surface(r, map, &added->surface);
}

bool ccp_read_pairs(struct ccp_reading *r, const struct ccp_yaml *node)
{
	if (!ccp_check_list(r, node, "pairs"))
		return false;
	const size_t count = node ? node->count : 0;
	r->pairs = calloc(2 * count + 1, sizeof *r->pairs); /* with room for pair_with_spare */
	struct ccp_names seen = {0};
	bool read = r->pairs || CCP_FAIL_MEMORY(r->err);
	while (read && r->pair_count < count)
		read = read_pair(r, node, &seen);
	ccp_names_free(&seen);
	return read;
}

int32_t ccp_wall_material(struct ccp_reading *r, const char *name)
{
	if (name || r->sole_material)
		return find_material(r, name ? name : r->sole_material);
	if (r->material_names.count == 1)
		return 0;
	r->spare_material_used = true;
	return (int32_t)r->material_names.count;
}

int32_t ccp_body_material(struct ccp_reading *r, const char *name)
{
	if (name || r->sole_material || r->material_names.count <= 1)
		return ccp_wall_material(r, name);
	ccp_error_set(r->err, CCP_FAILED, "a body needs 'material' when the scene has several");
	return -1;
}

/* A wall without a material is of the body's own. */
static void pair_with_spare(struct ccp_reading *r)
{
	for (size_t i = 0, typed = r->pair_count; i < typed; i++) {
		if (r->pairs[i].materials.a == r->pairs[i].materials.b) {
			r->pairs[r->pair_count] = r->pairs[i];
			r->pairs[r->pair_count++].materials.b = (uint32_t)r->material_names.count;
		}
	}
}

static bool store_pairs(struct ccp_reading *r)
{
	if (r->spare_material_used)
		pair_with_spare(r);
	if (r->pair_count == 0)
		return true;
	int32_t *given = ccp_table_create(r->frame, CCP_PAIRS, r->pair_count, r->err)
	                     ? ccp_add(r->frame, CCP_PAIR_GIVEN, r->err)
	                     : NULL;
	if (!given)
		return false;
	struct ccp_pair *materials = ccp_get(r->frame, CCP_PAIR_MATERIALS);
	struct ccp_surface *surface = ccp_get(r->frame, CCP_PAIR_SURFACE);
	for (size_t i = 0; i < r->pair_count; i++) {
		materials[i] = r->pairs[i].materials;
		surface[i] = r->pairs[i].surface;
		given[i] = r->pairs[i].given;
	}
	return true;
}

static void store_surfaces(struct ccp_reading *r, size_t count)
{
	struct ccp_surface most = r->materials[r->material_names.count].surface;
	for (size_t i = 0; i < r->pair_count; i++)
		most = mix(most, r->pairs[i].surface, fmax);
	struct ccp_frame *f = r->frame;
	double *friction = ccp_get(f, CCP_MATERIAL_FRICTION);
	double *restitution =
		most.restitution > 0 ? ccp_add(f, CCP_MATERIAL_RESTITUTION, r->err) : NULL;
	double *rolling = most.rolling > 0 ? ccp_add(f, CCP_MATERIAL_ROLLING, r->err) : NULL;
	double *spinning = most.spinning > 0 ? ccp_add(f, CCP_MATERIAL_SPINNING, r->err) : NULL;
	double *cohesion = most.cohesion > 0 ? ccp_add(f, CCP_MATERIAL_COHESION, r->err) : NULL;
	for (size_t i = 0; i < count; i++) {
		const struct ccp_surface *s = &r->materials[i].surface;
		friction[i] = s->friction;
		if (restitution)
			restitution[i] = s->restitution;
		if (rolling)
			rolling[i] = s->rolling;
		if (spinning)
			spinning[i] = s->spinning;
		if (cohesion)
			cohesion[i] = s->cohesion;
	}
}

bool ccp_store_materials(struct ccp_reading *r)
{
	const size_t named = r->material_names.count;
	const size_t count = named + r->spare_material_used;
	if (!ccp_table_create(r->frame, CCP_MATERIALS, count, r->err))
		return false;
	int32_t *name = ccp_get(r->frame, CCP_MATERIAL_NAME);
	double *density = ccp_get(r->frame, CCP_MATERIAL_DENSITY);
	for (size_t i = 0; i < count; i++) {
		name[i] = ccp_names_add(&r->names, i < named ? r->material_names.texts[i] : "", r->err);
		density[i] = r->materials[i].density;
	}
	store_surfaces(r, count);
	return r->err->status == CCP_OK && store_pairs(r);
}
