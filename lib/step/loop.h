/* An engine that sends each frame round a user's pipeline, as bytes that it seldom decodes. */
#pragma once

#include "frame/format.h"
#include "step/drive.h"
#include "step/shell.h"

struct ccp_frame_bytes {
	char *bytes;
	size_t size, capacity;
};

/* Start from zeros, and set the first three. */
struct ccp_loop {
	const char *pipeline;
	const struct ccp_io *io;
	bool strict;

	struct ccp_shell shell;
	struct ccp_frame_bytes current, arriving; /* until that is written to, the frame before */
	int64_t laps;
	double longest_lap; /* in seconds */
	bool cannot_lend;   /* vmsplice is forbidden */
	bool broken;        /* the error is that the pipeline ended */
	bool stalled;       /* a signal came, and the lap did not end */
};

/* After a stage has failed, the error's status is that stage's. */
struct ccp_engine ccp_loop_engine(struct ccp_loop *loop);
