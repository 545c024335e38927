/* The processes that carry out one run, each with a share of every frame. They make these calls
 * together. */
#pragma once

#include "step/io.h"

struct ccp_crew {
	void *context;
	bool leads;      /* one does, and it alone opens the output */
	bool is_watched; /* it leads, and its standard error shows on a terminal */

	/* Gives all the first of their `own` errors, and returns whether `err` is still clear. */
	bool (*agree)(void *context, const struct ccp_error *own, struct ccp_error *err);
	/* Each value becomes its sum over the crew, modulo 2^64. */
	void (*add)(void *context, uint64_t *values, size_t count);
	bool (*open_reader)(void *context, struct ccp_reader *reader, const char *path,
	                    struct ccp_error *err);
	bool (*write)(void *context, struct ccp_writer *writer, const struct ccp_frame *frame,
	              struct ccp_error *err);

	/* After a failure: whether all have failed, and can work together once they clear their errors.
	 */
	bool (*regroup)(void *context);

	/* The leader's alone. */
	bool (*open_writer)(const struct ccp_io *io, struct ccp_writer *writer, struct ccp_error *err);
};

struct ccp_crew ccp_crew_of_one(void);

/* As ccp_read, but it fails for all if it fails for one. */
bool ccp_crew_read(const struct ccp_crew *crew, struct ccp_reader *reader, struct ccp_frame *frame,
                   struct ccp_error *err);

bool ccp_crew_any(const struct ccp_crew *crew, bool holds);

/* Of the whole frame that the crew shares: see frame/hash.h. */
uint64_t ccp_crew_fingerprint(const struct ccp_crew *crew, const struct ccp_frame *frame);
