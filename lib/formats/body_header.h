/* The header of a table of bodies. Private to body_table.c. */
#pragma once

#include "formats/body_table.h"
#include "formats/csv_read.h"

/* Moves `csv` past any title to the line that names x, y and z, and sets its separator. */
bool ccp_body_header_find(struct ccp_csv *csv);

/* Sets the table's columns from the row just read. */
bool ccp_body_header_read(struct ccp_body_table *table, const struct ccp_csv *csv,
                          struct ccp_error *err);

/* Whether the row just read is the header again, as where files were joined. */
bool ccp_body_header_repeats(const struct ccp_body_table *table, const struct ccp_csv *csv);
