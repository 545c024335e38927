#include "formats/plain_names.h"

#include "base/memory.h"
#include "formats/headings.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The bytes of a space or line break of Unicode that starts here, or 0. */
static size_t wide_space(const char *text)
{
	static const char *const spaces[] = {"\xc2\x85", "\u00a0", "\u1680", "\u2028",
	                                     "\u2029",   "\u202f", "\u205f", "\u3000"};
	for (size_t i = 0; i < CCP_COUNT(spaces); i++)
		if (strncmp(text, spaces[i], strlen(spaces[i])) == 0)
			return strlen(spaces[i]);
	const bool en_to_hair = strncmp(text, "\xe2\x80", 2) == 0 && (unsigned char)text[2] >= 0x80 &&
	                        (unsigned char)text[2] <= 0x8a;
	return en_to_hair ? 3 : 0;
}

void ccp_make_plain(char *text)
{
	if (*text && strchr("=+-@", *text))
		*text = '_';
	for (; *text; text++)
		if ((unsigned char)*text <= ' ' || strchr("\"',;#\x7f", *text))
			*text = '_';
		else
			memset(text, '_', wide_space(text));
}

static bool is_free(const char *name, const struct ccp_column *columns, size_t count)
{
	if (ccp_heading_is_taken(name, columns[count].width, CCP_IN_DUMP))
		return false;
	for (size_t i = 0; i < count; i++)
		if (strcasecmp(name, columns[i].name) == 0)
			return false;
	return true;
}

static void rename_last(struct ccp_column *columns, size_t last)
{
	char *name = columns[last].name;
	for (char *c = name; *c; c++)
		if (!isalnum((unsigned char)*c))
			*c = '_';
	char plain[CCP_NAME_SIZE];
	memcpy(plain, name, sizeof plain);
	if (!is_free(name, columns, last))
		snprintf(name, CCP_NAME_SIZE, "user_%.100s", plain);
	for (unsigned copy = 2; !is_free(name, columns, last); copy++)
		snprintf(name, CCP_NAME_SIZE, "user%u_%.100s", copy, plain);
}

struct ccp_column *ccp_plain_columns(const struct ccp_frame *frame, size_t *count,
                                     struct ccp_error *err)
{
	const struct ccp_table *bodies = &frame->tables[CCP_BODIES];
	struct ccp_column *columns = ccp_alloc(bodies->count, sizeof *columns);
	*count = 0;
	if (!columns)
		ccp_error_set(err, CCP_FAILED, "out of memory");
	for (size_t i = 0; columns && i < bodies->count; i++) {
		const struct ccp_column *column = &bodies->columns[i];
		if (column->type == CCP_TEXT || ccp_column_is_known(CCP_BODIES, column->name))
			continue;
		columns[*count] = *column;
		rename_last(columns, (*count)++);
	}
	return columns;
}
