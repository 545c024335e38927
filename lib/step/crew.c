#include "step/crew.h"

#include "frame/hash.h"

#include <unistd.h>

static bool agree(void *context, const struct ccp_error *own, struct ccp_error *err)
{
	(void)context;
	if (err->status == CCP_OK)
		*err = *own;
	return err->status == CCP_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other crews change the values
static void add(void *context, uint64_t *values, size_t count)
{
	(void)context, (void)values, (void)count;
}

static bool open_reader(void *context, struct ccp_reader *reader, const char *path,
                        struct ccp_error *err)
{
	(void)context;
	return ccp_reader_open(reader, path, err);
}

static bool write_frame(void *context, struct ccp_writer *writer, const struct ccp_frame *frame,
                        struct ccp_error *err)
{
	(void)context;
	return ccp_write(writer, frame, err);
}

static bool regroup(void *context)
{
	(void)context;
	return true;
}

struct ccp_crew ccp_crew_of_one(void)
{
	return (struct ccp_crew){NULL,        true,    isatty(STDERR_FILENO), agree, add, open_reader,
	                         write_frame, regroup, ccp_io_open_writer};
}

bool ccp_crew_read(const struct ccp_crew *crew, struct ccp_reader *reader, struct ccp_frame *frame,
                   struct ccp_error *err)
{
	struct ccp_error own = {0};
	const bool found = ccp_read(reader, frame, &own);
	return crew->agree(crew->context, &own, err) && found;
}

bool ccp_crew_any(const struct ccp_crew *crew, bool holds)
{
	uint64_t count = holds;
	crew->add(crew->context, &count, 1);
	return count > 0;
}

uint64_t ccp_crew_fingerprint(const struct ccp_crew *crew, const struct ccp_frame *frame)
{
	uint64_t sum = ccp_frame_fingerprint(frame, crew->leads);
	crew->add(crew->context, &sum, 1);
	return sum;
}
