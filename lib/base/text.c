#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMPARED = 64 };

bool ccp_parse_real(const char *text, double *value)
{
	char *end = NULL;
	*value = strtod(text, &end);
	return end != text && *end == '\0' && isfinite(*value);
}

bool ccp_parse_integer(const char *text, int64_t *value)
{
	char *end = NULL;
	errno = 0;
	*value = strtoll(text, &end, 10);
	if (end != text && *end == '\0')
		return errno == 0;

	double real = 0;
	if (!ccp_parse_real(text, &real) || real != floor(real) || fabs(real) > 0x1p53)
		return false;
	*value = (int64_t)real;
	return true;
}

int ccp_name_index(const char *const *names, const char *name)
{
	for (int i = 0; names[i]; i++)
		if (strcmp(names[i], name) == 0)
			return i;
	return -1;
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b)
{
	const size_t rows = strnlen(a, LONGEST_COMPARED);
	const size_t columns = strnlen(b, LONGEST_COMPARED);
	size_t row[LONGEST_COMPARED + 1] = {0};
	for (size_t j = 0; j <= columns; j++)
		row[j] = j;
	for (size_t i = 1; i <= rows; i++) {
		size_t diagonal = row[0];
		row[0] = i;
		for (size_t j = 1; j <= columns; j++) {
			const size_t replaced = diagonal + (a[i - 1] != b[j - 1]);
			diagonal = row[j];
			row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
		}
	}
	return row[columns];
}

const char *ccp_nearest_name(const char *const *names, const char *typed)
{
	const char *nearest = NULL;
	size_t least = SIZE_MAX;
	for (; *names; names++) {
		const size_t distance = edit_distance(*names, typed);
		if (distance < least) {
			least = distance;
			nearest = *names;
		}
	}
	return nearest;
}

const char *ccp_join_names(const char *const *names, const char *separator, char *text, size_t size)
{
	size_t used = 0;
	text[0] = '\0';
	for (size_t i = 0; names[i] && used < size; i++)
		used += (size_t)snprintf(text + used, size - used, "%s%s", i ? separator : "", names[i]);
	return text;
}
