#include "frame/locate.h"

#include "frame/format.h"
#include "frame/read.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAGIC_BYTES = sizeof CCP_MAGIC - 1 };

struct ccp_frame_place ccp_frame_locate(const struct ccp_claim *output,
                                        const struct ccp_frame *like)
{
	struct ccp_frame_place place = {0};
	struct ccp_header header;
	const int fd = ccp_claim_peek(output);
	if (fd < 0)
		return place;
	for (uint64_t at = 0; pread(fd, &header, sizeof header, (off_t)at) == sizeof header &&
	                      ccp_header_check(&header, sizeof header, &(struct ccp_error){0}) &&
	                      header.frame_bytes <= INT64_MAX - at;
	     at += header.frame_bytes) {
		place.frames++;
		place.bytes = at + header.frame_bytes;
		if (header.stage <= like->stage && header.step == like->step && header.time == like->time) {
			place.begin = place.end ? place.begin : at;
			place.end = at + header.frame_bytes;
		}
	}
	close(fd);
	return place;
}

/* One that cannot be read for another reason, such as a newer version, counts as intact. */
static bool is_broken(const char *bytes, size_t size)
{
	struct ccp_reader reader = {0};
	struct ccp_frame frame = {0};
	ccp_source_from_memory(&reader.source, bytes, size, "");
	ccp_read(&reader, &frame, &(struct ccp_error){0});
	ccp_frame_free(&frame);
	return reader.truncated || reader.damaged;
}

static bool starts_as_frames(const char *bytes, size_t size)
{
	for (size_t i = 0; i < size && i < MAGIC_BYTES; i++)
		if (bytes[i] && bytes[i] != CCP_MAGIC[i])
			return false;
	return true;
}

static bool has_intact_frame(const char *from, const char *end)
{
	for (; (from = memmem(from, (size_t)(end - from), CCP_MAGIC, MAGIC_BYTES)); from++)
		if (!is_broken(from, (size_t)(end - from)))
			return true;
	return false;
}

enum ccp_tail ccp_tail_of(const struct ccp_claim *output, uint64_t offset)
{
	const int fd = ccp_claim_peek(output);
	if (fd < 0)
		return CCP_TAIL_FOREIGN;
	const size_t size = (size_t)lseek(fd, 0, SEEK_END);
	char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (bytes == MAP_FAILED)
		return CCP_TAIL_FOREIGN;
	enum ccp_tail tail = CCP_TAIL_FOREIGN;
	if (offset < size && starts_as_frames(bytes, size))
		tail =
			has_intact_frame(bytes + offset, bytes + size) ? CCP_TAIL_HAS_FRAMES : CCP_TAIL_DEBRIS;
	munmap(bytes, size);
	return tail;
}
