#include "scene/import.h"

#include "base/text.h"
#include "frame/check.h"
#include "frame/views.h"
#include "scene/entry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double GRAVITY = 9.81;
/* A body that starts to fall moves about a thousandth of its radius in such a step. */
static const double STEP_SHARE = 0.03;
enum { MOST_NUMBERED_TYPES = 1000 };

/* Type n becomes the material of row n - 1, so that an export gives the same types. */
static bool name_types(struct ccp_reading *r, const struct ccp_body_table *table)
{
	int64_t most = 0;
	for (size_t row = 0; row < table->rows; row++) {
		int64_t type = 0;
		if (ccp_parse_integer(ccp_body_cell(table, row, CCP_CSV_MATERIAL)->text, &type) &&
		    type > most && type <= MOST_NUMBERED_TYPES)
			most = type;
	}
	for (int type = 1; type <= most; type++) {
		char name[16];
		snprintf(name, sizeof name, "%d", type);
		if (ccp_names_add(&r->material_names, name, r->err) < 0)
			return false;
	}
	return true;
}

static bool make_materials(struct ccp_reading *r, const struct ccp_entry *entry,
                           const struct ccp_import_config *config)
{
	struct ccp_body_table *table = &entry->file->reader.table;
	const size_t type = ccp_body_own_place(table, "type");
	if (type && !table->place[CCP_CSV_MATERIAL]) {
		table->place[CCP_CSV_MATERIAL] = type;
		if (!name_types(r, table))
			return false;
	}
	for (size_t row = 0; row < table->rows; row++)
		if (ccp_names_add(&r->material_names, ccp_entry_values(entry, row).material, r->err) < 0)
			return false;
	if (table->rows == 0 && ccp_names_add(&r->material_names, entry->values.material, r->err) < 0)
		return false;
	r->materials = calloc(r->material_names.count + 1, sizeof *r->materials);
	if (!r->materials)
		return CCP_FAIL_MEMORY(r->err);
	for (size_t i = 0; i < r->material_names.count; i++)
		r->materials[i] = (struct ccp_material){config->density, {.friction = config->friction}};
	return true;
}

/* `what` is to be made of it. */
static bool check_box(struct ccp_reading *r, const struct ccp_file_box *box, const char *what)
{
	const vec3 *e = box->edges;
	if (!box->given)
		return CCP_FAIL(r->err, "%s has no box to make %s of", r->file, what);
	if (e[0].y != 0 || e[0].z != 0 || e[1].x != 0 || e[1].z != 0 || e[2].x != 0 || e[2].y != 0)
		return CCP_FAIL(r->err, "%s:%zu: the box is skewed, so give its %s in a scene", r->file,
		                box->line, what);
	return (e[0].x > 0 && e[1].y > 0 && e[2].z > 0) ||
	       CCP_FAIL(r->err, "%s:%zu: the box has no volume", r->file, box->line);
}

static bool make_periodic(struct ccp_reading *r, const struct ccp_file_box *box)
{
	if (!check_box(r, box, "periodic sides"))
		return false;
	if (!box->periodic)
		return CCP_FAIL(r->err, "%s:%zu: the file calls no side periodic, so give them in a scene",
		                r->file, box->line);
	struct ccp_cell_sides *sides = ccp_add(r->frame, CCP_WORLD_PERIODIC, r->err);
	if (!sides)
		return false;
	const vec3 *e = box->edges;
	const bool x = box->periodic & 1;
	const bool y = box->periodic & 2;
	const bool z = box->periodic & 4;
	sides->low = vec_of(x ? box->origin.x : 0, y ? box->origin.y : 0, z ? box->origin.z : 0);
	sides->high = vec_add(sides->low, vec_of(x ? e[0].x : 0, y ? e[1].y : 0, z ? e[2].z : 0));
	return true;
}

/* A dump may hold unwrapped positions. */
static void wrap_bodies(struct ccp_frame *frame)
{
	const struct ccp_period period = ccp_world_of(frame).period;
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	for (size_t row = 0; row < bodies.count; row++)
		bodies.position[row] = period_wrap(&period, bodies.position[row]);
}

/* Along a periodic axis its sides stand out of reach. */
static bool make_container(struct ccp_reading *r, const struct ccp_file_box *box)
{
	const vec3 *e = box->edges;
	const vec3 beyond = vec_scale(ccp_world_of(r->frame).period.length, 0.5);
	if (!check_box(r, box, "walls"))
		return false;
	const struct ccp_walls walls = ccp_walls_of(r->frame);
	walls.id[0] = -1;
	walls.name[0] = ccp_names_add(&r->names, "box", r->err);
	walls.material[0] = 0;
	walls.shape[0] = CCP_CONTAINER;
	walls.size[0].container.min = vec_sub(box->origin, beyond);
	walls.size[0].container.max =
		vec_add(vec_add(box->origin, vec_of(e[0].x, e[1].y, e[2].z)), beyond);
	walls.position[0] = vec_of(0, 0, 0);
	walls.orientation[0] = (quat){.w = 1};
	return walls.name[0] >= 0;
}

static bool make_world(struct ccp_reading *r, const struct ccp_entry *entry, double time_step)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	if (time_step == 0) {
		double least = INFINITY;
		for (size_t row = 0; row < table->rows; row++)
			least = fmin(least, ccp_entry_values(entry, row).radius);
		time_step = table->rows ? STEP_SHARE * sqrt(least / GRAVITY) : 1;
	}
	r->frame->step = table->step;
	r->frame->time = isnan(table->time) ? (double)table->step * time_step : table->time;
	return ccp_store_world(r, time_step, vec_of(0, 0, -GRAVITY), 1);
}

static bool make_frame(struct ccp_reading *r, struct ccp_entry *entry,
                       const struct ccp_import_config *config)
{
	const struct ccp_entries entries = {.list = entry, .count = 1};
	if (!ccp_measure_solid(r, entry) || !ccp_read_load(r, entry) ||
	    !make_world(r, entry, config->time_step) || !make_materials(r, entry, config) ||
	    !ccp_join_clumps(r, entry) ||
	    (config->periodic && !make_periodic(r, &entry->file->reader.table.box)) ||
	    !ccp_table_create(r->frame, CCP_WALLS, config->walls, r->err) ||
	    (config->walls && !make_container(r, &entry->file->reader.table.box)) ||
	    !ccp_entries_store(r, &entries) || !ccp_store_materials(r) || !ccp_store_names(r))
		return false;
	wrap_bodies(r->frame);
	if (ccp_frame_check(r->frame, r->err) && ccp_check_finite(r->frame, r->err))
		return true;
	ccp_error_prefix(r->err, "%s", r->file);
	return false;
}

bool ccp_import_frame(struct ccp_frame *frame, struct ccp_body_reader *reader,
                      const struct ccp_import_config *config, struct ccp_error *err)
{
	/* The copy shares the reader's arrays, and frees none. */
	struct ccp_body_file file = {.path = strdup(reader->name), .reader = *reader};
	struct ccp_entry entry = {
		.values = {.id = -1,
	               .name = "body",
	               .material = "imported",
	               .radius = config->radius,
	               .orientation.w = 1},
		.shape_row = -1,
		.rows = reader->table.rows,
		.file = &file,
	};
	struct ccp_reading r = {.file = reader->name, .frame = frame, .err = err};
	r.scope = &r.scene;
	const bool made = (file.path || CCP_FAIL_MEMORY(err)) && make_frame(&r, &entry, config);
	ccp_names_free(&r.names);
	ccp_names_free(&r.material_names);
	free(r.materials);
	ccp_free_shapes(&r);
	free(file.clumps);
	free(file.path);
	return made;
}
