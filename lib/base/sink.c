#include "base/sink.h"

#include "base/clock.h"
#include "base/sink_file.h"
#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20, MOST_LINKS = 40 };

/* Syncs are a second apart, or more on a disk so slow that they would take over a twentieth of the
 * time. */
enum { SYNC_SECONDS = 1, SYNC_PAUSE_RATIO = 20 };

static bool fail_to_write(const struct ccp_sink *sink, struct ccp_error *err)
{
	return CCP_FAIL(err, "cannot write %s: %s", sink->name, strerror(errno));
}

void ccp_pipe_widen(int fd)
{
	fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
}

static bool adopt(struct ccp_sink *sink, int fd, struct ccp_error *err)
{
	struct stat status;
	sink->fd = fd;
	if (fd < 0 || fstat(fd, &status) != 0)
		return fail_to_write(sink, err);
	sink->is_file = S_ISREG(status.st_mode);
	sink->is_pipe = S_ISFIFO(status.st_mode);
	sink->is_terminal = isatty(fd);
	if (sink->is_file)
		sink->committed = status.st_size;
	ccp_pipe_widen(fd);
	return true;
}

/* Such a path names a descriptor that the shell has opened, not a file to replace. */
static bool names_descriptor(const char *path)
{
	return strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stderr") == 0 ||
	       strstr(path, "/dev/fd/") == path || strstr(path, "/proc/self/fd/") == path;
}

static int folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? (int)(slash - path) + 1 : 0;
}

static bool join(char path[PATH_MAX], const char *folder, int length, const char *rest)
{
	char joined[PATH_MAX];
	errno = ENAMETOOLONG;
	return snprintf(joined, PATH_MAX, "%.*s%s", length, folder, rest) < PATH_MAX &&
	       memcpy(path, joined, PATH_MAX);
}

/* realpath(3) stops at a link whose file is yet to be made. */
static bool follow_links(char path[PATH_MAX])
{
	for (int links = 0; links < MOST_LINKS; links++) {
		char next[PATH_MAX] = "";
		if (names_descriptor(path) || readlink(path, next, sizeof next - 1) < 0)
			return names_descriptor(path) || errno == EINVAL || errno == ENOENT;
		if (!join(path, path, next[0] == '/' ? 0 : folder_length(path), next))
			return false;
	}
	errno = ELOOP;
	return false;
}

/* Finds out now, not after a long run, that the file cannot be made. */
static bool find_target(struct ccp_sink *sink, const char *path)
{
	char folder[PATH_MAX];
	sink->is_file = true;
	sink->folder = join(folder, path, folder_length(path), ".") ? realpath(folder, NULL) : NULL;
	if (!sink->folder || access(sink->folder, W_OK | X_OK) != 0)
		return false;
	if (asprintf(&sink->target, "%s/%s", sink->folder, path + folder_length(path)) < 0)
		sink->target = NULL;
	return sink->target != NULL;
}

static bool open_named(struct ccp_sink *sink, const char *name, struct ccp_error *err)
{
	char path[PATH_MAX];
	struct stat status;
	if (!*name)
		return CCP_FAIL_USAGE(err, "the output file's name is empty");
	sink->name = name;
	sink->owns_fd = true;
	if (!join(path, "", 0, name) || !follow_links(path))
		return fail_to_write(sink, err);
	if (stat(name, &status) == 0 && (!S_ISREG(status.st_mode) || names_descriptor(path)))
		return adopt(sink, open(name, O_WRONLY | O_APPEND | O_CLOEXEC), err);
	return find_target(sink, path) || fail_to_write(sink, err);
}

bool ccp_sink_open(struct ccp_sink *sink, const char *path, struct ccp_error *err)
{
	*sink = (struct ccp_sink){.fd = -1, .name = "standard output", .committed = -1};
	sink->next_sync = ccp_seconds() + SYNC_SECONDS;
	if (path && strcmp(path, "-") != 0 ? open_named(sink, path, err)
	                                   : adopt(sink, STDOUT_FILENO, err))
		sink->claim = ccp_claim_output(sink->name, sink->target, sink->fd, err);
	return sink->claim != NULL;
}

bool ccp_sink_expect_frames(struct ccp_sink *sink, struct ccp_error *err)
{
	if (!sink->claim)
		return true;
	sink->claim->is_for_frames = true;
	sink->claim->shares_file = false;
	return !sink->is_file || sink->target || ccp_claim_lock(sink->claim, sink->fd, err);
}

bool ccp_sink_reopen(struct ccp_sink *sink, off_t length, struct ccp_error *err)
{
	if (truncate(sink->target, length) != 0)
		return fail_to_write(sink, err);
	return adopt(sink, open(sink->target, O_WRONLY | O_CLOEXEC), err) &&
	       ccp_sink_carry_on(sink, length, err);
}

static mode_t mode_for(const char *target)
{
	struct stat status;
	if (stat(target, &status) == 0)
		return status.st_mode & 0777;
	const mode_t mask = umask(0);
	umask(mask);
	return 0666 & ~mask;
}

static bool create_temporary(struct ccp_sink *sink, struct ccp_error *err)
{
	sink->fd = ccp_temporary_open(sink->folder, &sink->temporary);
	if (sink->fd < 0)
		return fail_to_write(sink, err);
	sink->is_provisional = true;
	fchmod(sink->fd, mode_for(sink->target));
	return true;
}

const char *ccp_sink_temporary(struct ccp_sink *sink, struct ccp_error *err)
{
	if ((sink->fd >= 0 || create_temporary(sink, err)) &&
	    !ccp_temporary_name(sink->fd, sink->folder, &sink->temporary))
		fail_to_write(sink, err);
	return sink->temporary;
}

static bool send_all(struct ccp_sink *sink, const char *bytes, size_t size, bool lend,
                     struct ccp_error *err)
{
	if (sink->fd < 0 && !create_temporary(sink, err))
		return false;
	sink->uncommitted = true;
	while (size) {
		const struct iovec pages = {(void *)bytes, size};
		const ssize_t sent = lend ? vmsplice(sink->fd, &pages, 1, 0) : write(sink->fd, bytes, size);
		if (sent >= 0) {
			bytes += sent;
			size -= (size_t)sent;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){.fd = sink->fd, .events = POLLOUT}, 1, -1);
		} else if (lend && errno != EPIPE) {
			lend = false; /* some sandboxes forbid vmsplice */
		} else if (errno != EINTR) {
			return fail_to_write(sink, err);
		}
	}
	return true;
}

static bool flush(struct ccp_sink *sink, struct ccp_error *err)
{
	const size_t size = sink->buffered;
	sink->buffered = 0;
	return size == 0 || send_all(sink, sink->buffer, size, false, err);
}

char *ccp_sink_pause(struct ccp_sink *sink, off_t *offset, struct ccp_error *err)
{
	if (!flush(sink, err) || (sink->is_provisional && !ccp_sink_temporary(sink, err)))
		return NULL;
	*offset = lseek(sink->fd, 0, SEEK_CUR);
	char *path =
		*offset < 0 ? NULL : realpath(sink->temporary ? sink->temporary : sink->target, NULL);
	if (!path)
		fail_to_write(sink, err);
	return path;
}

bool ccp_sink_carry_on(struct ccp_sink *sink, off_t offset, struct ccp_error *err)
{
	return lseek(sink->fd, offset, SEEK_SET) >= 0 || fail_to_write(sink, err);
}

static bool put(struct ccp_sink *sink, const void *bytes, size_t size, bool lend,
                struct ccp_error *err)
{
	if (size > sizeof sink->buffer - sink->buffered && !flush(sink, err))
		return false;
	if (size > sizeof sink->buffer)
		return send_all(sink, bytes, size, lend, err);
	memcpy(sink->buffer + sink->buffered, bytes, size);
	sink->buffered += size;
	return true;
}

bool ccp_sink_write(struct ccp_sink *sink, const void *bytes, size_t size, struct ccp_error *err)
{
	return put(sink, bytes, size, false, err);
}

bool ccp_sink_lend(struct ccp_sink *sink, const void *bytes, size_t size, struct ccp_error *err)
{
	return put(sink, bytes, size, sink->is_pipe, err);
}

bool ccp_sink_print(struct ccp_sink *sink, struct ccp_error *err, const char *format, ...)
{
	char *text = NULL;
	va_list args;
	va_start(args, format);
	const int length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0)
		return CCP_FAIL_MEMORY(err);
	const bool ok = ccp_sink_write(sink, text, (size_t)length, err);
	free(text);
	return ok;
}

void ccp_sink_settle(const struct ccp_sink *sink)
{
	/* No event says that a pipe is empty; the poll is a pause that a closed reader cuts short. */
	struct pollfd closed = {.fd = sink->fd};
	int unread = 0;
	while (sink->is_pipe && ioctl(sink->fd, FIONREAD, &unread) == 0 && unread > 0 &&
	       !closed.revents)
		poll(&closed, 1, 1);
}

/* Some file systems have nothing to sync. */
static bool sync_data(int fd)
{
	return fdatasync(fd) == 0 || errno == EINVAL;
}

/* After a power cut the old content must not be gone while the new is not yet stored. */
static bool is_about_to_replace(const struct ccp_sink *sink)
{
	return sink->is_provisional && sink->claim->file.st_mode != 0;
}

static bool replace_target(struct ccp_sink *sink, struct ccp_error *err)
{
	if (is_about_to_replace(sink) && !sync_data(sink->fd))
		return fail_to_write(sink, err);
	if (!ccp_claim_lock(sink->claim, sink->fd, err))
		return false;
	if (!ccp_temporary_keep(sink->fd, sink->folder, &sink->temporary, sink->target))
		return fail_to_write(sink, err);
	sink->is_provisional = false;
	sink->is_name_unsynced = true;
	return true;
}

bool ccp_sink_sync_is_due(const struct ccp_sink *sink)
{
	return is_about_to_replace(sink) || ccp_seconds() >= sink->next_sync;
}

bool ccp_sink_sync(struct ccp_sink *sink, struct ccp_error *err)
{
	if (!sink->is_unsynced || sink->is_provisional || !ccp_sink_sync_is_due(sink))
		return true;
	const double started = ccp_seconds();
	sink->is_unsynced = false;
	if (!sync_data(sink->fd))
		return fail_to_write(sink, err);
	/* That is the folder, if it can be read. */
	if (sink->is_name_unsynced)
		fsync(sink->claim->name_lock);
	sink->is_name_unsynced = false;
	const double ended = ccp_seconds();
	sink->next_sync = ended + fmax(SYNC_SECONDS, SYNC_PAUSE_RATIO * (ended - started));
	return true;
}

bool ccp_sink_commit(struct ccp_sink *sink, struct ccp_error *err)
{
	if (!flush(sink, err))
		return false;
	if (sink->is_provisional && !sink->replace_at_close && !replace_target(sink, err))
		return false;
	if (sink->is_file && sink->uncommitted) {
		sink->committed = lseek(sink->fd, 0, SEEK_CUR);
		sink->is_unsynced = sink->claim && sink->claim->is_for_frames;
	}
	sink->uncommitted = false;
	return ccp_sink_sync(sink, err);
}

static void drop_uncommitted(struct ccp_sink *sink)
{
	if (sink->is_provisional)
		ccp_temporary_unlink(&sink->temporary);
	else if (sink->uncommitted && sink->committed >= 0 && ftruncate(sink->fd, sink->committed) == 0)
		lseek(sink->fd, sink->committed, SEEK_SET);
}

bool ccp_sink_close(struct ccp_sink *sink, struct ccp_error *err)
{
	sink->replace_at_close = false;
	if (err->status != CCP_OK || !ccp_sink_commit(sink, err))
		drop_uncommitted(sink);
	if (sink->target)
		ccp_sink_hasten_sync(sink);
	ccp_sink_sync(sink, err);
	ccp_claim_release(sink->claim);
	if (sink->owns_fd && sink->fd >= 0 && close(sink->fd) != 0)
		fail_to_write(sink, err);
	free(sink->folder);
	free(sink->target);
	*sink = (struct ccp_sink){.fd = -1};
	return err->status == CCP_OK;
}
