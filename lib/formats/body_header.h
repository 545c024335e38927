/* The header of a table of bodies. Private to its readers. */
#pragma once

#include "formats/body_table.h"
#include "formats/csv_read.h"

/* Moves `csv` past any title to the line that names x, y and z, and sets its separator. */
bool ccp_body_header_find(struct ccp_csv *csv);

void ccp_body_header_clear(struct ccp_body_table *table);
bool ccp_body_header_add(struct ccp_body_table *table, const char *name,
                         enum ccp_body_column meaning, struct ccp_error *err);

/* The column means what that heading does in a CSV file. */
bool ccp_body_header_add_named(struct ccp_body_table *table, const char *heading,
                               struct ccp_error *err);

/* Likewise, in a format whose frames have their step and time elsewhere. */
bool ccp_body_header_add_foreign(struct ccp_body_table *table, const char *heading,
                                 struct ccp_error *err);

/* Sets the table's columns from the row just read. */
bool ccp_body_header_read(struct ccp_body_table *table, const struct ccp_csv *csv,
                          struct ccp_error *err);

/* Whether the row just read is the header again, as where files were joined. */
bool ccp_body_header_repeats(const struct ccp_body_table *table, const struct ccp_csv *csv);
