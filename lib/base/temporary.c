#include "base/temporary.h"

#include "base/descriptor.h"
#include "base/memory.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

static char *_Atomic names[16];

static void unlink_all(void)
{
	for (size_t i = 0; i < CCP_COUNT(names); i++) {
		const char *name = names[i];
		if (name)
			unlink(name);
	}
}

// NOLINTNEXTLINE(readability-non-const-parameter): the list keeps it
static bool swap_listed(const char *old, char *name)
{
	for (size_t i = 0; i < CCP_COUNT(names); i++)
		if (names[i] == old) {
			names[i] = name;
			return true;
		}
	return false;
}

static void forget(char **name)
{
	swap_listed(*name, NULL);
	free(*name);
	*name = NULL;
}

/* The name is listed before the file has it, so no signal can come in between. With 64 random bits
 * it is nobody else's. */
static bool invent(const char *folder, char **name)
{
	unsigned long long bits = 0;
	char *path = NULL;
	if (getentropy(&bits, sizeof bits) != 0 || asprintf(&path, "%s/.ccp-%016llx", folder, bits) < 0)
		return false;
	ccp_signals_before_death(unlink_all);
	if (!swap_listed(NULL, path)) {
		free(path);
		errno = EMFILE;
		return false;
	}
	*name = path;
	return true;
}

static bool link_as(int fd, const char *path)
{
	const struct ccp_alias alias = ccp_alias_of(fd);
	return linkat(AT_FDCWD, alias.path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

const char *ccp_temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");
	return folder && *folder ? folder : P_tmpdir;
}

int ccp_temporary_open(const char *folder, char **name)
{
	*name = NULL;
	int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (fd >= 0) {
		/* Without /proc it could never be given a name. */
		const struct ccp_alias alias = ccp_alias_of(fd);
		if (access(alias.path, F_OK) == 0)
			return fd;
		close(fd);
	}
	if (!invent(folder, name))
		return -1;
	fd = open(*name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
	if (fd < 0)
		forget(name);
	return fd;
}

bool ccp_temporary_name(int fd, const char *folder, char **name)
{
	if (!*name && invent(folder, name) && !link_as(fd, *name))
		forget(name);
	return *name != NULL;
}

bool ccp_temporary_keep(int fd, const char *folder, char **name, const char *target)
{
	/* A link cannot replace a file, so that takes a name and a rename. */
	if (!*name && link_as(fd, target))
		return true;
	if (!ccp_temporary_name(fd, folder, name) || rename(*name, target) != 0)
		return false;
	forget(name);
	return true;
}

void ccp_temporary_unlink(char **name)
{
	if (!*name)
		return;
	const int cause = errno;
	unlink(*name);
	forget(name);
	errno = cause;
}
