/* From the units of a file to SI. */
#include "formats/body_formats.h"
#include "physics/sphere.h"

#include <math.h>
#include <string.h>

const char *const ccp_unit_styles[] = {"si", "cgs", "micro", "nano", NULL};

static const struct unit {
	double length, mass, time;
} units[] = {{1, 1, 1}, {1e-2, 1e-3, 1}, {1e-6, 1e-15, 1e-6}, {1e-9, 1e-21, 1e-9}};

bool ccp_body_units_set(struct ccp_body_reader *r, const char *style, struct ccp_error *err)
{
	if (r->units_forced)
		return true;
	for (r->units = 0; ccp_unit_styles[r->units]; r->units++)
		if (strcasecmp(style, ccp_unit_styles[r->units]) == 0)
			return true;
	return CCP_FAIL(err,
	                "units '%.40s' are not converted: to take the numbers as they stand, give "
	                "--units si, or units: si in a scene",
	                style);
}

static double factor_of(struct unit unit, enum ccp_body_column meaning)
{
	if (meaning <= CCP_CSV_Z || (meaning >= CCP_CSV_RADIUS && meaning <= CCP_CSV_EXTENT_Z))
		return unit.length;
	if (meaning >= CCP_CSV_VX && meaning <= CCP_CSV_VZ)
		return unit.length / unit.time;
	if (meaning >= CCP_CSV_WX && meaning <= CCP_CSV_WZ)
		return 1 / unit.time;
	return meaning == CCP_CSV_MASS ? unit.mass : 1;
}

bool ccp_body_units_convert(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	const struct unit unit = units[r->units];
	for (size_t row = 0; row < table->rows; row++) {
		for (size_t at = 0; at < table->width; at++) {
			const enum ccp_body_column meaning = table->columns[at].meaning;
			if (meaning >= CCP_CSV_STEP)
				continue;
			double *value = &table->cells[row * table->width + at].real;
			*value *= factor_of(unit, meaning);
			const bool positive = meaning >= CCP_CSV_MASS && meaning <= CCP_CSV_DIAMETER;
			if (isinf(*value) || (positive && *value == 0)) {
				r->csv.line = table->lines[row];
				return CCP_FAIL(err, "column '%s' is out of range", table->columns[at].name);
			}
		}
	}
	table->time *= unit.time;
	table->box.origin = vec_scale(table->box.origin, unit.length);
	for (int axis = 0; axis < 3; axis++)
		table->box.edges[axis] = vec_scale(table->box.edges[axis], unit.length);
	return true;
}

void ccp_body_weigh(struct ccp_body_table *table)
{
	for (size_t row = 0; row < table->rows; row++) {
		const double radius = ccp_body_radius(table, row);
		if (radius > 0)
			table->cells[row * table->width + table->place[CCP_CSV_MASS] - 1].real *=
				sphere_volume(radius);
	}
}
