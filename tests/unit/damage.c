/* Usage: damage truncate|flip|mutate FILE. Spoils the one frame in FILE in thousands of ways. */
#include "base/memory.h"
#include "base/random.h"
#include "frame/format.h"
#include "frame/hash.h"
#include "frame/read.h"
#include "frame/write.h"

#include <string.h>

enum { LARGEST_FRAME = 1 << 14, MUTATIONS = 20000 };

struct stored {
	size_t size;
	unsigned char bytes[LARGEST_FRAME];
};

struct reading {
	bool accepted, truncated;
	struct ccp_error err;
};

static struct reading try_to_read(const unsigned char *bytes, size_t size)
{
	struct reading reading = {0};
	struct ccp_reader reader = {0};
	struct ccp_frame frame = {0};
	ccp_source_from_memory(&reader.source, bytes, size, "memory");
	reading.accepted = ccp_read(&reader, &frame, &reading.err);
	reading.truncated = reader.truncated;
	/* Touches every cell, for the sanitizers. */
	if (reading.accepted)
		ccp_frame_hash(&frame);
	ccp_frame_free(&frame);
	return reading;
}

static bool truncate_everywhere(const struct stored *good, struct ccp_error *err)
{
	for (size_t size = 1; size < good->size; size++) {
		const struct reading reading = try_to_read(good->bytes, size);
		if (reading.accepted || !reading.truncated || !strstr(reading.err.message, "truncated"))
			return CCP_FAIL(err, "cut to %zu bytes: '%s'", size, reading.err.message);
	}
	return true;
}

/* Damage must not pass for a torn tail either, which --resume would cut off. */
static bool flip_every_bit(struct stored *frame, struct ccp_error *err)
{
	for (size_t bit = 0; bit < 8 * frame->size; bit++) {
		const unsigned char mask = (unsigned char)(1U << bit % 8);
		frame->bytes[bit / 8] ^= mask;
		const struct reading reading = try_to_read(frame->bytes, frame->size);
		frame->bytes[bit / 8] ^= mask;
		const char *expected = bit / 8 < strlen(CCP_MAGIC) ? "not a ccp frame" : "damaged";
		if (reading.accepted || reading.truncated || !strstr(reading.err.message, expected))
			return CCP_FAIL(err, "bit %zu flipped: '%s'", bit, reading.err.message);
	}
	return true;
}

/* Where each chunk's checksum lies. */
struct layout {
	size_t count, checksum_at[256];
};

/* Finds them by trial, to owe nothing to the parser under test. */
static struct layout find_chunks(const struct stored *good, const struct ccp_header *header)
{
	struct layout layout = {0};
	size_t start = sizeof *header + header->directory_bytes;
	for (size_t end = start; end + 8 <= good->size && layout.count < CCP_COUNT(layout.checksum_at);
	     end++) {
		const uint64_t sum =
			ccp_checksum(good->bytes + start, end - start, header->checksum + layout.count);
		if (memcmp(&sum, good->bytes + end, sizeof sum) == 0) {
			layout.checksum_at[layout.count++] = end;
			start = end + sizeof sum;
			end = start - 1;
		}
	}
	return layout;
}

static void reseal(struct stored *frame, struct ccp_header header, const struct layout *layout)
{
	header.directory_checksum =
		ccp_checksum(frame->bytes + sizeof header, header.directory_bytes, 0);
	ccp_header_seal(&header);
	memcpy(frame->bytes, &header, sizeof header);
	size_t start = sizeof header + header.directory_bytes;
	for (size_t i = 0; i < layout->count; i++) {
		const size_t end = layout->checksum_at[i];
		const uint64_t sum = ccp_checksum(frame->bytes + start, end - start, header.checksum + i);
		memcpy(frame->bytes + end, &sum, sizeof sum);
		start = end + sizeof sum;
	}
}

/* Changes up to three of the `span` bytes that follow the header. */
static void mutate(struct stored *frame, size_t span, struct ccp_random *random)
{
	for (uint64_t left = 1 + ccp_random_bits(random) % 3; left > 0; left--) {
		unsigned char *byte =
			frame->bytes + sizeof(struct ccp_header) + ccp_random_bits(random) % span;
		const uint64_t choices[] = {
			0, 1, 0x7f, 0xff, *byte + 1U, *byte - 1U, ccp_random_bits(random)};
		*byte = (unsigned char)choices[ccp_random_bits(random) % CCP_COUNT(choices)];
	}
}

static bool mutate_under_valid_checksums(const struct stored *good, struct ccp_error *err)
{
	struct ccp_header header;
	memcpy(&header, good->bytes, sizeof header);
	const struct layout layout = find_chunks(good, &header);
	struct ccp_random random = {.seed = 1};
	int accepted = 0;
	int malformed = 0;
	for (int trial = 0; trial < MUTATIONS; trial++) {
		struct stored frame = *good;
		mutate(&frame, trial % 4 ? header.directory_bytes : good->size - sizeof header, &random);
		reseal(&frame, header, &layout);
		const struct reading reading = try_to_read(frame.bytes, frame.size);
		if (reading.accepted != (reading.err.status == CCP_OK))
			return CCP_FAIL(err, "trial %d: the result and the error disagree", trial);
		accepted += reading.accepted;
		malformed += strstr(reading.err.message, "malformed") != NULL;
	}
	/* Otherwise the checksums stopped the mutations before they reached the parser. */
	return (accepted > MUTATIONS / 100 && malformed > MUTATIONS / 100) ||
	       CCP_FAIL(err, "only %d were accepted and %d malformed", accepted, malformed);
}

static bool load(struct stored *frame, const char *path, struct ccp_error *err)
{
	struct ccp_source source;
	if (!ccp_source_open(&source, path, err))
		return false;
	frame->size = ccp_source_read(&source, frame->bytes, sizeof frame->bytes, err);
	ccp_source_close(&source);
	return try_to_read(frame->bytes, frame->size).accepted ||
	       CCP_FAIL(err, "%s is not a small, good frame", path);
}

int main(int argc, char **argv)
{
	static struct stored frame;
	struct ccp_error err = {0};
	if (argc != 3 || !load(&frame, argv[2], &err))
		ccp_error_set(&err, CCP_USAGE, "expected a way and a file");
	else if (strcmp(argv[1], "truncate") == 0)
		truncate_everywhere(&frame, &err);
	else if (strcmp(argv[1], "flip") == 0)
		flip_every_bit(&frame, &err);
	else
		mutate_under_valid_checksums(&frame, &err);
	return ccp_error_report("damage", &err);
}
