/* Gzip (RFC 1952), undone by zlib as the bytes are read. */
#pragma once

#include "base/source.h"

/* Of a source that has a byte waiting. One is all that a pipe may have, and no text starts so. */
static inline bool ccp_is_gzip(const struct ccp_source *source)
{
	return *source->next == 0x1f;
}

/* `plain` reads from `packed`, which must outlive it. Close it after a failure too. */
bool ccp_gunzip_open(struct ccp_source *plain, struct ccp_source *packed, struct ccp_error *err);
