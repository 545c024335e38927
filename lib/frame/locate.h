/* Finding frames in a stored file, without reading it through. */
#pragma once

#include "base/claim.h"
#include "frame/frame.h"

struct ccp_frame_place {
	uint64_t frames, bytes; /* in the file, by their headers */
	/* The bytes that span those with the step and time that were sought, at that stage or before.
	 */
	uint64_t begin, end;
};

struct ccp_frame_place ccp_frame_locate(const struct ccp_claim *output,
                                        const struct ccp_frame *like);

enum ccp_tail {
	CCP_TAIL_FOREIGN, /* the file starts neither as a frame nor with zeros, or cannot be read */
	CCP_TAIL_DEBRIS,  /* the wreck of a write */
	CCP_TAIL_HAS_FRAMES,
};

/* What follows `offset`, where a frame could not be read. */
enum ccp_tail ccp_tail_of(const struct ccp_claim *output, uint64_t offset);
