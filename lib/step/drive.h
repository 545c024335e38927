/* A whole run, the same for every driver: read the input, resume, step, write, show progress. */
#pragma once

#include "step/engine.h"
#include "step/schedule.h"

/* The groups of a driver. */
#define CCP_DRIVER_GROUPS(io, schedule)                                                            \
	{ccp_schedule_options, schedule}, {ccp_input_options, io}, {ccp_output_options, io},           \
		{ccp_compress_options, io}, {ccp_thread_options, io},                                      \
	{                                                                                              \
		ccp_device_options, io                                                                     \
	}

/* A signal that asks it to stop ends the run after the step, which is written. That is reported as
 * an error, with a shell's status for the signal. If a step fails, the one before is written. */
bool ccp_drive(const struct ccp_engine *engine, const struct ccp_schedule *schedule,
               const struct ccp_io *io, struct ccp_error *err);
