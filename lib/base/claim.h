/* The files that this process reads and writes, known by device and inode, so that no name, link or
 * redirection hides that an output is an input. Advisory locks keep other writers off an output. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <sys/stat.h>

/* An open output. */
struct ccp_claim {
	struct ccp_claim *next;
	const char *name;   /* for messages */
	const char *target; /* the absolute path that will be replaced; NULL for a descriptor */
	struct stat file;   /* what is there already; all zeros if nothing is */
	bool may_be_input;  /* the tool knows, and sees to it that nothing is lost */
	bool is_for_frames;
	bool shares_file;         /* with others who append to it */
	int name_lock, file_lock; /* descriptors, or -1 */
};

/* Fails if the file is missing, or is an output of this process. It stays an input until the
 * process ends. NULL or "-" is standard input. */
bool ccp_claim_input(const char *path, struct ccp_error *err);

/* The paths of the ordinary files among those, in order, and then NULL. */
const char *ccp_claimed_input(size_t index);

/* Takes the file at `target`, which need not exist, or else the one open as `fd`. NULL with `err`
 * set if it is an input, or has another writer. The texts are not copied. */
struct ccp_claim *ccp_claim_output(const char *name, const char *target, int fd,
                                   struct ccp_error *err);

/* Keeps other writers off the file that is open as `fd`, in place of the one before. */
bool ccp_claim_lock(struct ccp_claim *claim, int fd, struct ccp_error *err);

/* Whether the output is the file at `path`. */
bool ccp_claim_is_file(const struct ccp_claim *claim, const char *path);

/* Opens what is there now, for reading; -1 if that cannot be done. */
int ccp_claim_peek(const struct ccp_claim *claim);

/* The first of the open outputs, or NULL. */
const struct ccp_claim *ccp_claims(void);

/* Takes NULL too. */
void ccp_claim_release(struct ccp_claim *claim);
