/* The rows and numbers of a CSV text. It knows nothing of what the columns mean. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Set `next`, `next_line` and `separator`, and free `cells` at the end. */
struct ccp_csv {
	char *next; /* the text, which is cut into cells in place */
	size_t next_line;
	char separator; /* a space stands for any run of blanks */

	size_t line; /* where the last row began */
	char **cells;
	size_t count, capacity;
};

/* The next row that is not blank, with quotes undone and unquoted cells trimmed. False at the end,
 * or with `err` set. */
bool ccp_csv_row(struct ccp_csv *csv, struct ccp_error *err);

/* Splits a copy of the row at `line`; a bad row has no cells. The caller frees the copy, which is
 * returned, and the row's `cells`. */
char *ccp_csv_peek(struct ccp_csv *row, const char *line, char separator);

/* Past the next line break of any kind, or at the end of the text. */
char *ccp_line_after(char *line);

/* Whether the row at hand is one of units, as may follow a header: it has a unit, or something in
 * brackets, and no number. */
bool ccp_csv_holds_units(const struct ccp_csv *csv);

/* Likewise, where the row may be a comment, as a header may; its mark is then taken off. The cell
 * at `length_at` is that of a length. */
bool ccp_csv_take_units(struct ccp_csv *csv, size_t length_at);

/* Makes one cell of a heading and its unit, which blanks have parted in "radius (mm)". */
void ccp_csv_join_units(struct ccp_csv *csv);

/* A decimal number with a point or a comma, or nan or inf. `mark` gets '.', ',' or 0. */
bool ccp_csv_number(const char *cell, double *value, char *mark);

/* Whether the cell could as well be a whole number with its thousands set off, as 1,250 could. */
bool ccp_csv_may_be_grouped(const char *cell);

/* The decimal marks of a file's numbers. Start from zeros. */
struct ccp_marks {
	struct ccp_sighting {
		const char *cell;
		size_t line;
	} point, comma;        /* the first number with each */
	bool comma_is_decimal; /* some number can be read in no other way */
};

/* Refuses a second kind of mark, in a cell of the row at hand. */
bool ccp_marks_note(struct ccp_marks *marks, const struct ccp_csv *csv, const char *cell, char mark,
                    struct ccp_error *err);

/* After the rows: refuses commas that may set off thousands, and moves `line` to the first. */
bool ccp_marks_check(struct ccp_marks *marks, struct ccp_csv *csv, struct ccp_error *err);

/* Drops the apostrophe that keeps a spreadsheet from taking a text for a formula. */
const char *ccp_csv_text(const char *cell);
