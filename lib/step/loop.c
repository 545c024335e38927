#include "step/loop.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

/* After this long a silence, see whether a stage has died. */
enum { SILENCE_MS = 100 };

/* After a signal a lap has this many seconds to end, plus this many times the longest before it. */
enum { GRACE_SECONDS = 3, GRACE_LAPS = 10 };

enum { HUGE_PAGE = 2 << 20 };

static const char output_name[] = "the pipeline's output";

/* Tries the device once, so that the stages do not each complain. */
static bool choose_device(const struct ccp_io *io, enum ccp_device_kind *kind,
                          struct ccp_error *err)
{
	struct ccp_device device;
	const bool ok = ccp_io_open_device("ccp-loop", io, &device, err);
	*kind = device.kind;
	ccp_device_close(&device);
	return ok;
}

static bool pass_options_on(const struct ccp_io *io, enum ccp_device_kind device, bool strict)
{
	char threads[32];
	snprintf(threads, sizeof threads, "%" PRId64, io->threads);
	return setenv(CCP_IN_LOOP, "1", 1) == 0 &&
	       setenv(CCP_STRICT, strict ? "true" : "false", 1) == 0 &&
	       setenv("CCP_DEVICE", ccp_device_names[device], 1) == 0 &&
	       (!io->threads || setenv("OMP_NUM_THREADS", threads, 1) == 0);
}

static bool open_loop(void *context, bool is_replay, struct ccp_error *err)
{
	struct ccp_loop *loop = context;
	*loop = (struct ccp_loop){loop->pipeline, loop->io, loop->strict};
	if (loop->pipeline[strspn(loop->pipeline, " \t\n")] == '\0')
		return CCP_FAIL_USAGE(err, "the pipeline is empty");
	enum ccp_device_kind device = CCP_DEVICE_CPU;
	return choose_device(loop->io, &device, err) &&
	       (pass_options_on(loop->io, device, loop->strict && !is_replay) ||
	        CCP_FAIL_MEMORY(err)) &&
	       ccp_shell_start(&loop->shell, loop->pipeline, err);
}

/* Does not keep the content. Whole huge pages make lending to a pipe several times cheaper. */
static bool reserve(struct ccp_frame_bytes *frame, size_t size, struct ccp_error *err)
{
	if (size <= frame->capacity)
		return true;
	free(frame->bytes);
	const size_t capacity = (size + size / 4 + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
	frame->bytes = size < PTRDIFF_MAX / 2 ? aligned_alloc(HUGE_PAGE, capacity) : NULL;
	frame->capacity = frame->bytes ? capacity : 0;
	if (!frame->bytes)
		return CCP_FAIL_MEMORY(err);
	madvise(frame->bytes, capacity, MADV_HUGEPAGE);
	return true;
}

static bool read_back(int fd, struct ccp_frame_bytes *frame, struct ccp_error *err)
{
	struct ccp_source source;
	ccp_source_from_fd(&source, fd, "the first frame's copy");
	frame->size = (size_t)lseek(fd, 0, SEEK_CUR);
	lseek(fd, 0, SEEK_SET);
	return reserve(frame, frame->size, err) &&
	       ccp_source_read(&source, frame->bytes, frame->size, err) == frame->size;
}

static bool load(const struct ccp_frame *frame, void *context, struct ccp_error *err)
{
	struct ccp_loop *loop = context;
	const int fd = memfd_create("frame", MFD_CLOEXEC);
	if (fd < 0)
		return CCP_FAIL(err, "cannot hold the first frame: %s", strerror(errno));
	struct ccp_writer writer = {
		.sink = {.fd = fd, .name = "the first frame's copy", .committed = -1},
		.level = CCP_COMPRESS_NONE};
	const bool ok = ccp_write(&writer, frame, err) && read_back(fd, &loop->current, err);
	close(fd);
	return ok;
}

/* One trip of a frame round the pipeline. */
struct lap {
	struct ccp_loop *loop;
	size_t sent, received;
	size_t expected; /* a header, until that tells the size of the frame */
	struct ccp_header header;
	double deadline; /* 0 until a signal comes */
};

static bool is_retry(void)
{
	return errno == EAGAIN || errno == EINTR;
}

static bool send_some(struct lap *lap, struct ccp_error *err)
{
	struct ccp_loop *loop = lap->loop;
	const struct iovec rest = {loop->current.bytes + lap->sent, loop->current.size - lap->sent};
	const ssize_t sent = loop->cannot_lend
	                         ? writev(loop->shell.input, &rest, 1)
	                         : vmsplice(loop->shell.input, &rest, 1, SPLICE_F_NONBLOCK);
	if (sent >= 0)
		lap->sent += (size_t)sent;
	else if (!is_retry() && loop->cannot_lend)
		return CCP_FAIL(err, "cannot write to the pipeline: %s", strerror(errno));
	else if (!is_retry())
		loop->cannot_lend = true;
	return true;
}

static bool fail_as_broken(struct ccp_loop *loop, struct ccp_error *err)
{
	loop->broken = true;
	return CCP_FAIL(err, "the pipeline ended in lap %" PRId64 " without returning a whole frame",
	                loop->laps + 1);
}

/* Looks at even a part of a header: a stage that prints a short text would leave us waiting. */
static bool examine_header(struct lap *lap, struct ccp_error *err)
{
	memcpy(&lap->header, lap->loop->arriving.bytes, lap->received);
	if (ccp_header_is_torn(&lap->header, lap->received))
		return true;
	if (!ccp_header_check(&lap->header, lap->received, err)) {
		ccp_error_prefix(err, "%s", output_name);
		return false;
	}
	lap->expected = lap->header.frame_bytes;
	if (!reserve(&lap->loop->arriving, lap->expected, err))
		return false;
	memcpy(lap->loop->arriving.bytes, &lap->header, sizeof lap->header);
	return true;
}

static bool receive_some(struct lap *lap, struct ccp_error *err)
{
	struct ccp_loop *loop = lap->loop;
	const ssize_t got = read(loop->shell.output, loop->arriving.bytes + lap->received,
	                         lap->expected - lap->received);
	if (got < 0)
		return is_retry() || CCP_FAIL(err, "cannot read %s: %s", output_name, strerror(errno));
	if (got == 0)
		return fail_as_broken(loop, err);
	loop->arriving.size = 0;
	lap->received += (size_t)got;
	return lap->received > sizeof lap->header || examine_header(lap, err);
}

/* A pipeline that never answers must not keep a signal from ending the run. */
static bool check_deadline(struct lap *lap, struct ccp_error *err)
{
	struct ccp_loop *loop = lap->loop;
	if (!ccp_stop_signal())
		return true;
	if (lap->deadline == 0)
		lap->deadline = ccp_seconds() + GRACE_SECONDS + GRACE_LAPS * loop->longest_lap;
	loop->stalled = ccp_seconds() > lap->deadline;
	return !loop->stalled || CCP_FAIL(err, "the pipeline has stalled");
}

/* Sends and receives at once: a stage such as cat answers before it has read everything. */
static bool exchange(struct lap *lap, struct ccp_error *err)
{
	struct ccp_shell *shell = &lap->loop->shell;
	for (bool seemed_broken = false; lap->received < lap->expected;) {
		struct pollfd ends[] = {
			{lap->sent < lap->loop->current.size ? shell->input : -1, POLLOUT},
			{shell->output, POLLIN},
			{shell->messages, POLLIN},
		};
		const int ready = poll(ends, CCP_COUNT(ends), SILENCE_MS);
		if (ready == 0 && seemed_broken && ccp_shell_is_broken(shell))
			return fail_as_broken(lap->loop, err);
		/* A second look spares `yes | head`, and output that came just before an exit. */
		seemed_broken = ready == 0 && ccp_shell_is_broken(shell);
		if (ends[2].revents)
			ccp_shell_relay(shell);
		if (!check_deadline(lap, err) || (ends[0].revents && !send_some(lap, err)) ||
		    (ends[1].revents && !receive_some(lap, err)))
			return false;
	}
	return true;
}

/* The next lap overwrites what was sent, so the pipe must hold none of its pages. */
static bool check_consumed(const struct lap *lap, struct ccp_error *err)
{
	int unread = 0;
	ioctl(lap->loop->shell.input, FIONREAD, &unread);
	return (lap->sent == lap->loop->current.size && unread == 0) ||
	       CCP_FAIL(err, "the pipeline must return one frame for each that it reads");
}

static void swap_frames(struct ccp_loop *loop)
{
	const struct ccp_frame_bytes spent = loop->current;
	loop->current = loop->arriving;
	loop->arriving = spent;
}

static bool take_lap(struct ccp_frame *frame, void *context, struct ccp_error *err)
{
	struct ccp_loop *loop = context;
	struct lap lap = {loop, .expected = sizeof lap.header};
	const double started = ccp_seconds();
	loop->shell.spoke = false;
	if (!reserve(&loop->arriving, lap.expected, err) || !send_some(&lap, err) ||
	    !exchange(&lap, err) || !check_consumed(&lap, err))
		return false;

	loop->arriving.size = lap.received;
	swap_frames(loop);
	loop->laps++;
	loop->longest_lap = fmax(loop->longest_lap, ccp_seconds() - started);
	frame->step = lap.header.step;
	frame->time = lap.header.time;
	return true;
}

static bool fetch(struct ccp_frame *frame, void *context, struct ccp_error *err)
{
	const struct ccp_loop *loop = context;
	struct ccp_reader reader = {.frames = (uint64_t)loop->laps - 1};
	ccp_source_from_memory(&reader.source, loop->current.bytes, loop->current.size, output_name);
	return ccp_read(&reader, frame, err);
}

static bool undo_lap(void *context)
{
	struct ccp_loop *loop = context;
	if (loop->arriving.size == 0)
		return false;
	swap_frames(loop);
	loop->arriving.size = 0;
	loop->laps--;
	return true;
}

/* A stage that has said why it failed needs no second line from us. */
static void blame_stage(const struct ccp_loop *loop, int status, struct ccp_error *err)
{
	*err = (struct ccp_error){0};
	if (!loop->shell.spoke)
		ccp_error_set(err, CCP_FAILED, "a stage of the pipeline failed with status %d", status);
	err->status = (enum ccp_status)status;
}

static void close_loop(void *context, struct ccp_error *err)
{
	struct ccp_loop *loop = context;
	const bool succeeded = err->status == CCP_OK;
	const bool cut_short = loop->broken || loop->stalled;
	const int status = ccp_shell_stop(&loop->shell, succeeded && !cut_short);
	/* A batch system signals every process, so the stages may have died of what stopped us. */
	const bool excused =
		ccp_stop_signal() && (cut_short || status == CCP_SIGNALLED + ccp_stop_signal());
	if (status != 0 && !excused && (succeeded || loop->broken))
		blame_stage(loop, status, err);
	else if (loop->shell.surplus && !excused)
		ccp_error_set(err, CCP_FAILED, "the pipeline must return one frame for each that it reads");
	free(loop->current.bytes);
	free(loop->arriving.bytes);
}

struct ccp_engine ccp_loop_engine(struct ccp_loop *loop)
{
	return (struct ccp_engine){"ccp-loop",
	                           loop,
	                           take_lap,
	                           open_loop,
	                           close_loop,
	                           load,
	                           fetch,
	                           undo_lap,
	                           .pipeline = loop->pipeline,
	                           .strict = &loop->strict};
}
