#include "step/io.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/threads.h"
#include "step/inputs.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define AT(member) offsetof(struct ccp_io, member)

const struct ccp_option ccp_input_options[] = {
	{"input", 'i', CCP_OPTION_TEXT, AT(input), "FILE", "read FILE instead of standard input"},
	{0},
};

const struct ccp_option ccp_output_options[] = {
	{"output", 'o', CCP_OPTION_TEXT, AT(output), "FILE", "write FILE instead of standard output"},
	{0},
};

const struct ccp_option ccp_compress_options[] = {
	{"compress", 0, CCP_OPTION_TEXT, AT(compress), "HOW",
     "auto (into a file, but not on a pipe), none, or a zstd level from 1 to 19", "auto",
     "CCP_COMPRESS"},
	{0},
};

const struct ccp_option ccp_thread_options[] = {
	{"threads", 0, CCP_OPTION_INTEGER, AT(threads), "N",
     "use N threads, which never changes a result (default: OMP_NUM_THREADS, else the cores "
     "allowed)",
     .min = 1, .max = 1024},
	{0},
};

const struct ccp_option ccp_device_options[] = {
	{"device", 0, CCP_OPTION_CHOICE, AT(device), "NAME", "where to compute", "cpu", "CCP_DEVICE",
     ccp_device_names},
	{0},
};

const struct ccp_option ccp_timing_options[] = {
	{"timing", 0, CCP_OPTION_FLAG, AT(timing), NULL, "print the seconds spent on standard error"},
	{0},
};

/* Otherwise a file would take a closed stream's number, and get its messages. Opened the wrong way
 * round, these fail as the closed one would. */
static void fill_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

bool ccp_tool_start(struct ccp_command *command, const struct ccp_io *io, int argc, char **argv,
                    struct ccp_error *err)
{
	if (!ccp_command_parse(command, argc, argv, err))
		return false;
	fill_closed_streams();
	ccp_threads_use((int)io->threads);
	ccp_memory_keep_freed();
	/* A file size limit then fails the write, and the torn frame is cut off. */
	signal(SIGXFSZ, SIG_IGN);
	return true;
}

bool ccp_io_open_writer(const struct ccp_io *io, struct ccp_writer *writer, struct ccp_error *err)
{
	int level = 0;
	if (!ccp_compression_parse(io->compress, &level, err))
		return false;
	if (ccp_sink_open(&writer->sink, io->output, err) && ccp_writer_start(writer, level, err))
		return true;
	return ccp_sink_close(&writer->sink, err);
}

bool ccp_io_open_device(const char *program, const struct ccp_io *io, struct ccp_device *device,
                        struct ccp_error *err)
{
	struct ccp_error fallback = {0};
	const bool ok =
		ccp_device_open(device, (enum ccp_device_kind)io->device, io->turn, &fallback, err);
	if (fallback.status != CCP_OK && !io->quiet)
		fprintf(stderr, "%s: note: using the CPU; %s\n", program, fallback.message);
	return ok;
}

struct filter {
	struct ccp_device device;
	struct ccp_inputs inputs;
	struct ccp_writer writer;
	struct ccp_frame frame;
	double reading, computing, writing; /* seconds */
};

static bool pass_one(struct filter *f, ccp_stage_function *change, void *context,
                     struct ccp_error *err)
{
	/* In a loop, the arrival of a frame means that the one before has left the pipe. */
	ccp_source_wait(&f->inputs.reader.source, err);
	if (f->writer.lend)
		ccp_sink_settle(&f->writer.sink);

	const double arrived = ccp_seconds();
	if (err->status != CCP_OK || !ccp_inputs_read(&f->inputs, &f->frame, err))
		return false;
	const double read = ccp_seconds();
	f->device.holds = false;
	if (!change(&f->frame, &f->device, context, err) || !ccp_device_fetch(&f->device, &f->frame))
		return false;
	const double changed = ccp_seconds();
	if (!ccp_write(&f->writer, &f->frame, err))
		return false;
	f->reading += read - arrived;
	f->computing += changed - read;
	f->writing += ccp_seconds() - changed;
	return true;
}

bool ccp_filter(const char *program, const struct ccp_io *io, ccp_stage_function *change,
                void *context, struct ccp_error *err)
{
	struct filter f = {0};
	if (!ccp_io_open_writer(io, &f.writer, err))
		return false;
	if (ccp_io_open_device(program, io, &f.device, err) &&
	    ccp_inputs_open(&f.inputs, NULL, io, &f.writer.sink, err)) {
		f.device.may_split = true;
		/* Elsewhere a reader that splices could still hold lent pages when they are reused. */
		f.writer.lend = getenv(CCP_IN_LOOP) && !io->input && !io->output;
		while (pass_one(&f, change, context, err))
			continue;
		/* The stage before this one has died, and ccp-loop reports that. */
		if (f.writer.lend && (f.inputs.reader.truncated || f.inputs.reader.source.offset == 0))
			*err = (struct ccp_error){0};
		ccp_inputs_close(&f.inputs);
	}
	if (f.device.has_split && err->status == CCP_OK)
		fprintf(stderr,
		        "%s: note: the scene is too large for the device, which searched it box by box\n",
		        program);
	ccp_device_close(&f.device);
	ccp_frame_free(&f.frame);
	if (io->timing && err->status == CCP_OK)
		fprintf(stderr, "%s: frames=%" PRIu64 " read=%.6f compute=%.6f write=%.6f\n", program,
		        f.inputs.frames, f.reading, f.computing, f.writing);
	return ccp_sink_close(&f.writer.sink, err);
}
