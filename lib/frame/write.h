/* Frames to bytes. */
#pragma once

#include "base/sink.h"
#include "frame/frame.h"

/* Other values are zstd levels. */
enum { CCP_COMPRESS_AUTO = -1, CCP_COMPRESS_NONE = 0 };

struct ccp_writer {
	struct ccp_sink sink;
	int level;
	/* Lend the frame's memory to a pipe: it must then stay as it is until ccp_sink_settle. */
	bool lend;
};

/* Takes "auto", "none" or a level. */
bool ccp_compression_parse(const char *text, int *level, struct ccp_error *err);

/* Call once `writer->sink` is open. Refuses a terminal, and a file that is named as another format.
 */
bool ccp_writer_start(struct ccp_writer *writer, int level, struct ccp_error *err);

/* Writes and commits one frame. */
bool ccp_write(struct ccp_writer *writer, const struct ccp_frame *frame, struct ccp_error *err);
