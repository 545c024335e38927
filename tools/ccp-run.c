#include "base/signals.h"
#include "step/drive.h"

static const char program[] = "ccp-run";

static bool step(struct ccp_frame *frame, void *context, struct ccp_error *err)
{
	return ccp_stepper_step(context, frame, err);
}

int main(int argc, char **argv)
{
	struct ccp_io io = {0};
	struct ccp_schedule schedule = {0};
	struct ccp_stepper stepper = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = program,
		.summary = "Take time steps, with the four stages in one process.",
		.example = "ccp-init sediment count=200 | ccp-run -n 240 --every 40 | ccp-stats",
		.groups = {CCP_DRIVER_GROUPS(&io, &schedule),
	               CCP_STEPPER_GROUPS(&stepper),
	               {ccp_timing_options, &io}},
	};
	if (!ccp_tool_start(&command, &io, argc, argv, &err))
		return ccp_error_report(program, &err);

	const struct ccp_engine engine = {program, &stepper, step, .stepper = &stepper,
	                                  .strict = &stepper.solving.strict};
	stepper.timing = io.timing;
	if (ccp_io_open_device(program, &io, &stepper.device, &err) &&
	    ccp_drive(&engine, &schedule, &io, &err) && io.timing)
		ccp_stepper_print_timing(&stepper, program, stderr);
	ccp_device_close(&stepper.device);
	return ccp_stop_obey(ccp_error_report(program, &err));
}
