/* A frame as the text files of particle codes, in which rows go by id. */
#pragma once

#include "base/sink.h"
#include "frame/shapes.h"

bool ccp_dump_write(const struct ccp_frame *frame, struct ccp_box box, struct ccp_sink *sink,
                    struct ccp_error *err);

/* The contacts between bodies if `table` is the contacts, and those with walls if it is the walls.
 */
bool ccp_local_dump_write(struct ccp_frame *frame, enum ccp_table_id table, struct ccp_box box,
                          struct ccp_sink *sink, struct ccp_error *err);

/* A data file of atom_style sphere. */
bool ccp_data_write(const struct ccp_frame *frame, struct ccp_box box, struct ccp_sink *sink,
                    struct ccp_error *err);

bool ccp_xyz_write(const struct ccp_frame *frame, struct ccp_box box, struct ccp_sink *sink,
                   struct ccp_error *err);
