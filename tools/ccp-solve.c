#include "step/io.h"
#include "step/solving.h"

static const struct ccp_option list_option[] = {
	{"list", 0, CCP_OPTION_FLAG, 0, NULL, "list the solvers, one a line"},
	{0},
};

int main(int argc, char **argv)
{
	struct ccp_io io = {0};
	struct ccp_solving solving = {0};
	bool list = false;
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-solve",
		.summary = "Find the contact impulses and the new velocities of each assembled frame.",
		.example = "ccp-solve -s apgd --tol 1e-6 --history apgd.csv < problem.ccp > solved.ccp",
		.groups = {CCP_SOLVING_GROUPS(&solving), {list_option, &list}, CCP_STAGE_GROUPS(&io)},
	};
	if (!ccp_tool_start(&command, &io, argc, argv, &err))
		return ccp_error_report(command.name, &err);

	if (list) {
		ccp_solvers_print(stdout);
	} else if (ccp_solving_open(&solving, &err)) {
		ccp_filter(command.name, &io, ccp_solving_step, &solving, &err);
		ccp_solving_close(&solving, command.name, &err);
	}
	return ccp_error_report(command.name, &err);
}
