#include "step/compare.h"
#include "step/io.h"

#define AT(member) offsetof(struct ccp_diff, member)

static const struct ccp_option options[] = {
	{"tol", 0, CCP_OPTION_REAL, AT(tolerance), "X",
     "exit with status 1 if the time or a body's state differs by more than X, in SI units", "0"},
	{"relative", 0, CCP_OPTION_FLAG, AT(relative), NULL,
     "measure differences as fractions of the scene's own sizes, speeds and forces"},
	{"contacts", 0, CCP_OPTION_FLAG, AT(judge_contacts), NULL,
     "hold the contacts and their forces to --tol as well"},
	{0},
};

int main(int argc, char **argv)
{
	struct ccp_diff diff = {0};
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-diff",
		.summary = "Compare two streams of frames, and print the greatest differences.",
		.operands = "A B",
		.min_operands = 2,
		.max_operands = 2,
		.example = "ccp-diff --tol 1e-6 pgs.ccp apgd.ccp",
		.groups = {{options, &diff}, {ccp_output_options, &io}, {ccp_thread_options, &io}},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err)) {
		struct ccp_sink sink;
		if (ccp_sink_open(&sink, io.output, &err))
			ccp_compare_streams(&diff, command.operand[0], command.operand[1], &sink, &err);
		/* The table is kept whatever the verdict. */
		if (ccp_sink_close(&sink, &err))
			ccp_diff_judge(&diff, &err);
	}
	return ccp_error_report(command.name, &err);
}
