/* Frames kept in a nameless temporary file, to be read a second time. */
#pragma once

#include "frame/read.h"
#include "frame/write.h"

struct ccp_spool {
	struct ccp_writer writer;
};

/* In TMPDIR, else /tmp. Close it if this succeeds. */
bool ccp_spool_open(struct ccp_spool *spool, int level, struct ccp_error *err);

/* Reads from the first frame written. */
void ccp_spool_replay(const struct ccp_spool *spool, struct ccp_reader *reader);
void ccp_spool_close(struct ccp_spool *spool, struct ccp_error *err);
