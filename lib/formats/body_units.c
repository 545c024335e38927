/* From the units of a file to SI. */
#include "formats/body_formats.h"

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

/* A column's own unit, or else the style's. */
static bool find_factor(const struct ccp_body_reader *r, const struct ccp_csv_column *column,
                        double *factor, struct ccp_error *err)
{
	const struct unit style = units[r->units];
	const struct ccp_unit powers = ccp_dimension_of(column->meaning);
	const double of_style = pow(r->scale != 0 ? r->scale : style.length, powers.length) *
	                        pow(style.mass, powers.mass) * pow(style.time, powers.time);
	*factor = column->factor != 0 ? column->factor : of_style;
	if (ccp_factors_agree(*factor, of_style))
		return true;
	if (r->scale != 0)
		return CCP_FAIL(err, "the unit of column '%s' contradicts the scale %g", column->name,
		                r->scale);
	return !r->units_forced || CCP_FAIL(err, "the unit of column '%s' contradicts the units %s",
	                                    column->name, ccp_unit_styles[r->units]);
}

/* In "x (mm), y, z" the one unit may well be meant for all. */
static bool check_vectors(const struct ccp_body_table *table, struct ccp_error *err)
{
	for (enum ccp_body_column first = 0; first < CCP_CSV_ID; first += ccp_parts_of(first)) {
		const struct ccp_csv_column *bare = NULL;
		const struct ccp_csv_column *scaled = NULL;
		for (enum ccp_body_column part = first; part < first + ccp_parts_of(first); part++) {
			const struct ccp_csv_column *column =
				table->place[part] ? ccp_body_column(table, part) : NULL;
			bare = column && column->factor == 0 ? column : bare;
			scaled = column && column->factor != 0 && column->factor != 1 ? column : scaled;
		}
		if (bare && scaled)
			return CCP_FAIL(err, "column '%s' has a unit, so '%s' needs one too", scaled->name,
			                bare->name);
	}
	return true;
}

static bool convert_column(struct ccp_body_reader *r, size_t at, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	const struct ccp_csv_column *column = &table->columns[at];
	const bool positive = column->meaning >= CCP_CSV_MASS && column->meaning <= CCP_CSV_DIAMETER;
	double factor = 1;
	if (!find_factor(r, column, &factor, err))
		return false;
	for (size_t row = 0; factor != 1 && row < table->rows; row++) {
		double *value = &table->cells[row * table->width + at].real;
		*value *= factor;
		if (isinf(*value) || (positive && *value == 0)) {
			r->csv.line = table->lines[row];
			return CCP_FAIL(err, "column '%s' is out of range", column->name);
		}
	}
	return true;
}

bool ccp_body_units_convert(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	const struct unit unit = units[r->units];
	const size_t line = r->csv.line;
	r->csv.line = r->header_line;
	if (!r->units_forced && r->scale == 0 && !check_vectors(table, err))
		return false;
	for (size_t at = 0; at < table->width; at++)
		if (table->columns[at].meaning < CCP_CSV_ID &&
		    (r->units || r->scale != 0 || table->columns[at].factor != 0) &&
		    !convert_column(r, at, err))
			return false;
	r->csv.line = line;
	const bool timed = table->place[CCP_CSV_TIME] && table->rows > 0;
	table->time = timed ? ccp_body_real(table, 0, CCP_CSV_TIME) : table->time * unit.time;
	table->box.origin = vec_scale(table->box.origin, unit.length);
	for (int axis = 0; axis < 3; axis++)
		table->box.edges[axis] = vec_scale(table->box.edges[axis], unit.length);
	return true;
}
