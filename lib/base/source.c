#include "base/source.h"

#include "base/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

void ccp_source_from_fd(struct ccp_source *source, int fd, const char *name)
{
	*source = (struct ccp_source){.fd = fd, .name = name};
}

void ccp_source_from_memory(struct ccp_source *source, const void *bytes, size_t size,
                            const char *name)
{
	*source = (struct ccp_source){
		.fd = -1, .name = name, .next = bytes, .end = (const char *)bytes + size};
}

bool ccp_source_open(struct ccp_source *source, const char *path, struct ccp_error *err)
{
	if (!path || strcmp(path, "-") == 0) {
		ccp_source_from_fd(source, STDIN_FILENO, "standard input");
		return ccp_claim_input(path, err);
	}
	ccp_source_from_fd(source, open(path, O_RDONLY | O_CLOEXEC), path);
	source->owns_fd = source->fd >= 0;
	if (!source->owns_fd)
		return CCP_FAIL(err, "cannot read %s: %s", path, strerror(errno));
	if (!ccp_claim_input(path, err))
		ccp_source_close(source);
	return source->owns_fd;
}

bool ccp_source_is_stream(const struct ccp_source *source)
{
	return source->fd >= 0 && lseek(source->fd, 0, SEEK_CUR) < 0;
}

static size_t read_some(const struct ccp_source *source, void *bytes, size_t size,
                        struct ccp_error *err)
{
	if (source->medium)
		return source->medium->read(source->medium, source->offset, bytes, size, err);
	while (source->fd >= 0) {
		const ssize_t got = read(source->fd, bytes, size);
		if (got >= 0)
			return (size_t)got;
		if (errno == EAGAIN) {
			poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, -1);
		} else if (errno != EINTR) {
			ccp_error_set(err, CCP_FAILED, "cannot read %s: %s", source->name, strerror(errno));
			break;
		}
	}
	return 0;
}

bool ccp_source_wait(struct ccp_source *source, struct ccp_error *err)
{
	if (source->next == source->end) {
		source->next = source->buffer;
		source->end =
			source->buffer + read_some(source, source->buffer, sizeof source->buffer, err);
	}
	return source->next != source->end;
}

static size_t read_piece(struct ccp_source *source, char *bytes, size_t size, struct ccp_error *err)
{
	if (source->next == source->end && size >= sizeof source->buffer)
		return read_some(source, bytes, size, err);
	if (!ccp_source_wait(source, err))
		return 0;
	const size_t held = (size_t)(source->end - source->next);
	const size_t taken = held < size ? held : size;
	memcpy(bytes, source->next, taken);
	source->next += taken;
	return taken;
}

size_t ccp_source_read(struct ccp_source *source, void *bytes, size_t size, struct ccp_error *err)
{
	size_t done = 0;
	while (done < size) {
		const size_t got = read_piece(source, (char *)bytes + done, size - done, err);
		if (got == 0)
			break;
		done += got;
		source->offset += got;
	}
	return done;
}

bool ccp_source_seek(struct ccp_source *source, uint64_t offset, struct ccp_error *err)
{
	const struct ccp_medium *medium = source->medium;
	if (medium && medium->can_seek && offset != source->offset) {
		source->next = source->end;
		source->offset = offset < medium->size ? offset : medium->size;
	}
	while (source->offset < offset && ccp_source_wait(source, err)) {
		const size_t held = (size_t)(source->end - source->next);
		const size_t passed = held < offset - source->offset ? held : offset - source->offset;
		source->next += passed;
		source->offset += passed;
	}
	return source->offset == offset;
}

void ccp_source_close(struct ccp_source *source)
{
	if (source->medium)
		source->medium->close(source->medium);
	source->medium = NULL;
	if (source->owns_fd)
		close(source->fd);
	source->owns_fd = false;
}
