/* From cells of text to the rows of a table, for every format. */
#include "base/memory.h"
#include "base/text.h"
#include "formats/body_formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool ccp_body_real_read(struct ccp_body_reader *r, enum ccp_body_column meaning, const char *cell,
                        double *value, struct ccp_error *err)
{
	char mark = 0;
	*value = NAN;
	if (!cell[0])
		return meaning > CCP_CSV_Z || CCP_FAIL(err, "the cell is empty");
	if (!ccp_csv_number(cell, value, &mark) || !isfinite(*value))
		return CCP_FAIL(err, "'%.80s' is not a finite number", cell);
	if (meaning >= CCP_CSV_MASS && meaning <= CCP_CSV_DIAMETER && *value <= 0)
		return CCP_FAIL(err, "must be positive, not %s", cell);
	if (meaning == CCP_CSV_STEP && (*value < 0 || *value > 0x1p53 || *value != floor(*value)))
		return CCP_FAIL(err, "'%.80s' is not a whole number from 0", cell);
	return ccp_marks_note(&r->marks, &r->csv, cell, mark, err);
}

static bool read_id(const char *cell, int64_t *id, struct ccp_error *err)
{
	*id = -1;
	if (!cell[0])
		return true;
	if (ccp_csv_may_be_grouped(cell) || !ccp_parse_integer(cell, id) || *id < 0)
		return CCP_FAIL(err,
		                "'%.80s' is not a plain whole number from 0 (rename the column to keep "
		                "it as your own)",
		                cell);
	return true;
}

static bool read_clump(const struct ccp_csv_column *column, const char *cell, int64_t *clump,
                       struct ccp_error *err)
{
	*clump = -1;
	if (cell[0] && (ccp_csv_may_be_grouped(cell) || !ccp_parse_integer(cell, clump)))
		return CCP_FAIL(err, "'%.80s' is not a plain whole number", cell);
	*clump = *clump < (column->traits & CCP_FROM_ONE ? 1 : 0) ? -1 : *clump;
	return true;
}

/* A spreadsheet saves as few as three digits, as in 1.05E-05. A number with fewer was typed, and is
 * exact. */
static double rounding_of(const char *cell)
{
	enum { ENOUGH = 100000 };
	int digits = 0;
	for (; digits < ENOUGH && *cell && *cell != 'e' && *cell != 'E'; cell++)
		digits = *cell >= '0' && *cell <= '9' ? 10 * digits + (*cell - '0') : digits;
	return digits >= 100 ? 0.5 / digits : 0;
}

static bool read_cell(struct ccp_body_reader *r, struct ccp_csv_column *column, const char *cell,
                      union ccp_cell *value, struct ccp_error *err)
{
	const enum ccp_body_column meaning = column->meaning;
	if (meaning >= CCP_CSV_MASS && meaning <= CCP_CSV_DIAMETER)
		column->rounding = fmax(column->rounding, rounding_of(cell));
	if (meaning < CCP_CSV_ID)
		return ccp_body_real_read(r, meaning, cell, &value->real, err);
	if (meaning == CCP_CSV_ID)
		return read_id(cell, &value->id, err);
	if (meaning == CCP_CSV_CLUMP)
		return read_clump(column, cell, &value->id, err);
	value->text = cell;
	return strlen(ccp_csv_text(cell)) <= CCP_LONGEST_TEXT ||
	       CCP_FAIL(err, "the text is over %d bytes long", CCP_LONGEST_TEXT);
}

static bool check_width(const struct ccp_body_reader *r, struct ccp_error *err)
{
	size_t count = r->csv.count;
	while (count > r->table.width && !r->csv.cells[count - 1][0])
		count--;
	if (count == r->table.width)
		return true;
	const bool split = count > r->table.width && r->csv.separator == ',';
	return CCP_FAIL(err, "the row has %zu cells but the header has %zu%s", count, r->table.width,
	                split ? " (a cell that holds a comma needs quotes)" : "");
}

static bool check_row(const struct ccp_body_table *table, size_t row, struct ccp_error *err)
{
	int given = 0;
	for (enum ccp_body_column part = CCP_CSV_QW; part <= CCP_CSV_QZ; part++)
		given += !isnan(ccp_body_real(table, row, part));
	return given % 4 == 0 || CCP_FAIL(err, "an orientation needs all of qw, qx, qy and qz");
}

/* The user may have meant something else by a heading such as m or frame. */
static void name_column(const struct ccp_csv_column *column, struct ccp_error *err)
{
	const bool is_scalar = column->meaning >= CCP_CSV_MASS && column->meaning < CCP_CSV_NAME;
	const char *ours = is_scalar ? ccp_heading_of(column->meaning, CCP_IN_CSV) : "";
	if (strcasestr(column->name, ours))
		ccp_error_prefix(err, "column '%s'", column->name);
	else
		ccp_error_prefix(err, "column '%s', read as %s", column->name, ours);
}

bool ccp_body_row_read(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	if (!check_width(r, err))
		return false;
	const size_t row = table->rows++;
	if (!ccp_reserve(&table->cells, &r->cell_capacity, table->rows * table->width,
	                 sizeof *table->cells) ||
	    !ccp_reserve(&table->lines, &r->line_capacity, table->rows, sizeof *table->lines))
		return CCP_FAIL_MEMORY(err);
	table->lines[row] = r->csv.line;
	for (size_t at = 0; at < table->width; at++) {
		union ccp_cell *value = &table->cells[row * table->width + at];
		if (!read_cell(r, &table->columns[at], r->csv.cells[at], value, err)) {
			name_column(&table->columns[at], err);
			return false;
		}
	}
	return check_row(table, row, err);
}

/* A code such as 007, or one with more digits than a double holds, is not a number. */
static bool is_code(const char *cell)
{
	cell += cell[0] == '-';
	const size_t digits = strspn(cell, "0123456789");
	return !cell[digits] && digits > 1 && (cell[0] == '0' || strtod(cell, NULL) >= 0x1p53);
}

static bool is_numeric(const struct ccp_body_reader *r, size_t at)
{
	const struct ccp_body_table *table = &r->table;
	bool any = false;
	for (size_t row = 0; row < table->rows; row++) {
		const char *cell = table->cells[row * table->width + at].text;
		double value = 0;
		char mark = 0;
		if (!cell[0])
			continue;
		if (!ccp_csv_number(cell, &value, &mark) || is_code(cell) ||
		    (mark == ',' && !r->marks.comma_is_decimal) ||
		    (mark == '.' && r->marks.comma_is_decimal && ccp_csv_may_be_grouped(cell)))
			return false;
		any = true;
	}
	return any;
}

bool ccp_body_rows_finish(struct ccp_body_reader *r, struct ccp_error *err)
{
	if (!ccp_marks_check(&r->marks, &r->csv, err))
		return false;
	for (size_t at = 0; at < r->table.width; at++)
		if (r->table.columns[at].meaning == CCP_CSV_OTHER)
			r->table.columns[at].numeric = is_numeric(r, at);
	return true;
}
