/* A stream of frames in a format of another program. man/ccp-export.1.md describes the files. */
#pragma once

#include "formats/export.h"
#include "formats/vtkhdf.h"

struct ccp_series {
	enum ccp_export_format format;
	enum ccp_table_id table;
	/* Around the bodies of every frame so far: a view that fits it does not jump about. */
	struct ccp_box box;
	struct ccp_vtkhdf vtkhdf;
};

/* Refuses a table that the format cannot hold. */
bool ccp_series_start(struct ccp_series *series, enum ccp_export_format format, const char *table,
                      struct ccp_error *err);

/* Writes and commits a frame, if the format holds more than one. */
bool ccp_series_add(struct ccp_series *series, struct ccp_frame *frame, struct ccp_sink *sink,
                    struct ccp_error *err);

/* Comes before the sink is closed, after a failure too. */
void ccp_series_finish(struct ccp_series *series, const struct ccp_frame *last,
                       struct ccp_sink *sink, struct ccp_error *err);
