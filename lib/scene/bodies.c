/* From the entries of `bodies` to the frame's rows. */
#include "base/memory.h"
#include "base/random.h"
#include "frame/views.h"
#include "physics/volume.h"
#include "scene/base.h"
#include "scene/entry.h"
#include "scene/shapes.h"

#include <inttypes.h>
#include <stdlib.h>

static double volume_of(const struct ccp_reading *r, int32_t shape_row, double radius)
{
	if (shape_row < 0)
		return sphere_volume(radius);
	return scaled_volume(r->shapes[shape_row].mass.volume, radius / r->shapes[shape_row].radius);
}

static bool find_mass(struct ccp_reading *r, int32_t material, int32_t shape_row,
                      struct ccp_body_values *values)
{
	const double density = r->materials[material].density;
	if (values->mass > 0)
		return true;
	if (density == 0)
		return CCP_FAIL(r->err, "a body needs a mass, or a material with a density");
	values->mass = density * volume_of(r, shape_row, values->radius);
	return isnormal(values->mass) ||
	       CCP_FAIL(r->err, "radius %g and density %g give a mass that is out of range",
	                values->radius, density);
}

int32_t ccp_weigh_body(struct ccp_reading *r, int32_t shape_row, struct ccp_body_values *values)
{
	const int32_t material = ccp_body_material(r, values->material);
	return material >= 0 && find_mass(r, material, shape_row, values) ? material : -1;
}

/* So that a fault shows before the placing, and names keep the scene's order. */
static bool prepare_fill(struct ccp_reading *r, const struct ccp_entry *entry)
{
	struct ccp_body_values values = entry->values;
	return entry->fill->wanted == 0 ||
	       (ccp_weigh_body(r, entry->shape_row, &values) >= 0 &&
	        ccp_names_add(&r->names, values.name, r->err) >= 0) ||
	       ccp_scene_locate(r, entry->node);
}

int32_t ccp_finish_values(struct ccp_reading *r, const struct ccp_entry *entry, size_t row,
                          bool in_clump, struct ccp_body_values *values)
{
	if (entry->file && !ccp_check_file_shape(r, entry, row, values->radius))
		return -1;
	if (values->radius == 0)
		ccp_error_set(r->err, CCP_FAILED,
		              "no radius: give it in a column radius or diameter, as sphere: "
		              "{radius} in a scene, or to ccp-import as --radius");
	if (!ccp_make_unit(&values->orientation))
		ccp_error_set(r->err, CCP_FAILED, "the orientation must not be zero");
	const int32_t material =
		r->err->status == CCP_OK ? ccp_weigh_body(r, entry->shape_row, values) : -1;
	return material >= 0 && entry->file && !ccp_use_file_mass(r, entry, row, in_clump, values)
	           ? -1
	           : material;
}

static bool store_body(struct ccp_reading *r, const struct ccp_bodies *bodies,
                       const struct ccp_entry *entry, size_t own_row)
{
	const size_t row = entry->first + own_row;
	const struct ccp_clump *clump = ccp_clump_at(entry, own_row);
	const int32_t shape_row = clump ? clump->shape_row : entry->shape_row;
	struct ccp_body_values values = ccp_entry_values(entry, own_row);
	const int32_t material = clump ? ccp_body_material(r, values.material)
	                               : ccp_finish_values(r, entry, own_row, false, &values);
	if (material < 0)
		return false;
	bodies->id[row] = values.id;
	bodies->name[row] = ccp_names_add(&r->names, values.name, r->err);
	bodies->material[row] = material;
	bodies->radius[row] = values.radius;
	bodies->mass[row] = values.mass;
	bodies->position[row] = values.position;
	bodies->orientation[row] = values.orientation;
	bodies->velocity[row] = values.velocity;
	bodies->spin[row] = values.spin;
	if (shape_row >= 0)
		bodies->shape_row[row] = shape_row;
	return bodies->name[row] >= 0;
}

/* The first rows of an entry, which every process has. */
static size_t common_rows(const struct ccp_entry *entry)
{
	return entry->fill ? entry->fill->common : entry->rows;
}

static void turn_fills(struct ccp_reading *r, const struct ccp_entries *entries)
{
	quat *orientation = ccp_bodies_of(r->frame).orientation;
	const int64_t *seed = ccp_get(r->frame, CCP_WORLD_SEED);
	/* Placing takes the streams from this one upwards. */
	struct ccp_random common = {ccp_mix((uint64_t)*seed) - 1};
	struct ccp_random own = {common.seed - 1 - (r->peers ? (uint64_t)r->peers->rank : 0)};
	for (size_t i = 0; i < entries->count; i++) {
		const struct ccp_entry *entry = &entries->list[i];
		if (entry->fill && entry->shape_row >= 0 && !ccp_yaml_get(entry->node, "orientation"))
			for (size_t row = 0; row < entry->rows; row++)
				orientation[entry->first + row] =
					ccp_random_turn(row < common_rows(entry) ? &common : &own);
	}
}

static bool has_shapes(const struct ccp_entry *entry)
{
	for (size_t row = 0; row < entry->rows; row++)
		if (entry->shape_row >= 0 || ccp_clump_at(entry, row))
			return true;
	return false;
}

static bool store_bodies(struct ccp_reading *r, const struct ccp_entries *entries)
{
	size_t rows = 0;
	for (size_t i = 0; i < entries->count; i++) {
		struct ccp_entry *entry = &entries->list[i];
		if (entry->rows > CCP_MOST_ROWS - rows)
			return CCP_REFUSE(r, entry->node, "one process holds at most %zu bodies",
			                  CCP_MOST_ROWS);
		entry->first = rows;
		rows += entry->rows;
	}
	if (!ccp_table_create(r->frame, CCP_BODIES, rows, r->err))
		return false;
	for (size_t i = 0; i < entries->count; i++)
		if (has_shapes(&entries->list[i]) && !ccp_optional_rows(r, CCP_BODY_SHAPE_ROW, rows))
			return false;
	const struct ccp_bodies bodies = ccp_bodies_of(r->frame);
	for (size_t i = 0; i < entries->count; i++) {
		const struct ccp_entry *entry = &entries->list[i];
		if (entry->fill && !prepare_fill(r, entry))
			return false;
		for (size_t row = 0; row < entry->rows; row++) {
			if (!store_body(r, &bodies, entry, row)) {
				ccp_entry_locate_error(r, entry, row);
				return false;
			}
		}
	}
	return true;
}

int ccp_row_id_compare(const void *first, const void *second)
{
	const struct ccp_row_id *a = first;
	const struct ccp_row_id *b = second;
	if (a->id != b->id)
		return a->id < b->id ? -1 : 1;
	return (a->row > b->row) - (a->row < b->row);
}

static bool check_ids_differ(struct ccp_reading *r, const struct ccp_entries *entries,
                             const struct ccp_row_id *taken, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		if (taken[i].id != taken[i - 1].id)
			continue;
		const struct ccp_entry *entry = entries->list;
		while (taken[i].row >= entry->first + entry->rows)
			entry++;
		ccp_error_set(r->err, CCP_FAILED, "id %" PRId64 " appears twice", taken[i].id);
		ccp_entry_locate_error(r, entry, taken[i].row - entry->first);
		return false;
	}
	return true;
}

/* Bodies without an id take, in order, the lowest that no file has used. */
static void give_ids(const struct ccp_entries *entries, const struct ccp_row_id *taken,
                     size_t count, int64_t *id)
{
	size_t numbered = 0; /* by all processes, before the body at hand */
	size_t passed = 0;
	for (size_t i = 0; i < entries->count; i++) {
		const struct ccp_entry *entry = &entries->list[i];
		const size_t start = numbered;
		for (size_t row = 0; row < entry->rows; row++) {
			if (entry->fill && row == entry->fill->common)
				numbered += entry->fill->before;
			while (passed < count && taken[passed].id <= (int64_t)(numbered + passed))
				passed++;
			if (id[entry->first + row] < 0)
				id[entry->first + row] = (int64_t)(numbered++ + passed);
		}
		numbered = entry->fill ? start + entry->fill->total : numbered;
	}
}

static bool number_bodies(struct ccp_reading *r, const struct ccp_entries *entries)
{
	const struct ccp_bodies bodies = ccp_bodies_of(r->frame);
	struct ccp_row_id *taken = ccp_alloc(bodies.count, sizeof *taken);
	if (!taken)
		return CCP_FAIL_MEMORY(r->err);
	size_t count = 0;
	for (size_t row = 0; row < bodies.count; row++)
		if (bodies.id[row] >= 0)
			taken[count++] = (struct ccp_row_id){bodies.id[row], row};
	qsort(taken, count, sizeof *taken, ccp_row_id_compare);
	give_ids(entries, taken, count, bodies.id);
	const bool distinct = check_ids_differ(r, entries, taken, count);
	free(taken);
	return distinct;
}

/* How many bodies a fill has is known only once it has been placed around the others. */
static bool add_fills(struct ccp_reading *r, const struct ccp_entries *entries)
{
	if (!ccp_place_fills(r, entries))
		return false;
	if (r->fill_count == 0)
		return true;
	if (!store_bodies(r, entries))
		return false;
	turn_fills(r, entries);
	return true;
}

/* Each process is to keep an equal run of the rows that all have. */
static bool deal_common_rows(struct ccp_reading *r, const struct ccp_entries *entries)
{
	if (!r->peers)
		return true;
	r->is_anothers = calloc(ccp_rows(r->frame, CCP_BODIES) + 1, sizeof *r->is_anothers);
	if (!r->is_anothers)
		return CCP_FAIL_MEMORY(r->err);
	size_t common = 0;
	for (size_t i = 0; i < entries->count; i++)
		common += common_rows(&entries->list[i]);
	const size_t each = common / ccp_peer_count(r->peers) + 1;
	for (size_t i = 0, dealt = 0; i < entries->count; i++)
		for (size_t row = 0; row < common_rows(&entries->list[i]); row++)
			r->is_anothers[entries->list[i].first + row] = dealt++ / each != (size_t)r->peers->rank;
	return true;
}

bool ccp_entries_store(struct ccp_reading *r, const struct ccp_entries *entries)
{
	return store_bodies(r, entries) && ccp_store_shapes(r) && ccp_bound_fills(r, entries) &&
	       ccp_check_units(r, entries->list, entries->count) && add_fills(r, entries) &&
	       number_bodies(r, entries) && ccp_store_loads(r, entries) &&
	       ccp_store_own_columns(r, entries->list, entries->count) &&
	       deal_common_rows(r, entries) && ccp_join_bodies(r, entries);
}

bool ccp_read_bodies(struct ccp_reading *r, const struct ccp_yaml *root)
{
	struct ccp_entries entries = {0};
	const bool read = ccp_entries_read(r, root, &entries) && ccp_entries_store(r, &entries);
	for (size_t i = 0; i < entries.count; i++)
		ccp_entry_free(&entries.list[i]);
	free(entries.list);
	return read;
}
