/* The name, type and lifetime of each known column. */
#pragma once

#include "frame/frame.h"

struct ccp_field_info {
	enum ccp_table_id table;
	const char *name;
	enum ccp_type type;
	size_t width; /* 0 for text */
	/* A column exists from this stage to the end of the step, if its table does. */
	enum ccp_stage since;
	bool optional, derived;
};

extern const char *const ccp_table_names[CCP_KNOWN_TABLES + 1];
extern const char *const ccp_stage_names[];
extern const struct ccp_field_info ccp_fields[CCP_FIELDS];
