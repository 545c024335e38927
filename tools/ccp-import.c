#include "formats/fclib.h"
#include "step/io.h"

#include <signal.h>
#include <unistd.h>

static const char *const triangles[] = {"literal", "mirror", NULL};

static const struct ccp_option options[] = {
	{"triangle", 0, CCP_OPTION_CHOICE, 0, "HOW",
     "what to make of a mass matrix with only one triangle (default: literal, with a warning)",
     .choices = triangles},
	{0},
};

/* libhdf5 trusts much of what a file says of itself, and some damage crashes it. */
static void report_crash(int number)
{
	static const char line[] = "ccp-import: the HDF5 file is damaged: libhdf5 crashed on it\n";
	_exit(write(STDERR_FILENO, line, sizeof line - 1) < 0 ? 128 + number : CCP_FAILED);
}

static void on_crash(void (*handler)(int))
{
	static char stack[1 << 16];
	const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
	sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGBUS, &action, NULL);
	sigaction(SIGFPE, &action, NULL);
	sigaction(SIGABRT, &action, NULL);
}

static void import(const char *path, enum ccp_matrix_half triangle, const struct ccp_io *io,
                   struct ccp_error *err)
{
	struct ccp_writer writer = {0};
	struct ccp_frame frame = {0};
	struct ccp_error warning = {0};
	if (!ccp_io_open_writer(io, &writer, err))
		return;
	on_crash(report_crash);
	const bool read = ccp_fclib_read(&frame, path, triangle, &warning, err);
	on_crash(SIG_DFL);
	if (read && ccp_write(&writer, &frame, err))
		ccp_error_report("ccp-import", &warning);
	ccp_frame_free(&frame);
	ccp_sink_close(&writer.sink, err);
}

int main(int argc, char **argv)
{
	int triangle = -1;
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-import",
		.summary = "Make an assembled frame of an FCLIB problem.",
		.operands = "[FILE]",
		.max_operands = 1,
		.example =
			"ccp-import p.hdf5 | ccp-solve --residual fclib --tol 1e-8 | ccp-export -o solved.hdf5",
		.groups = {{options, &triangle},
	               {ccp_input_options, &io},
	               {ccp_output_options, &io},
	               {ccp_compress_options, &io},
	               {ccp_thread_options, &io}},
	};
	if (!ccp_tool_start(&command, &io, argc, argv, &err))
		return ccp_error_report(command.name, &err);

	if (command.operand_count && io.input)
		ccp_error_set(&err, CCP_USAGE, "give the input as -i FILE or as an operand, not both");
	else if (!command.operand_count && !io.input && isatty(STDIN_FILENO))
		ccp_error_set(&err, CCP_USAGE, "expected FILE (see --help)");
	else
		import(command.operand_count ? command.operand[0] : io.input,
		       (enum ccp_matrix_half)(triangle + 1), &io, &err);
	return ccp_error_report(command.name, &err);
}
