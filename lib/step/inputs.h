/* The frames of several files as one stream, for the tools that take FILE operands. */
#pragma once

#include "step/io.h"

struct ccp_inputs {
	const char *const *paths;
	size_t count, opened;
	const struct ccp_io *io;
	struct ccp_sink *sink;
	struct ccp_reader reader; /* of the file opened last */
	uint64_t frames;          /* read so far, from all files */
};

/* Takes the operands of `command`, which may be NULL, else -i, else standard input. Only a sink of
 * frames may be one of them: see step/in_place.h. */
bool ccp_inputs_open(struct ccp_inputs *inputs, const struct ccp_command *command,
                     const struct ccp_io *io, struct ccp_sink *sink, struct ccp_error *err);

/* As ccp_read. */
bool ccp_inputs_read(struct ccp_inputs *inputs, struct ccp_frame *frame, struct ccp_error *err);

void ccp_inputs_close(struct ccp_inputs *inputs);

typedef bool ccp_report_function(struct ccp_frame *frame, struct ccp_sink *sink, void *context,
                                 struct ccp_error *err);

/* The loop of a tool that turns frames into text: each frame's text is committed as one record. */
bool ccp_report_frames(const struct ccp_command *command, const struct ccp_io *io,
                       ccp_report_function *report, void *context, struct ccp_error *err);

typedef bool ccp_summary_function(struct ccp_sink *sink, void *context, struct ccp_error *err);

/* The same, but a `summary` follows the last frame, and nothing is committed before it. */
bool ccp_sum_up_frames(const struct ccp_command *command, const struct ccp_io *io,
                       ccp_report_function *report, ccp_summary_function *summary, void *context,
                       struct ccp_error *err);
