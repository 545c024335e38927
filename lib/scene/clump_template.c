/* A clump's template: a compound from a table of spheres, as DEM-Engine and LIGGGHTS keep them. */
#include "scene/entry.h"

#include <stdlib.h>

bool ccp_add_sphere(struct ccp_reading *r, struct ccp_shape *shape, vec3 centre, double radius)
{
	const vec3 size = vec_of(radius, radius, radius);
	struct ccp_shape part = {.mass = ccp_mass_of_primitive(CCP_SPHERE, size)};
	const bool added = ccp_shape_add(&part, CCP_SPHERE, size, vec_of(0, 0, 0)) &&
	                   ccp_shape_join(shape, &part, (quat){.w = 1}, centre);
	ccp_shape_free(&part);
	return (added || CCP_FAIL_MEMORY(r->err)) &&
	       (shape->parts <= CCP_MOST_PARTS ||
	        CCP_FAIL(r->err, "a clump has at most %d spheres", CCP_MOST_PARTS));
}

/* A template is one uniform solid, so it can use nothing but where its spheres are. */
static bool check_template(struct ccp_reading *r, const struct ccp_body_file *file)
{
	const struct ccp_body_table *table = &file->reader.table;
	if (table->rows == 0 || file->reader.more)
		return CCP_FAIL(r->err, "%s must hold one frame, with at least one sphere", file->path);
	for (const struct ccp_csv_column *c = table->columns; c < table->columns + table->width; c++)
		if (c->meaning == CCP_CSV_MASS || c->meaning == CCP_CSV_DENSITY)
			return CCP_FAIL(r->err,
			                "%s: a compound is uniform, so give its mass or its material in the "
			                "scene, and not as the column '%s'",
			                file->path, c->name);
	return true;
}

static bool add_template(struct ccp_reading *r, const struct ccp_entry *entry,
                         struct ccp_shape *shape)
{
	const struct ccp_body_table *table = &entry->file->reader.table;
	for (size_t row = 0; row < table->rows; row++) {
		const struct ccp_body_values v = ccp_file_values(entry, row);
		const union ccp_cell *clump = ccp_body_cell(table, row, CCP_CSV_CLUMP);
		if (!ccp_check_file_shape(r, entry, row, v.radius) ||
		    !(v.radius > 0 ||
		      CCP_FAIL(r->err, "a template's sphere needs a radius or a diameter")) ||
		    !(!clump || clump->id == ccp_body_cell(table, 0, CCP_CSV_CLUMP)->id ||
		      CCP_FAIL(r->err, "a template is one clump, but here another begins")) ||
		    !ccp_add_sphere(r, shape, v.position, v.radius)) {
			ccp_entry_locate_error(r, entry, row);
			return false;
		}
	}
	return true;
}

bool ccp_read_template(struct ccp_reading *r, const struct ccp_yaml *node,
                       struct ccp_shape_source *source, struct ccp_shape *shape)
{
	static const char *const keys[] = {CCP_FILE_KEYS, "scale", NULL};
	(void)source;
	struct ccp_body_file file = {.reader.is_template = true};
	const struct ccp_entry entry = {.shape_row = -1, .file = &file};
	const bool read = ccp_check_keys(r, node, "a compound from a file", &(struct ccp_keys){keys}) &&
	                  ccp_get_real(r, node, "scale", CCP_POSITIVE, &file.reader.scale) &&
	                  ccp_open_body_file(r, node, &file) &&
	                  ccp_body_reader_next(&file.reader, r->err) && check_template(r, &file) &&
	                  ccp_measure_solid(r, &entry) && add_template(r, &entry, shape);
	ccp_body_reader_free(&file.reader);
	free(file.path);
	return read;
}
