#include "integrate/integrate.h"
#include "step/io.h"

static bool integrate(struct ccp_frame *frame, struct ccp_device *device, void *context,
                      struct ccp_error *err)
{
	(void)context;
	return ccp_integrate(frame, device, err);
}

int main(int argc, char **argv)
{
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-integrate",
		.summary = "Move the bodies of each solved frame, and advance its clock.",
		.example = "ccp-collide < bed.ccp | ccp-assemble | ccp-solve | ccp-integrate > next.ccp",
		.groups = {CCP_STAGE_GROUPS(&io)},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err))
		ccp_filter(command.name, &io, integrate, NULL, &err);
	return ccp_error_report(command.name, &err);
}
