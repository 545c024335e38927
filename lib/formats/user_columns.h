/* Users' per-body columns in a CSV table, whose header the stream's first frame fixes. */
#pragma once

#include "formats/row.h"
#include "frame/frame.h"

/* Start from zeros. */
struct ccp_user_columns {
	struct ccp_column *at; /* the header's; `data` is the current frame's, or NULL if it has none */
	size_t count;
	char left_out[CCP_NAME_SIZE]; /* the first column that came too late for the header */
};

/* Takes the frame's columns for the header and adds their headings, which mean nothing to a reader.
 */
bool ccp_user_columns_start(struct ccp_user_columns *columns, const struct ccp_frame *frame,
                            struct ccp_row *header);

/* Finds the header's columns in a frame. */
void ccp_user_columns_bind(struct ccp_user_columns *columns, const struct ccp_frame *frame);

/* Adds the cells of the body in row `body` of that frame. */
void ccp_user_columns_put(const struct ccp_user_columns *columns, size_t body, struct ccp_row *row);

void ccp_user_columns_free(struct ccp_user_columns *columns);
