#include "assemble/assemble.h"
#include "step/io.h"

static bool assemble(struct ccp_frame *frame, struct ccp_device *device, void *config,
                     struct ccp_error *err)
{
	return ccp_assemble(frame, device, config, err);
}

int main(int argc, char **argv)
{
	struct ccp_io io = {0};
	struct ccp_assemble_config config = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-assemble",
		.summary = "Build each frame's contact problem from its contacts and forces.",
		.example = "ccp-collide < bed.ccp | ccp-assemble --stabilisation post > problem.ccp",
		.groups = {{ccp_assemble_options, &config, &config.given}, CCP_STAGE_GROUPS(&io)},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err))
		ccp_filter(command.name, &io, assemble, &config, &err);
	return ccp_error_report(command.name, &err);
}
