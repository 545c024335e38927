/* The header of a table of bodies. Private to its readers. */
#pragma once

#include "formats/body_table.h"
#include "formats/csv_read.h"

enum { CCP_MOST_TITLE_LINES = 1000 };

/* Moves `csv` past any title to the line that names x, y and z, and sets its separator. */
bool ccp_body_header_find(struct ccp_csv *csv);

/* A header is cleared, given its columns, and finished. Those that are added with CCP_CSV_OTHER
 * get their meanings from their names at the end. A frame's step and time are in columns only in
 * CSV. */
void ccp_body_header_clear(struct ccp_body_table *table);
bool ccp_body_header_add(struct ccp_body_table *table, const char *name,
                         enum ccp_body_column meaning, struct ccp_error *err);
bool ccp_body_header_finish(struct ccp_body_table *table, enum ccp_dialect dialect,
                            struct ccp_error *err);

/* Gives a column its unit, which must suit it and agree with any that it has. */
bool ccp_body_header_set_unit(struct ccp_csv_column *column, const char *unit,
                              struct ccp_error *err);

/* Refuses a column that is repeated with other values. Those of the rows must be in SI. */
bool ccp_body_header_check_twins(struct ccp_body_table *table, struct ccp_error *err);

/* Whether the row just read is the header again, as where files were joined. */
bool ccp_body_header_repeats(const struct ccp_body_table *table, const struct ccp_csv *csv);
