/* CSV and other plain tables: ours, a spreadsheet's, and the sphere lists of DEM-Engine, Lethe and
 * YADE. */
#include "formats/body_formats.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char YADE_FORMAT[] = "#format ";
static const char YADE_CELL[] = "##PERIODIC::";

/* The numbers on a line, if it holds nothing else. `last` gets the last. */
static size_t count_numbers(const char *line, char separator, double *last)
{
	struct ccp_csv row;
	char *copy = ccp_csv_peek(&row, line, separator);
	size_t count = 0;
	char mark = 0;
	if (row.count)
		row.count -= !row.cells[row.count - 1][0];
	while (count < row.count && ccp_csv_number(row.cells[count], last, &mark))
		count++;
	free(row.cells);
	free(copy);
	return count == row.count ? count : 0;
}

/* Of a table with no header: sets the separator, and counts the first row's numbers. */
static size_t count_first_row(struct ccp_csv *csv, double *last)
{
	char *line = csv->next;
	while (*line && strchr("#\r\n", line[strspn(line, " \t")]))
		line = ccp_line_after(line);
	for (const char *separator = " ;,"; *separator; separator++) {
		const size_t count = count_numbers(line, *separator, last);
		if (count >= 4) {
			csv->separator = *separator;
			return count;
		}
	}
	return 0;
}

/* YADE's SpherePack has no header, and -1 for a sphere in no clump. Nor has a template of LIGGGHTS.
 */
static bool find_bare_rows(struct ccp_body_reader *r)
{
	const bool has_cell = strncmp(r->csv.next, YADE_CELL, strlen(YADE_CELL)) == 0;
	double last = 0;
	const size_t count = count_first_row(&r->csv, &last);
	if (count == 4 && (has_cell || r->is_template))
		r->implied_header = "x_y_z_r";
	if (count == 5 && (has_cell || last == -1))
		r->implied_header = "x_y_z_r_clumpId";
	return r->implied_header;
}

static bool gives_yade_columns(char *line)
{
	return strncasecmp(line, YADE_FORMAT, strlen(YADE_FORMAT)) == 0 &&
	       memmem(line, strcspn(line, "\r\n"), "_y_z", strlen("_y_z"));
}

static bool find_header(struct ccp_body_reader *r)
{
	char *line = r->csv.next;
	if (!ccp_body_header_find(&r->csv))
		return false;
	for (; ccp_line_after(line) <= r->csv.next && *line; line = ccp_line_after(line))
		if (!strchr("\r\n", *line))
			r->above_header = line;
	return true;
}

bool ccp_body_csv_find(struct ccp_body_reader *r)
{
	if (!ccp_body_find_line(&r->csv, gives_yade_columns))
		return find_header(r) || find_bare_rows(r);
	/* YADE names further attributes on a line of their own, if at all. */
	const char *names = r->csv.next + strspn(r->csv.next, " \t") + strlen(YADE_FORMAT);
	const bool has_more = strncasecmp(names, "x_y_z_r_attrs", strlen("x_y_z_r_attrs")) == 0;
	double last = 0;
	if (has_more && ccp_body_header_find(&r->csv))
		return true;
	r->implied_header = names;
	count_first_row(&r->csv, &last);
	return true;
}

static bool add_implied_columns(struct ccp_body_reader *r, struct ccp_error *err)
{
	r->csv.line = r->csv.next_line;
	for (const char *next = r->implied_header;; next++) {
		char name[CCP_NAME_SIZE];
		const size_t length = strcspn(next, "_,; \t\r\n");
		snprintf(name, sizeof name, "%.*s", (int)(length < sizeof name ? length : sizeof name),
		         next);
		if (!ccp_body_header_add(&r->table, strcasecmp(name, "matId") == 0 ? "type" : name,
		                         CCP_CSV_OTHER, err))
			return false;
		next += length;
		if (*next != '_')
			return true;
	}
}

static bool add_named_columns(struct ccp_body_reader *r, struct ccp_error *err)
{
	if (!ccp_csv_row(&r->csv, err))
		return false;
	ccp_csv_join_units(&r->csv);
	size_t width = r->csv.count;
	while (width > 1 && !r->csv.cells[width - 1][0])
		width--;
	for (size_t at = 0; at < width; at++)
		if (!ccp_body_header_add(&r->table, ccp_csv_text(r->csv.cells[at]), CCP_CSV_OTHER, err))
			return false;
	return true;
}

static bool read_units(struct ccp_body_reader *r, const struct ccp_csv *csv, struct ccp_error *err)
{
	const size_t count = csv->count - !csv->cells[csv->count - 1][0];
	if (csv->separator == ' ' && count != r->table.width)
		return CCP_FAIL(err,
		                "the row has %zu units but the header has %zu columns: write - for none",
		                count, r->table.width);
	for (size_t at = 0; at < r->table.width && at < count; at++) {
		const char *unit = ccp_csv_text(csv->cells[at]);
		if (strcmp(unit, "-") != 0 && !ccp_body_header_set_unit(&r->table.columns[at], unit, err))
			return false;
	}
	return true;
}

/* A title may hold a unit too, but not one of length over each coordinate. */
static bool read_units_above(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_csv row;
	char *copy = ccp_csv_peek(&row, r->above_header, r->csv.separator);
	bool is_units = ccp_csv_holds_units(&row);
	for (size_t axis = 0; is_units && axis < 3; axis++) {
		const size_t at = r->table.place[CCP_CSV_X + axis] - 1;
		struct ccp_unit unit;
		is_units = at < row.count && ccp_unit_read(row.cells[at], &unit) && unit.length == 1;
	}
	const bool ok = !is_units || read_units(r, &row, err);
	free(row.cells);
	free(copy);
	return ok;
}

static bool read_header(struct ccp_body_reader *r, struct ccp_error *err)
{
	const struct ccp_body_table *table = &r->table;
	const bool added = r->implied_header ? add_implied_columns(r, err) : add_named_columns(r, err);
	r->header_line = r->csv.line;
	if (!added || !ccp_body_header_finish(&r->table, CCP_IN_CSV, err))
		return false;
	if (!table->place[CCP_CSV_X] || !table->place[CCP_CSV_Y] || !table->place[CCP_CSV_Z])
		return CCP_FAIL(err, "the header does not name the columns x, y and z");
	return !r->above_header || read_units_above(r, err);
}

/* A whole row may also start with the name "#3", or with a spreadsheet's error such as #N/A. */
static bool is_comment(const struct ccp_body_reader *r)
{
	const char *first = r->csv.cells[0];
	if (first[0] != '#')
		return false;
	if (r->implied_header && !isupper((unsigned char)first[1]))
		return true;
	return r->csv.count < r->table.width ||
	       (r->table.columns[0].meaning < CCP_CSV_ID && strchr(" +-.0123456789", first[1]));
}

static bool read_cell_sides(struct ccp_body_reader *r, struct ccp_error *err)
{
	double v[3];
	for (size_t axis = 0; axis < 3; axis++)
		if (!ccp_body_real_read(r, CCP_CSV_X, axis + 1 < r->csv.count ? r->csv.cells[axis + 1] : "",
		                        &v[axis], err))
			return false;
	r->table.box = (struct ccp_file_box){
		true, 7, .edges = {{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}}, .line = r->csv.line};
	return true;
}

/* `after_header`: a row of units may come next. */
static bool next_row(struct ccp_body_reader *r, bool after_header, struct ccp_error *err)
{
	while (err->status == CCP_OK && ccp_csv_row(&r->csv, err)) {
		if (r->csv.cells[0][0] == '#' && strcmp(r->csv.cells[0], YADE_CELL) == 0)
			read_cell_sides(r, err);
		else if (after_header && ccp_csv_take_units(&r->csv, r->table.place[CCP_CSV_X] - 1))
			read_units(r, &r->csv, err);
		else if (ccp_body_header_repeats(&r->table, &r->csv))
			after_header = true;
		else if (!is_comment(r))
			return true;
	}
	return false;
}

static double change_of(const struct ccp_body_table *table, enum ccp_body_column meaning)
{
	const double change =
		ccp_body_real(table, table->rows - 1, meaning) - ccp_body_real(table, 0, meaning);
	return isnan(change) ? 0 : change;
}

/* Where ids just count on, the times are each body's own. */
static bool has_new_id(const struct ccp_body_table *table)
{
	for (size_t row = 0; table->place[CCP_CSV_ID] && row + 1 < table->rows; row++)
		if (ccp_body_cell(table, row, CCP_CSV_ID)->id >=
		    ccp_body_cell(table, table->rows - 1, CCP_CSV_ID)->id)
			return false;
	return table->place[CCP_CSV_ID];
}

static bool starts_frame(const struct ccp_body_reader *r, struct ccp_error *err)
{
	const struct ccp_body_table *table = &r->table;
	const double steps = change_of(table, CCP_CSV_STEP);
	const double seconds = change_of(table, CCP_CSV_TIME);
	if (steps > 0 ||
	    (seconds > 0 && !table->place[CCP_CSV_STEP] && (r->frames > 0 || !has_new_id(table))))
		return true;
	if (steps != 0 || seconds != 0)
		ccp_error_set(err, CCP_FAILED,
		              "the %s changes, but not as from one frame to the next: sort the rows by it, "
		              "or rename the column to keep it as your own",
		              steps != 0 ? "step" : "time");
	return false;
}

bool ccp_body_csv_read(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	if (r->frames == 0) {
		if (!read_header(r, err))
			return false;
		r->more = next_row(r, !r->implied_header, err);
		if (r->more && r->implied_header &&
		    strcasecmp(table->columns[table->width - 1].name, "attrs") == 0)
			return CCP_FAIL(err, "the attributes have no names: put a line such as '# x y z r vx "
			                     "vy vz' above the rows");
	}
	/* The row that starts the next frame stays in `csv`, to be read again. */
	while (r->more && ccp_body_row_read(r, err)) {
		if (starts_frame(r, err)) {
			table->rows--;
			break;
		}
		r->more = next_row(r, false, err);
	}
	if (table->rows > 0 && table->place[CCP_CSV_STEP] && err->status == CCP_OK)
		table->step = (int64_t)fmax(ccp_body_real(table, 0, CCP_CSV_STEP), 0);
	return err->status == CCP_OK;
}
