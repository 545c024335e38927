/* An entry's `fill`, and the keys that go with it. */
#include "base/memory.h"
#include "base/text.h"
#include "frame/check.h"
#include "scene/entry.h"
#include "space/sizes.h"

#include <stdlib.h>
#include <string.h>

/* Each looks at all the others. */
enum { MOST_FILLS = 10000 };

static bool read_zone(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_fill *fill)
{
	static const char *const keys[] = {CCP_REGION_KEYS, NULL};
	const struct ccp_box all = box_around(vec_of(0, 0, 0), CCP_NEVER);
	fill->zone = (struct ccp_zone){all.low, all.high};
	fill->top = CCP_NEVER;
	if (!ccp_get_real(r, map, "top", CCP_ANY, &fill->top))
		return false;
	for (const char *const *key = keys; *key; key++)
		if (ccp_yaml_get(map, *key))
			return ccp_read_region(r, map, "a fill", &fill->zone);
	return true;
}

/* Several walls may have the name. */
static bool mark_walls(struct ccp_reading *r, const struct ccp_yaml *name, uint32_t *named)
{
	const struct ccp_walls walls = ccp_walls_of(r->frame);
	if (name->kind != CCP_YAML_SCALAR)
		return CCP_REFUSE(r, name, "inside must be the name of a wall, or a list of such names");
	const int32_t row = ccp_names_find(&r->names, name->text);
	bool found = false;
	for (size_t wall = 0; wall < walls.count; wall++) {
		named[wall] |= walls.name[wall] == row;
		found |= walls.name[wall] == row;
	}
	return found || CCP_REFUSE(r, name, "inside: no wall is named '%.80s'", name->text);
}

static bool read_inside(struct ccp_reading *r, const struct ccp_yaml *node, struct ccp_fill *fill)
{
	const size_t walls = ccp_rows(r->frame, CCP_WALLS);
	if (!node)
		return true;
	fill->inside = calloc(walls + 1, sizeof *fill->inside);
	if (!fill->inside)
		return CCP_FAIL_MEMORY(r->err);
	const bool is_list = node->kind == CCP_YAML_LIST && node->count > 0;
	for (size_t i = 0; i < (is_list ? node->count : 1); i++)
		if (!mark_walls(r, is_list ? node->items[i] : node, fill->inside))
			return false;
	for (uint32_t wall = 0; wall < walls; wall++)
		if (fill->inside[wall])
			fill->inside[fill->inside_count++] = wall;
	return true;
}

static bool read_packing(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_fill *fill)
{
	static const char *const names[] = {CCP_PACKING_NAMES, NULL};
	const char *name = names[CCP_RANDOM];
	char list[80];
	if (!ccp_get_text(r, map, "packing", &name))
		return false;
	const int packing = ccp_name_index(names, name);
	if (packing < 0)
		return CCP_REFUSE(r, ccp_yaml_get(map, "packing"), "packing must be one of %s, not '%.40s'",
		                  ccp_join_names(names, ", ", list, sizeof list), name);
	fill->packing = (enum ccp_packing)packing;
	if (packing < CCP_CUBIC && (ccp_yaml_get(map, "spacing") || ccp_yaml_get(map, "jitter")))
		return CCP_REFUSE(r, map, "spacing and jitter need a lattice, such as packing: cubic");
	if (!ccp_get_real(r, map, "jitter", CCP_NOT_NEGATIVE, &fill->jitter))
		return false;
	const double least = fill->spacing = 1 + 2 * fill->jitter;
	return ccp_get_real(r, map, "spacing", CCP_POSITIVE, &fill->spacing) &&
	       (fill->spacing >= least * (1 - 1e-12) ||
	        CCP_REFUSE(r, map,
	                   "spacing is in largest diameters, and must be at least 1 + 2 jitter = %g, "
	                   "not %g",
	                   least, fill->spacing));
}

static bool read_total_mass(struct ccp_reading *r, const struct ccp_entry *entry)
{
	struct ccp_body_values largest = entry->values;
	double total = 0;
	if (!ccp_get_real(r, entry->node, "total_mass", CCP_NOT_NEGATIVE, &total))
		return false;
	if (ccp_weigh_body(r, entry->shape_row, &largest) < 0)
		return ccp_scene_locate(r, entry->node);
	const double count =
		entry->values.mass > 0
			? round(total / largest.mass)
			: ccp_size_count_for(entry->sizes, entry->size_count,
	                             total / largest.mass * pow(largest.radius, 3), r->peers, r->err);
	if (count < 0)
		return false;
	if (count > (double)(CCP_MOST_ROWS * ccp_peer_count(r->peers)))
		return CCP_REFUSE(
			r, entry->node,
			"total_mass comes to about %.2g bodies, but one process holds at most %zu", count,
			CCP_MOST_ROWS);
	entry->fill->wanted = (size_t)count;
	return count > 0 || total == 0 ||
	       CCP_REFUSE(r, entry->node, "placed 0 bodies: total_mass is under half of a body's mass");
}

static bool read_amount(struct ccp_reading *r, const struct ccp_entry *entry)
{
	const struct ccp_yaml *map = entry->node;
	int64_t count = -1;
	if (ccp_yaml_get(map, "total_mass"))
		return ccp_yaml_get(map, "count")
		           ? CCP_REFUSE(r, map, "a fill takes only one of count and total_mass")
		           : read_total_mass(r, entry);
	if (!ccp_get_integer(r, map, "count", CCP_NOT_NEGATIVE, &count))
		return false;
	entry->fill->wanted = count < 0 ? CCP_ALL_THAT_FIT : (size_t)count;
	return count >= 0 || entry->fill->packing != CCP_RANDOM ||
	       CCP_REFUSE(r, map, "fill needs 'count', 'total_mass' or a packing such as dense");
}

bool ccp_read_fill(struct ccp_reading *r, struct ccp_entry *entry)
{
	static const char *const keys[] = {CCP_REGION_KEYS, "inside", "top", "packing",
	                                   "spacing",       "jitter", NULL};
	const struct ccp_yaml *map = ccp_yaml_get(entry->node, "fill");
	struct ccp_fill *fill = entry->fill = calloc(1, sizeof *fill);
	if (!fill)
		return CCP_FAIL_MEMORY(r->err);
	fill->sizes = entry->sizes;
	fill->size_count = entry->size_count;
	entry->rows = 0;
	return ccp_check_count(r, map, ++r->fill_count, MOST_FILLS, "fills") &&
	       ccp_check_keys(r, map, "a fill", &(struct ccp_keys){keys}) && read_zone(r, map, fill) &&
	       read_inside(r, ccp_yaml_get(map, "inside"), fill) && read_packing(r, map, fill) &&
	       read_amount(r, entry);
}

static bool check_period(struct ccp_reading *r, const struct ccp_view *v,
                         const struct ccp_entry *entry)
{
	const bool has_fill = entry->fill && entry->fill->wanted > 0;
	for (size_t row = 0; v->world.period.any && row < entry->rows + has_fill; row++) {
		if (!ccp_check_period(&v->world.period, ccp_entry_values(entry, row).radius, r->err)) {
			ccp_entry_locate_error(r, entry, row);
			return false;
		}
	}
	return true;
}

bool ccp_bound_fills(struct ccp_reading *r, const struct ccp_entries *entries)
{
	const struct ccp_view v = ccp_view_of(r->frame);
	for (size_t i = 0; i < entries->count; i++) {
		const struct ccp_entry *entry = &entries->list[i];
		if (!check_period(r, &v, entry))
			return false;
		if (entry->fill && !ccp_fill_bound(&v, entry->fill, r->err))
			return ccp_scene_locate(r, entry->node);
	}
	return true;
}

static bool warn_of_doubt(struct ccp_reading *r, const struct ccp_yaml *node, const char *what,
                          struct ccp_doubt doubt, const char *remedy)
{
	if (!doubt.any)
		return true;
	const char *name = r->names.texts[ccp_walls_of(r->frame).name[doubt.wall]];
	if (doubt.is_cavity)
		return ccp_scene_warn(r, node,
		                      "%s goes into an inner surface of '%.80s', which is taken for the "
		                      "cavity of a thick wall: if it is a solid, make it a wall of its own",
		                      what, name);
	return ccp_scene_warn(
		r, node, "most of %s is within the closed mesh '%.80s', which is taken for a %s: %s", what,
		name, doubt.is_vessel ? "vessel, with bodies outside it too" : "solid", remedy);
}

static bool mark_vessels(struct ccp_reading *r)
{
	struct ccp_doubt doubt = {0};
	return ccp_mark_vessels(r->frame, &doubt, r->err) &&
	       warn_of_doubt(r, NULL, "an inlet's region", doubt,
	                     "to pour into just that, keep the region within it");
}

static bool place_fills(struct ccp_reading *r, const struct ccp_entries *entries)
{
	if (r->fill_count == 0)
		return true;
	struct ccp_fill **fills = ccp_alloc(entries->count, sizeof(struct ccp_fill *));
	if (!fills)
		return CCP_FAIL_MEMORY(r->err);
	size_t count = 0;
	for (size_t i = 0; i < entries->count; i++)
		if (entries->list[i].fill)
			fills[count++] = entries->list[i].fill;
	bool placed = ccp_place(r->frame, r->base, fills, count, r->peers, r->err);
	free(fills);
	for (struct ccp_entry *entry = entries->list; entry < entries->list + entries->count; entry++) {
		if (entry->fill && entry->fill->at_fault)
			ccp_scene_locate(r, entry->node);
		placed = placed &&
		         (!entry->fill || warn_of_doubt(r, entry->node, "this fill", entry->fill->doubt,
		                                        "name it in 'inside' to fill just that"));
		entry->rows = entry->fill ? entry->fill->count : entry->rows;
	}
	return placed;
}

/* Only inlets need the frame to keep its shells. */
bool ccp_place_fills(struct ccp_reading *r, const struct ccp_entries *entries)
{
	const bool has_inlets = ccp_rows(r->frame, CCP_INLETS) > 0;
	if (ccp_rows(r->frame, CCP_TRIANGLES) == 0 || !(has_inlets || r->fill_count > 0))
		return place_fills(r, entries);
	if (!ccp_number_wall_shells(r, entries) || !place_fills(r, entries))
		return false;
	if (has_inlets)
		return mark_vessels(r);
	free(ccp_release(r->frame, CCP_TRIANGLE_SHELL));
	return true;
}
