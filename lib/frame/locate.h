/* Finding frames in a stored file, without reading it through. */
#pragma once

#include "frame/frame.h"

struct ccp_frame_place {
	uint64_t frames; /* in the file, by their headers */
	/* The bytes that span those with the stage, step and time that were sought. */
	uint64_t begin, end;
};

struct ccp_frame_place ccp_frame_locate(const char *path, const struct ccp_frame *like);

/* Whether all that follows `offset` is the wreck of a write, with no intact frame in it. At the
 * start of a file it must begin as a frame or with zeros, or it is something else altogether. */
bool ccp_tail_is_debris(const char *path, uint64_t offset);
