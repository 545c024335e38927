/* Input bytes from a file, a pipe or memory. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Stands in for a source's descriptor. */
struct ccp_medium {
	/* Returns the count read: 0 at the end, or with `err` set. */
	size_t (*read)(struct ccp_medium *medium, uint64_t offset, void *bytes, size_t size,
	               struct ccp_error *err);
	void (*close)(struct ccp_medium *medium);
	bool can_seek; /* otherwise each read follows on from the last */
	uint64_t size; /* if it can */
};

struct ccp_source {
	int fd;           /* -1 for memory */
	const char *name; /* for messages */
	bool owns_fd;
	struct ccp_medium *medium; /* optional; closed with the source */
	uint64_t offset;           /* bytes handed out so far */
	const char *next, *end;
	char buffer[8192];
};

/* NULL or "-" is standard input. Refuses a file that is an output of this process. */
bool ccp_source_open(struct ccp_source *source, const char *path, struct ccp_error *err);

/* Neither takes ownership. */
void ccp_source_from_fd(struct ccp_source *source, int fd, const char *name);
void ccp_source_from_memory(struct ccp_source *source, const void *bytes, size_t size,
                            const char *name);

/* Whether it is a pipe or a socket, whose bytes may come from any file. */
bool ccp_source_is_stream(const struct ccp_source *source);

/* Blocks until a byte can be read. False at the end of the input, or with `err` set. */
bool ccp_source_wait(struct ccp_source *source, struct ccp_error *err);

/* Returns the count read: less than `size` at the end of the input, or with `err` set. */
size_t ccp_source_read(struct ccp_source *source, void *bytes, size_t size, struct ccp_error *err);

/* Goes to any offset, if the medium can seek, and otherwise forwards only. False if the input ends
 * before it, or with `err` set. */
bool ccp_source_seek(struct ccp_source *source, uint64_t offset, struct ccp_error *err);

void ccp_source_close(struct ccp_source *source);
