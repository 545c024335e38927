#include "formats/cases_csv.h"
#include "formats/fclib.h"
#include "scene/import.h"
#include "step/io.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct config {
	int from, units, triangle; /* -1 unless given */
	const char *encoding;
	struct ccp_texts params;
	struct ccp_import_config bodies;
	uint32_t body_options_given;
};

static const char *const formats[] = {CCP_BODY_FORMAT_NAMES, "fclib", NULL};
static const char *const triangles[] = {"literal", "mirror", NULL};
enum { FCLIB = CCP_BODY_FORMATS };

static const struct ccp_option options[] = {
	{"from", 0, CCP_OPTION_CHOICE, offsetof(struct config, from), "FORMAT",
     "the file's format (default: by its content)", .choices = formats},
	{"triangle", 0, CCP_OPTION_CHOICE, offsetof(struct config, triangle), "HOW",
     "what to make of a mass matrix with only one triangle (default: literal, with a warning)",
     .choices = triangles},
	{"param", 0, CCP_OPTION_TEXTS, offsetof(struct config, params), "NAME",
     "make no frames, but write a sweep's file of cases as plain CSV; repeat it for each parameter "
     "that the file may set, with any unit in brackets"},
	{0},
};

static const struct ccp_option body_options[] = {
	{"encoding", 0, CCP_OPTION_TEXT, offsetof(struct config, encoding), "NAME",
     "of the file's text, as iconv names it (default: UTF-8)"},
	{"units", 0, CCP_OPTION_CHOICE, offsetof(struct config, units), "STYLE",
     "the file's units, as LAMMPS names them (default: what it says, else si)",
     .choices = ccp_unit_styles},
	{"walls", 0, CCP_OPTION_FLAG, offsetof(struct config, bodies.walls), NULL,
     "make a container, open at the top, of the file's box"},
	{"periodic", 0, CCP_OPTION_FLAG, offsetof(struct config, bodies.periodic), NULL,
     "make periodic the sides of the box that the file says are"},
	{"friction", 0, CCP_OPTION_REAL, offsetof(struct config, bodies.friction), "MU",
     "of every body and wall", .preset = "0.5"},
	{"density", 0, CCP_OPTION_REAL, offsetof(struct config, bodies.density), "RHO",
     "of bodies that the file gives no mass, in kg/m^3", .preset = "2500", .above_min = true},
	{"radius", 0, CCP_OPTION_REAL, offsetof(struct config, bodies.radius), "R",
     "of bodies that the file gives no size, in metres", .above_min = true},
	{"time-step", 0, CCP_OPTION_REAL, offsetof(struct config, bodies.time_step), "H",
     "in seconds (default: 0.03 sqrt(r / g), for the smallest radius r)", .above_min = true},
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

static void import_problem(struct ccp_source *source, const struct config *config,
                           struct ccp_writer *writer, struct ccp_error *err)
{
	struct ccp_frame frame = {0};
	struct ccp_error warning = {0};
	on_crash(report_crash);
	const bool read =
		ccp_fclib_read(&frame, source, (enum ccp_matrix_half)(config->triangle + 1), &warning, err);
	on_crash(SIG_DFL);
	if (read && ccp_write(writer, &frame, err))
		ccp_error_report("ccp-import", &warning);
	ccp_frame_free(&frame);
}

static void import_bodies(struct ccp_source *source, const struct config *config,
                          struct ccp_writer *writer, struct ccp_error *err)
{
	struct ccp_body_reader reader = {0};
	bool more = ccp_body_reader_open(&reader, source, CCP_ENCODING_OPTION(config->encoding),
	                                 config->from, config->units, err);
	while (more && ccp_body_reader_next(&reader, err)) {
		struct ccp_frame frame = {0};
		more = ccp_import_frame(&frame, &reader, &config->bodies, err) &&
		       ccp_write(writer, &frame, err) && reader.more;
		ccp_frame_free(&frame);
	}
	if (err->status == CCP_OK && reader.table.box.periodic && !config->bodies.periodic)
		fprintf(stderr, "ccp-import: warning: %s:%zu: " CCP_PERIODIC_WARNING "--periodic\n",
		        source->name, reader.table.box.line);
	ccp_body_reader_free(&reader);
}

/* HDF5's signature is at 0, or after a block of the user's of 512 bytes times a power of 2. In a
 * pipe only what has been buffered can be searched. */
static bool is_hdf5(const struct ccp_source *source)
{
	static const char signature[] = "\x89HDF\r\n\x1a\n";
	char bytes[sizeof signature - 1];
	for (off_t at = 0; at < INT32_MAX; at = at ? 2 * at : 512) {
		if (at + (off_t)sizeof bytes <= source->end - source->next)
			memcpy(bytes, source->next + at, sizeof bytes);
		else if (pread(source->fd, bytes, sizeof bytes, at) != sizeof bytes)
			return at == 0 && *source->next == *signature;
		if (memcmp(bytes, signature, sizeof bytes) == 0)
			return true;
	}
	return false;
}

static void import(const char *path, const struct config *config, const struct ccp_io *io,
                   struct ccp_error *err)
{
	struct ccp_writer writer = {0};
	struct ccp_source source;
	if (!ccp_io_open_writer(io, &writer, err))
		return;
	if (!ccp_source_open(&source, path, err) || !ccp_source_wait(&source, err))
		ccp_error_set(err, CCP_FAILED, "%s is empty", source.name);
	else if (config->from != FCLIB && (config->from >= 0 || !is_hdf5(&source)))
		import_bodies(&source, config, &writer, err);
	else if (config->body_options_given)
		ccp_error_set(err, CCP_USAGE,
		              "an FCLIB problem has no bodies, so it takes none of their options");
	else
		import_problem(&source, config, &writer, err);
	ccp_source_close(&source);
	ccp_sink_close(&writer.sink, err);
}

static void clean_cases(const char *path, const struct config *config, const struct ccp_io *io,
                        struct ccp_error *err)
{
	struct ccp_sink sink;
	char *text = NULL;
	if (ccp_sink_open(&sink, io->output, err))
		text = ccp_text_file_load(path, CCP_ENCODING_OPTION(config->encoding), err);
	if (text)
		ccp_cases_clean(&sink, path ? path : "standard input", text, &config->params, err);
	free(text);
	ccp_sink_close(&sink, err);
}

int main(int argc, char **argv)
{
	struct config config = {.from = -1, .units = -1, .triangle = -1};
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-import",
		.summary = "Make frames of a LAMMPS, LIGGGHTS, XYZ or CSV file, or of an FCLIB problem.",
		.operands = "[FILE]",
		.max_operands = 1,
		.example = "ccp-import --walls --friction 0.3 bed.dump | ccp-frames --last > bed.ccp",
		.groups = {{options, &config},
	               {body_options, &config, &config.body_options_given},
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
		(config.params.count ? clean_cases : import)(
			command.operand_count ? command.operand[0] : io.input, &config, &io, &err);
	free(config.params.list);
	return ccp_error_report(command.name, &err);
}
