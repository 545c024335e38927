/* A stream of frames as one CSV table. man/ccp-export.1.md describes the columns. */
#pragma once

#include "formats/user_columns.h"

/* Start from zeros, and set `table` to the bodies, the contacts, the walls or the joints. */
struct ccp_csv_table {
	enum ccp_table_id table;
	bool has_header;
	bool has_shapes, lost_shapes; /* the header has their columns; some came too late for it */
	struct ccp_user_columns user;
};

/* Writes a frame's rows, after the header if they are the first. */
bool ccp_csv_table_write(struct ccp_csv_table *csv, struct ccp_frame *frame, struct ccp_sink *sink,
                         struct ccp_error *err);

void ccp_csv_table_free(struct ccp_csv_table *csv);
