/* An entry's `file`, and the keys that go with it. */
#include "base/text.h"
#include "scene/entry.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool ccp_open_body_file(struct ccp_reading *r, const struct ccp_yaml *map,
                        struct ccp_body_file *file)
{
	const char *style = NULL;
	struct ccp_encoding encoding;
	if (!ccp_get_file(r, map, &file->path, &encoding) || !ccp_get_text(r, map, "units", &style))
		return false;
	const int units = style ? ccp_name_index(ccp_unit_styles, style) : -1;
	char styles[64];
	if (style && units < 0)
		return CCP_REFUSE(r, ccp_yaml_get(map, "units"), "units must be one of %s, not '%.40s'",
		                  ccp_join_names(ccp_unit_styles, ", ", styles, sizeof styles), style);
	struct ccp_source source;
	const bool opened = ccp_source_open(&source, file->path, r->err) &&
	                    ccp_body_reader_open(&file->reader, &source, encoding, -1, units, r->err);
	ccp_source_close(&source);
	return opened;
}

static bool read_frame(struct ccp_reading *r, const struct ccp_yaml *map,
                       struct ccp_body_file *file)
{
	struct ccp_body_reader *reader = &file->reader;
	int64_t frame = -1;
	if (!ccp_get_integer(r, map, "frame", CCP_NOT_NEGATIVE, &frame))
		return false;
	do {
		if (!ccp_body_reader_next(reader, r->err))
			return false;
	} while (reader->more && (int64_t)reader->frames - 1 != frame);
	if (frame >= (int64_t)reader->frames)
		return CCP_REFUSE(r, ccp_yaml_get(map, "frame"),
		                  "there is no frame %" PRId64 ": those of %s are 0 to %zu", frame,
		                  file->path, reader->frames - 1);
	/* Only there could the steps be something else. */
	if (frame < 0 && reader->frames > 1 && reader->format == CCP_FROM_CSV &&
	    !ccp_scene_warn(r, map, "%s holds %zu steps, of which the last is taken", file->path,
	                    reader->frames))
		return false;
	return !reader->table.box.periodic || ccp_get(r->frame, CCP_WORLD_PERIODIC) ||
	       ccp_scene_warn(r, map, "%s:%zu: " CCP_PERIODIC_WARNING "the scene's key periodic",
	                      file->path, reader->table.box.line);
}

static const char *type_of(const struct ccp_body_file *file, size_t row)
{
	const struct ccp_body_table *table = &file->reader.table;
	return table->cells[row * table->width + file->type_place - 1].text;
}

const char *ccp_material_of_type(const struct ccp_body_file *file, size_t row)
{
	const struct ccp_yaml *name =
		file->types ? ccp_yaml_get(file->types, type_of(file, row)) : NULL;
	return name ? name->text : NULL;
}

static bool check_types(struct ccp_reading *r, const struct ccp_yaml *types)
{
	if (!ccp_check_map(r, types, "types"))
		return false;
	for (size_t at = 0; at < types->count; at += 2) {
		const struct ccp_yaml *type = types->items[at];
		const char *name = NULL;
		if (ccp_yaml_place(types, type->text) < at)
			return CCP_REFUSE(r, type, "type '%.40s' appears twice", type->text);
		if (!ccp_get_text(r, types, type->text, &name))
			return false;
		if (ccp_body_material(r, name) < 0)
			return ccp_scene_locate(r, type);
	}
	return true;
}

static bool read_types(struct ccp_reading *r, const struct ccp_entry *entry)
{
	struct ccp_body_file *file = entry->file;
	const struct ccp_body_table *table = &file->reader.table;
	file->types = ccp_yaml_get(entry->node, "types");
	if (!file->types || !check_types(r, file->types))
		return !file->types;
	file->type_place = ccp_body_own_place(table, "type");
	if (!file->type_place)
		file->type_place = ccp_body_own_place(table, "species");
	if (!file->type_place && file->reader.format == CCP_FROM_XYZ)
		file->type_place = table->place[CCP_CSV_NAME];
	if (!file->type_place && table->rows > 0)
		return CCP_REFUSE(r, file->types, "%s has no column type", file->path);
	for (size_t row = 0; row < table->rows; row++)
		if (!ccp_entry_values(entry, row).material)
			return CCP_FAIL(
				r->err,
				"%s:%zu: type '%.40s' is not in the scene's types, and the entry has no material",
				file->path, table->lines[row], type_of(file, row));
	return true;
}

bool ccp_read_body_file(struct ccp_reading *r, struct ccp_entry *entry)
{
	struct ccp_body_file *file = entry->file = calloc(1, sizeof *file);
	if (!file)
		return CCP_FAIL_MEMORY(r->err);
	if (!ccp_open_body_file(r, entry->node, file) || !read_frame(r, entry->node, file))
		return false;
	entry->rows = file->reader.table.rows;
	return ccp_measure_solid(r, entry) && read_types(r, entry) && ccp_join_clumps(r, entry);
}
