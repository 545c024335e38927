/* What ccp-export can be asked for. */
#pragma once

#include "frame/frame.h"

enum ccp_export_format {
	CCP_EXPORT_CSV,
	CCP_EXPORT_FCLIB,
	CCP_EXPORT_MTX,
	CCP_EXPORT_VTKHDF,
	CCP_EXPORT_DUMP,
	CCP_EXPORT_DATA,
	CCP_EXPORT_XYZ
};

/* `name` may be NULL, and then the ending of `path` decides. */
bool ccp_export_find_format(const char *name, const char *path, enum ccp_export_format *format,
                            struct ccp_error *err);

bool ccp_export_find_table(const char *name, enum ccp_table_id *table, struct ccp_error *err);
