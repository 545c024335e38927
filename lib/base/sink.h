/* Output that loses nothing: a file is replaced only by whole records, and never ends in a torn
 * one. */
#pragma once

#include "base/claim.h"

#include <stddef.h>
#include <sys/types.h>

struct ccp_sink {
	int fd;
	const char *name; /* for messages */
	char *target;     /* the file to replace; NULL when writing in place */
	char *folder;     /* the target's */
	char *temporary;  /* the name of the provisional file, if it has one */
	off_t committed;  /* where the last whole record ends; -1 if the output cannot be cut back */
	bool is_file, is_pipe, is_terminal;
	bool is_provisional;   /* `fd` is a temporary file, to take the target's place at a commit */
	bool replace_at_close; /* the target is an input, and only a full success replaces it */
	bool owns_fd, uncommitted;
	bool is_unsynced, is_name_unsynced;
	double next_sync;        /* by ccp_seconds */
	struct ccp_claim *claim; /* NULL unless ccp_sink_open made it */
	size_t buffered;
	char buffer[32768];
};

/* NULL or "-" is standard output. Follows links, and refuses a file that is an input or has another
 * writer. Changes no file until the first write. */
bool ccp_sink_open(struct ccp_sink *sink, const char *path, struct ccp_error *err);

/* Frames cannot share a file with another's appends, and are synced to the disk as they come. */
bool ccp_sink_expect_frames(struct ccp_sink *sink, struct ccp_error *err);

/* Carries on in the target itself, after cutting it to `length` bytes. */
bool ccp_sink_reopen(struct ccp_sink *sink, off_t length, struct ccp_error *err);

bool ccp_sink_write(struct ccp_sink *sink, const void *bytes, size_t size, struct ccp_error *err);
bool ccp_sink_print(struct ccp_sink *sink, struct ccp_error *err, const char *format, ...)
	CCP_PRINTF(3, 4);

/* Hands a pipe the pages themselves. They must not change until ccp_sink_settle returns. */
bool ccp_sink_lend(struct ccp_sink *sink, const void *bytes, size_t size, struct ccp_error *err);
void ccp_sink_settle(const struct ccp_sink *sink);

/* Ends a record: flushes it and, the first time, replaces the target. */
bool ccp_sink_commit(struct ccp_sink *sink, struct ccp_error *err);

/* Stores committed frames on the disk, unless that was done too lately. A commit does so too. */
bool ccp_sink_sync(struct ccp_sink *sink, struct ccp_error *err);

/* Has the next commit synced, however soon it comes. */
static inline void ccp_sink_hasten_sync(struct ccp_sink *sink)
{
	sink->next_sync = 0;
}

/* Commits if `err` is clear, and otherwise drops what is uncommitted. True if `err` ends clear. */
bool ccp_sink_close(struct ccp_sink *sink, struct ccp_error *err);

/* Fewer, larger transfers; does nothing unless `fd` is a pipe. */
void ccp_pipe_widen(int fd);
