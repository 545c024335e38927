#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote users' text, which must not break the line or drive the terminal. */
static void make_one_line(char *text)
{
	for (; *text; text++)
		if ((unsigned char)*text < ' ' || *text == '\x7f')
			*text = '?';
}

void ccp_error_set(struct ccp_error *err, enum ccp_status status, const char *format, ...)
{
	if (err->status != CCP_OK)
		return;
	va_list args;
	va_start(args, format);
	vsnprintf(err->message, sizeof err->message, format, args);
	va_end(args);
	make_one_line(err->message);
	err->status = status;
}

void ccp_error_prefix(struct ccp_error *err, const char *format, ...)
{
	char context[sizeof err->message / 2];
	va_list args;
	va_start(args, format);
	vsnprintf(context, sizeof context, format, args);
	va_end(args);

	const struct ccp_error cause = *err;
	err->status = CCP_OK;
	ccp_error_set(err, cause.status, "%s: %s", context, cause.message);
}

int ccp_error_report(const char *program, const struct ccp_error *err)
{
	if (err->status != CCP_OK && err->message[0])
		fprintf(stderr, "%s: %s\n", program, err->message);
	return (int)err->status;
}
