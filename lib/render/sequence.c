#include "render/sequence.h"

#include "render/encode.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct parts {
	int before, digits;
	const char *letter;
};

static struct parts parts_of(const char *pattern)
{
	const char *mark = strchrnul(pattern, '%');
	const bool padded = mark[0] && mark[1] == '0' && mark[2] >= '1' && mark[2] <= '9';
	return (struct parts){(int)(mark - pattern), padded ? mark[2] - '0' : 0,
	                      mark + (padded ? 3 : mark[0] != '\0')};
}

bool ccp_sequence_is_pattern(const char *pattern)
{
	const char *letter = parts_of(pattern).letter;
	return *letter == 'd' && !strchr(letter, '%');
}

char *ccp_sequence_name(const char *pattern, uint64_t number)
{
	const struct parts parts = parts_of(pattern);
	char *name = NULL;
	return asprintf(&name, "%.*s%0*" PRIu64 "%s", parts.before, pattern, parts.digits, number,
	                parts.letter + 1) < 0
	           ? NULL
	           : name;
}

uint64_t ccp_sequence_end(const char *pattern, uint64_t first)
{
	for (;; first++) {
		char *path = ccp_sequence_name(pattern, first);
		const bool exists = path && access(path, F_OK) == 0;
		free(path);
		if (!exists)
			return first;
	}
}

bool ccp_sequence_clear(const char *pattern, uint64_t first, uint64_t end, bool links_too,
                        struct ccp_error *err)
{
	for (; first < end && err->status == CCP_OK; first++) {
		struct stat status;
		char *path = ccp_sequence_name(pattern, first);
		if (!path)
			return CCP_FAIL_MEMORY(err);
		if ((links_too ? stat : lstat)(path, &status) == 0 && S_ISREG(status.st_mode) &&
		    ccp_png_is_ours(path) && unlink(path) != 0)
			ccp_error_set(err, CCP_FAILED, "cannot remove the old picture %s: %s", path,
			              strerror(errno));
		free(path);
	}
	return err->status == CCP_OK;
}
