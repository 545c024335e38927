/* What an interrupted run left in its output, and where to carry on. Changes no file. */
#pragma once

#include "step/origin.h"
#include "step/schedule.h"

#include <sys/types.h>

/* A run that is about to start. Only the crew's leader has the sink open. */
struct ccp_resume_request {
	const struct ccp_engine *engine; /* closed */
	const struct ccp_crew *crew;
	const struct ccp_schedule *schedule;
	const struct ccp_origin *origin;
	const char *path;
	struct ccp_sink *sink;
};

struct ccp_resumption {
	off_t kept_bytes; /* of the frames that stay: the last does only if it is on schedule */
	bool finished;    /* the last ends the run */
	bool torn;        /* something that is no whole frame follows it */
	uint64_t first;   /* the fingerprint of the first */
};

/* Makes `frame`, the input, the last whole frame of the output, if that has any. Refuses a file
 * that this run would not have written, or that is damaged before its tail. */
bool ccp_resume(struct ccp_resumption *resumption, const struct ccp_resume_request *request,
                struct ccp_frame *frame, struct ccp_error *err);
