#include "base/signals.h"
#include "step/loop.h"

int main(int argc, char **argv)
{
	struct ccp_io io = {0};
	struct ccp_schedule schedule = {0};
	struct ccp_loop loop = {.io = &io};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-loop",
		.summary = "Start a pipeline once, and feed its output back to its input.",
		.operands = "'PIPELINE'",
		.example = "ccp-init sediment count=200 > bed.ccp\n"
				   "  ccp-loop -n 24 -i bed.ccp -o last.ccp \\\n"
				   "    'ccp-collide | ccp-assemble | ccp-solve | ccp-integrate'",
		.min_operands = 1,
		.max_operands = 1,
		.groups = {CCP_DRIVER_GROUPS(&io, &schedule), {ccp_strict_options, &loop.strict}},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err)) {
		loop.pipeline = command.operand[0];
		const struct ccp_engine engine = ccp_loop_engine(&loop);
		ccp_drive(&engine, &schedule, &io, &err);
	}
	return ccp_stop_obey(ccp_error_report(command.name, &err));
}
