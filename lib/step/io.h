/* The options that tools share, and the loop of a filter. */
#pragma once

#include "backend/device.h"
#include "base/options.h"
#include "frame/read.h"
#include "frame/write.h"

/* A tool lists the tables that apply to it, all over one of these, which starts from zeros. */
struct ccp_io {
	const char *input;    /* ccp_input_options */
	const char *output;   /* ccp_output_options */
	const char *compress; /* ccp_compress_options */
	int64_t threads;      /* ccp_thread_options */
	int device;           /* ccp_device_options */
	bool timing;          /* ccp_timing_options */

	bool rewrites; /* its job is to rewrite frames, so -o may name an input of any length */

	/* For one of several processes. */
	int turn;   /* among those of its machine, which take the GPUs in turn */
	bool quiet; /* another gives the notes */
};

extern const struct ccp_option ccp_input_options[];
extern const struct ccp_option ccp_output_options[];
extern const struct ccp_option ccp_compress_options[];
extern const struct ccp_option ccp_thread_options[];
extern const struct ccp_option ccp_device_options[];
extern const struct ccp_option ccp_timing_options[];

/* The groups of a tool that computes on frames. */
#define CCP_STAGE_GROUPS(io)                                                                       \
	{ccp_input_options, io}, {ccp_output_options, io}, {ccp_compress_options, io},                 \
		{ccp_thread_options, io}, {ccp_device_options, io},                                        \
	{                                                                                              \
		ccp_timing_options, io                                                                     \
	}

/* ccp-loop sets this for its stages: one frame at a time is in their pipes. */
#define CCP_IN_LOOP "CCP_IN_LOOP"

/* Parses the command line and readies the process. False means `return ccp_error_report(...)`. */
bool ccp_tool_start(struct ccp_command *command, const struct ccp_io *io, int argc, char **argv,
                    struct ccp_error *err);

/* Opens -o for frames. Close `writer->sink` if this succeeds. */
bool ccp_io_open_writer(const struct ccp_io *io, struct ccp_writer *writer, struct ccp_error *err);

/* Opens --device, and says so on standard error if auto falls back. Close it in any case. */
bool ccp_io_open_device(const char *program, const struct ccp_io *io, struct ccp_device *device,
                        struct ccp_error *err);

typedef bool ccp_stage_function(struct ccp_frame *frame, struct ccp_device *device, void *context,
                                struct ccp_error *err);

/* Reads, changes, writes and flushes each frame in turn. */
bool ccp_filter(const char *program, const struct ccp_io *io, ccp_stage_function *change,
                void *context, struct ccp_error *err);
