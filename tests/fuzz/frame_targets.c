#include "base/memory.h"
#include "frame/check.h"
#include "frame/directory.h"
#include "frame/hash.h"
#include "frame/read.h"
#include "frame/write.h"
#include "step/stepper.h"
#include "targets.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ROWS_WRITTEN = 10000, MOST_ROWS_STEPPED = 200 };

static size_t longest_table(const struct ccp_frame *frame)
{
	size_t rows = 0;
	for (size_t i = 0; i < CCP_COUNT(frame->tables); i++)
		rows = frame->tables[i].rows > rows ? frame->tables[i].rows : rows;
	return rows;
}

static bool ran_out_of_memory(const struct ccp_error *err)
{
	return strstr(err->message, "out of memory");
}

static void expect_to_read_back(const struct ccp_frame *frame, const char *promise)
{
	struct ccp_error err = {0};
	const int fd = memfd_create("frame", 0);
	struct ccp_writer writer = {.sink = {.fd = fd, .name = "memory", .committed = -1}};
	struct ccp_reader reader = {0};
	struct ccp_frame again = {0};
	ccp_source_from_fd(&reader.source, fd, "memory");
	const bool same = ccp_write(&writer, frame, &err) && lseek(fd, 0, SEEK_SET) == 0 &&
	                  ccp_read(&reader, &again, &err) &&
	                  ccp_frame_hash(&again) == ccp_frame_hash(frame);
	fuzz_expect(same || ran_out_of_memory(&err), promise, &err);
	ccp_frame_free(&again);
	close(fd);
}

/* A step may be refused, or its writing. The frame picks the solver, but not how long that runs. */
static bool take_step(struct ccp_frame *frame)
{
	struct ccp_error err = {0};
	struct ccp_stepper stepper = {.device.err = &err};
	struct ccp_command command = {.name = "fuzz", .groups = {CCP_STEPPER_GROUPS(&stepper)}};
	char *words[] = {"fuzz", "--max-iter", "3", NULL};
	fuzz_expect(ccp_command_parse(&command, 3, words, &err), "the options parse", &err);
	return fuzz_verdict(ccp_stepper_step(&stepper, frame, &err) && ccp_check_finite(frame, &err),
	                    &err);
}

void fuzz_use_frame(struct ccp_frame *frame, bool step)
{
	if (longest_table(frame) <= MOST_ROWS_WRITTEN)
		expect_to_read_back(frame, "an accepted frame reads back the same");
	if (step && longest_table(frame) <= MOST_ROWS_STEPPED && take_step(frame))
		expect_to_read_back(frame, "a stepped frame reads back the same");
}

void fuzz_seal(char *bytes, size_t size)
{
	struct ccp_header header;
	if (size < sizeof header)
		return;
	memcpy(&header, bytes, sizeof header);
	if (header.directory_bytes > size - sizeof header)
		return;
	header.frame_bytes = size;
	header.directory_checksum = ccp_checksum(bytes + sizeof header, header.directory_bytes, 0);
	ccp_header_seal(&header);
	memcpy(bytes, &header, sizeof header);

	struct ccp_frame frame = {0};
	struct ccp_chunks chunks = {0};
	ccp_directory_parse(&header, bytes + sizeof header, (struct ccp_frame_share){0}, &frame,
	                    &chunks, &(struct ccp_error){0});
	for (const struct ccp_chunk *chunk = chunks.at; chunks.at && chunk < chunks.at + chunks.count;
	     chunk++) {
		char *stored = bytes + sizeof header + header.directory_bytes + chunk->offset;
		const uint64_t sum =
			ccp_checksum(stored, chunk->stored_bytes, ccp_chunk_seed(&header, chunk));
		memcpy(stored + chunk->stored_bytes, &sum, sizeof sum);
	}
	ccp_chunks_free(&chunks);
	ccp_frame_free(&frame);
}

static void read_frame(const char *bytes, size_t size, struct ccp_frame_share share)
{
	struct ccp_error err = {0};
	struct ccp_reader reader = {.share = share};
	struct ccp_frame frame = {0};
	ccp_source_from_memory(&reader.source, bytes, size, "input");
	if (fuzz_verdict(ccp_read(&reader, &frame, &err), &err) && share.parts == 0)
		fuzz_use_frame(&frame, true);
	ccp_frame_free(&frame);
}

/* As it is, and then past the checksums: whole, and as one of three ranks would read it. */
void fuzz_frame(const char *bytes, size_t size)
{
	char *sealed = ccp_alloc(size, 1);
	if (!sealed)
		return;
	fuzz_seal(memcpy(sealed, bytes, size), size);
	if (memcmp(sealed, bytes, size) != 0)
		read_frame(bytes, size, (struct ccp_frame_share){0});
	read_frame(sealed, size, (struct ccp_frame_share){0});
	read_frame(sealed, size, (struct ccp_frame_share){.part = 1, .parts = 3});
	free(sealed);
}
