/* The materials and pairs of a scene that is added to a frame. */
#include "frame/pairs.h"
#include "frame/views.h"
#include "scene/base.h"

#include <stdlib.h>
#include <string.h>

static const char *base_name(const struct ccp_reading *r, size_t row)
{
	return ccp_name(r->base, ((const int32_t *)ccp_get(r->base, CCP_MATERIAL_NAME))[row]);
}

size_t ccp_base_named_materials(const struct ccp_reading *r)
{
	const size_t rows = ccp_base_rows(r, CCP_MATERIALS);
	return rows - (rows > 0 && !base_name(r, rows - 1)[0]);
}

static double value_at(const double *column, size_t row)
{
	return column ? column[row] : 0;
}

static struct ccp_material base_material(const struct ccp_reading *r, size_t row)
{
	const struct ccp_materials m = ccp_view_of(r->base).materials;
	return (struct ccp_material){value_at(ccp_get(r->base, CCP_MATERIAL_DENSITY), row),
	                             {m.friction[row], value_at(m.restitution, row),
	                              value_at(m.rolling, row), value_at(m.spinning, row),
	                              value_at(m.cohesion, row)}};
}

static bool check_agreement(struct ccp_reading *r, const struct ccp_yaml *key,
                            const struct ccp_material *own, const struct ccp_material *kept)
{
	const struct ccp_surface *a = &own->surface;
	const struct ccp_surface *b = &kept->surface;
	const struct {
		const char *name;
		double own, kept;
	} properties[] = {{"density", own->density, kept->density},
	                  {"friction", a->friction, b->friction},
	                  {"restitution", a->restitution, b->restitution},
	                  {"rolling_friction", a->rolling, b->rolling},
	                  {"spinning_friction", a->spinning, b->spinning},
	                  {"cohesion", a->cohesion, b->cohesion},
	                  {NULL}};
	for (size_t k = 0; properties[k].name; k++)
		if (properties[k].own != properties[k].kept)
			return CCP_REFUSE(r, key,
			                  "material '%.80s' has %s %.15g here but %.15g in the frame: rename "
			                  "it, or leave it out to use the frame's",
			                  key->text, properties[k].name, properties[k].own, properties[k].kept);
	return true;
}

static bool list_materials(struct ccp_reading *r, const struct ccp_yaml *node,
                           const struct ccp_material *own, size_t own_count)
{
	for (size_t row = 0; row < ccp_base_named_materials(r); row++) {
		r->materials[row] = base_material(r, row);
		if (ccp_names_push(&r->material_names, base_name(r, row), r->err) < 0)
			return false;
	}
	for (size_t i = 0; i < own_count; i++) {
		const struct ccp_yaml *key = node->items[2 * i];
		const int32_t row = ccp_names_add(&r->material_names, key->text, r->err);
		if (row < 0 || ((size_t)row < ccp_base_named_materials(r) &&
		                !check_agreement(r, key, &own[i], &r->materials[row])))
			return false;
		r->materials[row] = own[i];
		r->sole_material = own_count == 1 ? key->text : NULL;
	}
	return true;
}

bool ccp_join_materials(struct ccp_reading *r, const struct ccp_yaml *node)
{
	if (!r->base)
		return true;
	struct ccp_material *own = r->materials;
	const size_t own_count = r->material_names.count;
	ccp_names_free(&r->material_names);
	r->spare_material_used = ccp_base_named_materials(r) < ccp_base_rows(r, CCP_MATERIALS);
	r->materials = calloc(ccp_base_named_materials(r) + own_count + 1, sizeof *own);
	const bool listed =
		r->materials ? list_materials(r, node, own, own_count) : CCP_FAIL_MEMORY(r->err);
	free(own);
	if (listed)
		ccp_make_spare_material(r);
	return listed;
}

static void put_pair(struct ccp_reading *r, struct ccp_material_pair entry)
{
	const struct ccp_pair pair = entry.materials;
	const struct ccp_pair sorted = pair.a < pair.b ? pair : (struct ccp_pair){pair.b, pair.a};
	size_t at = 0;
	while (at < r->pair_count && memcmp(&r->pairs[at].materials, &sorted, sizeof sorted) != 0)
		at++;
	r->pairs[at] = (struct ccp_material_pair){sorted, entry.surface, entry.given};
	r->pair_count += at == r->pair_count;
}

/* The pairs with the material that has no name are derived again when they are stored. */
bool ccp_join_pairs(struct ccp_reading *r)
{
	if (!r->base)
		return true;
	const struct ccp_materials m = ccp_view_of(r->base).materials;
	const size_t named = ccp_base_named_materials(r);
	struct ccp_material_pair *own = r->pairs;
	const size_t own_count = r->pair_count;
	r->pairs = calloc(2 * (ccp_base_rows(r, CCP_PAIRS) + own_count) + 1, sizeof *own);
	r->pair_count = 0;
	for (size_t k = 0; r->pairs && k < ccp_base_rows(r, CCP_PAIRS); k++)
		if (m.paired[k].a < named && m.paired[k].b < named)
			put_pair(r, (struct ccp_material_pair){m.paired[k], m.pair_surface[k],
			                                       ccp_pair_given(r->base, k)});
	r->base_pairs = r->pair_count;
	for (size_t k = 0; r->pairs && k < own_count; k++)
		put_pair(r, own[k]);
	free(own);
	return r->pairs || CCP_FAIL_MEMORY(r->err);
}
