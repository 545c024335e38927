#include "collide/collide.h"
#include "step/io.h"

static bool collide(struct ccp_frame *frame, struct ccp_device *device, void *config,
                    struct ccp_error *err)
{
	return ccp_collide(frame, device, config, err);
}

int main(int argc, char **argv)
{
	struct ccp_io io = {0};
	struct ccp_collide_config config = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-collide",
		.summary = "Find the contacts of each frame, and carry the last impulses over to them.",
		.example = "ccp-init packing | ccp-collide | ccp-export --table contacts",
		.groups = {{ccp_collide_options, &config, &config.given}, CCP_STAGE_GROUPS(&io)},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err))
		ccp_filter(command.name, &io, collide, &config, &err);
	return ccp_error_report(command.name, &err);
}
