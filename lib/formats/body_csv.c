/* CSV: the columns that ccp-export writes, and any of the user's own. */
#include "formats/body_formats.h"

#include <math.h>
#include <string.h>

/* A whole row may also start with the name "#3", or with a spreadsheet's error such as #N/A. */
static bool is_comment(const struct ccp_body_reader *r)
{
	const char *first = r->csv.cells[0];
	if (first[0] != '#')
		return false;
	return r->csv.count < r->table.width ||
	       (r->table.columns[0].meaning < CCP_CSV_ID && strchr(" +-.0123456789", first[1]));
}

static bool next_row(struct ccp_body_reader *r, struct ccp_error *err)
{
	while (ccp_csv_row(&r->csv, err))
		if (!is_comment(r) && !ccp_body_header_repeats(&r->table, &r->csv))
			return true;
	return false;
}

static double change_of(const struct ccp_body_table *table, enum ccp_body_column meaning)
{
	const double change =
		ccp_body_real(table, table->rows - 1, meaning) - ccp_body_real(table, 0, meaning);
	return isnan(change) ? 0 : change;
}

/* A column of times or steps could as well be something that each body has of its own. */
static bool starts_frame(const struct ccp_body_table *table, struct ccp_error *err)
{
	const double steps = change_of(table, CCP_CSV_STEP);
	if (steps > 0 && table->place[CCP_CSV_ID])
		return true;
	if (steps != 0 || change_of(table, CCP_CSV_TIME) != 0)
		ccp_error_set(err, CCP_FAILED,
		              "the %s changes, but several frames need a column id and a rising step "
		              "(rename the column to keep it as your own)",
		              steps != 0 ? "step" : "time");
	return false;
}

bool ccp_body_csv_read(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	if (r->frames == 0) {
		if (!ccp_csv_row(&r->csv, err) || !ccp_body_header_read(table, &r->csv, err))
			return false;
		r->more = next_row(r, err);
	}
	/* The row that starts the next frame stays in `csv`, to be read again. */
	while (r->more && ccp_body_row_read(r, err)) {
		if (starts_frame(table, err)) {
			table->rows--;
			break;
		}
		r->more = err->status == CCP_OK && next_row(r, err);
	}
	if (err->status != CCP_OK || table->rows == 0)
		return err->status == CCP_OK;
	table->step = (int64_t)fmax(ccp_body_real(table, 0, CCP_CSV_STEP), 0);
	table->time = ccp_body_real(table, 0, CCP_CSV_TIME);
	return true;
}
