#include "render/sequence.h"

#include "render/encode.h"

#include <errno.h>
#include <glob.h>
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

/* For glob(3), to be freed. */
static char *wildcard_of(const char *pattern)
{
	char *wildcard = malloc(2 * strlen(pattern) + 1);
	char *to = wildcard;
	for (const char *from = pattern; to && *from; from++) {
		if (strchr("*?[\\", *from))
			*to++ = '\\';
		*to++ = *from == '%' ? '*' : *from;
		from = *from == '%' ? parts_of(pattern).letter : from;
	}
	if (to)
		*to = '\0';
	return wildcard;
}

static bool is_member(const char *pattern, const char *path, uint64_t first)
{
	const char *digits = path + parts_of(pattern).before;
	const int count = (int)(strlen(digits) - strlen(parts_of(pattern).letter + 1));
	char text[32];
	snprintf(text, sizeof text, "%.*s", count, digits);
	const uint64_t number = strtoull(text, NULL, 10);
	char *name = ccp_sequence_name(pattern, number);
	const bool is_named_so = name && strcmp(name, path) == 0;
	free(name);
	return is_named_so && number >= first;
}

bool ccp_sequence_clear(const char *pattern, uint64_t first, bool links_too, struct ccp_error *err)
{
	glob_t found = {0};
	char *wildcard = wildcard_of(pattern);
	bool ok =
		(wildcard && glob(wildcard, GLOB_NOSORT | GLOB_PERIOD, NULL, &found) != GLOB_NOSPACE) ||
		CCP_FAIL_MEMORY(err);
	for (size_t i = 0; ok && i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];
		struct stat status;
		if (is_member(pattern, path, first) && (links_too ? stat : lstat)(path, &status) == 0 &&
		    S_ISREG(status.st_mode) && ccp_png_is_ours(path) && unlink(path) != 0)
			ok = CCP_FAIL(err, "cannot remove the old picture %s: %s", path, strerror(errno));
	}
	globfree(&found);
	free(wildcard);
	return ok;
}
