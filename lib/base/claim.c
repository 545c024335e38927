#include "base/claim.h"

#include "base/descriptor.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

/* Locks on a file start far past any data, clear of the ranges that MPI-IO locks. */
static const off_t first_lock_byte = (off_t)1 << 62;

static struct input {
	dev_t device;
	ino_t inode;
	char *path;
} * inputs;
static size_t input_count, input_capacity;
static struct ccp_claim *outputs;

static bool is_same(const struct stat *a, const struct stat *b)
{
	return a->st_mode != 0 && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_input(const struct stat *file)
{
	for (size_t i = 0; S_ISREG(file->st_mode) && i < input_count; i++)
		if (inputs[i].device == file->st_dev && inputs[i].inode == file->st_ino)
			return true;
	return false;
}

static bool refuse_input(const struct ccp_claim *claim, struct ccp_error *err)
{
	if (!claim->target)
		return CCP_FAIL_USAGE(err, "the output is redirected into an input file");
	return CCP_FAIL_USAGE(err, "%s is an input of this command: give the output another name",
	                      claim->name);
}

static bool look_up(const char *path, struct stat *file)
{
	return (path && strcmp(path, "-") != 0 ? stat(path, file) : fstat(STDIN_FILENO, file)) == 0;
}

bool ccp_claim_input(const char *path, struct ccp_error *err)
{
	struct stat file;
	if (!look_up(path, &file))
		return CCP_FAIL(err, "cannot read %s: %s", path ? path : "standard input", strerror(errno));
	if (!S_ISREG(file.st_mode))
		return true;
	for (const struct ccp_claim *claim = outputs; claim; claim = claim->next)
		if (is_same(&claim->file, &file) && !claim->may_be_input)
			return refuse_input(claim, err);
	if (is_input(&file))
		return true;
	char *copy = strdup(path ? path : "-");
	if (!copy || !ccp_reserve(&inputs, &input_capacity, input_count + 1, sizeof *inputs)) {
		free(copy);
		return CCP_FAIL_MEMORY(err);
	}
	inputs[input_count++] = (struct input){file.st_dev, file.st_ino, copy};
	return true;
}

const char *ccp_claimed_input(size_t index)
{
	return index < input_count ? inputs[index].path : NULL;
}

static struct flock range(short type, off_t start, off_t length)
{
	return (struct flock){.l_type = type, .l_start = start, .l_len = length};
}

/* False only if another holds it: a file system without locks must still take output. */
static bool set_lock(int fd, struct flock lock)
{
	return fcntl(fd, F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

static bool is_locked(int fd, off_t byte)
{
	struct flock lock = range(F_WRLCK, byte, 1);
	return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static bool refuse_second_writer(const struct ccp_claim *claim, struct ccp_error *err)
{
	return CCP_FAIL(err, "cannot write %s: another command is writing it", claim->name);
}

/* A target may not exist until the first frame is whole, so its name is locked: a byte of its
 * folder, which leaves nothing behind. A folder takes only shared locks, so two that come at once
 * see each other, and try again after different pauses. */
static bool lock_name(struct ccp_claim *claim, struct ccp_error *err)
{
	enum { TRIES = 4, LONGEST_PAUSE_US = 4000 };
	const char *leaf = strrchr(claim->target, '/') + 1;
	const off_t byte = (off_t)(XXH3_64bits(leaf, strlen(leaf)) >> 2);
	char *folder = strndup(claim->target, (size_t)(leaf - claim->target));
	if (!folder)
		return CCP_FAIL_MEMORY(err);
	claim->name_lock = open(folder, O_RDONLY | O_CLOEXEC);
	free(folder);
	const pid_t process = getpid();
	for (unsigned attempt = 0; attempt < TRIES; attempt++) {
		set_lock(claim->name_lock, range(F_RDLCK, byte, 1));
		if (!is_locked(claim->name_lock, byte))
			return true;
		set_lock(claim->name_lock, range(F_UNLCK, byte, 1));
		usleep((useconds_t)(XXH3_64bits_withSeed(&process, sizeof process, attempt) %
		                    LONGEST_PAUSE_US));
	}
	return refuse_second_writer(claim, err);
}

/* Many jobs may append their lines to one table, so each of those takes only a byte of its own. */
static struct flock file_range(const struct ccp_claim *claim, short type)
{
	return claim->shares_file ? range(type, first_lock_byte + getpid(), 1)
	                          : range(type, first_lock_byte, 0);
}

static void unlock_file(struct ccp_claim *claim)
{
	if (claim->file_lock < 0)
		return;
	/* A shell that redirected the output shares the lock, and outlives us. */
	set_lock(claim->file_lock, file_range(claim, F_UNLCK));
	close(claim->file_lock);
	claim->file_lock = -1;
}

bool ccp_claim_lock(struct ccp_claim *claim, int fd, struct ccp_error *err)
{
	unlock_file(claim);
	claim->file_lock = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	return set_lock(claim->file_lock, file_range(claim, F_WRLCK)) ||
	       refuse_second_writer(claim, err);
}

/* The file's own lock is the one that another name, a redirection or another machine sees. */
static bool lock_target(struct ccp_claim *claim, struct ccp_error *err)
{
	if (!lock_name(claim, err))
		return false;
	const int fd = open(claim->target, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return errno == ENOENT ||
		       CCP_FAIL(err, "cannot write %s: %s", claim->name, strerror(errno));
	const bool ok = ccp_claim_lock(claim, fd, err);
	close(fd);
	return ok;
}

static bool lock_descriptor(struct ccp_claim *claim, int fd, struct ccp_error *err)
{
	claim->shares_file = fcntl(fd, F_GETFL) & O_APPEND;
	return !S_ISREG(claim->file.st_mode) || ccp_claim_lock(claim, fd, err);
}

static bool check_unshared(const struct ccp_claim *claim, struct ccp_error *err)
{
	const bool would_mix = S_ISREG(claim->file.st_mode) || S_ISFIFO(claim->file.st_mode);
	for (const struct ccp_claim *other = outputs; other; other = other->next)
		if ((would_mix && is_same(&claim->file, &other->file)) ||
		    (claim->target && other->target && strcmp(claim->target, other->target) == 0))
			return CCP_FAIL_USAGE(err, "two outputs of this command are one file: %s",
			                      claim->target ? claim->name : other->name);
	return !is_input(&claim->file) || refuse_input(claim, err);
}

struct ccp_claim *ccp_claim_output(const char *name, const char *target, int fd,
                                   struct ccp_error *err)
{
	struct ccp_claim *claim = malloc(sizeof *claim);
	if (!claim) {
		ccp_error_set(err, CCP_FAILED, "out of memory");
		return NULL;
	}
	*claim = (struct ccp_claim){outputs, name, target, .name_lock = -1, .file_lock = -1};
	if (target)
		stat(target, &claim->file);
	else
		fstat(fd, &claim->file);
	const bool ok = check_unshared(claim, err) &&
	                (target ? lock_target(claim, err) : lock_descriptor(claim, fd, err));
	outputs = claim;
	if (!ok)
		ccp_claim_release(claim);
	return ok ? claim : NULL;
}

bool ccp_claim_is_file(const struct ccp_claim *claim, const char *path)
{
	struct stat file;
	return look_up(path, &file) && S_ISREG(file.st_mode) && is_same(&claim->file, &file);
}

int ccp_claim_peek(const struct ccp_claim *claim)
{
	const struct ccp_alias alias = ccp_alias_of(claim->file_lock);
	return open(claim->target ? claim->target : alias.path, O_RDONLY | O_CLOEXEC);
}

const struct ccp_claim *ccp_claims(void)
{
	return outputs;
}

void ccp_claim_release(struct ccp_claim *claim)
{
	if (!claim)
		return;
	struct ccp_claim **link = &outputs;
	while (*link != claim)
		link = &(*link)->next;
	*link = claim->next;
	unlock_file(claim);
	if (claim->name_lock >= 0)
		close(claim->name_lock);
	free(claim);
}
