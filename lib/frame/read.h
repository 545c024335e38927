/* Bytes to checked frames. */
#pragma once

#include "base/source.h"
#include "frame/share.h"

/* Start from zeros, and open `source` in any of its ways. */
struct ccp_reader {
	struct ccp_source source;
	struct ccp_frame_share share; /* may be set once it is open */
	uint64_t frames;              /* read so far */
	uint64_t frame_bytes;         /* the stored size of the last */
	bool truncated;               /* the error is that the input ended inside a frame */
	bool damaged;                 /* or that its bytes are not as they were written */
};

/* NULL or "-" is standard input. Refuses a terminal, and a pipe if a table or a picture would
 * go into a file of frames, which may be the one that feeds it. */
bool ccp_reader_open(struct ccp_reader *reader, const char *path, struct ccp_error *err);

/* Replaces `frame` with the next one. False with `err` set, or at the end of the input, which
 * leaves `frame` as it was. An input with no frame at all is an error. */
bool ccp_read(struct ccp_reader *reader, struct ccp_frame *frame, struct ccp_error *err);

/* Passes over all frames but the last, by their headers alone. It does nothing unless the source's
 * medium can seek, and stops at a bad header, which the next read reports. */
bool ccp_reader_skip_to_last(struct ccp_reader *reader, struct ccp_error *err);

/* Reads a file, or standard input, to its end. */
bool ccp_read_last(const char *path, struct ccp_frame *frame, struct ccp_error *err);
