/* Hashes of a frame's content, whatever its chunks and compression were. */
#pragma once

#include "frame/frame.h"

/* That of ccp-frame(5). */
uint64_t ccp_frame_hash(const struct ccp_frame *frame);

/* One that ignores the order of bodies and contacts. It is a sum over their rows, so the sum over
 * any shares of a frame is that of the whole. Just one share counts `the_rest`: the clock, and the
 * tables that all have. */
uint64_t ccp_frame_fingerprint(const struct ccp_frame *frame, bool the_rest);
