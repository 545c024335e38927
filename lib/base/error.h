/* The library reports a failure as `false` plus one line of text; only tools exit. */
#pragma once

#include <stdbool.h>

/* The values are the tools' exit statuses. */
enum ccp_status { CCP_OK = 0, CCP_FAILED = 1, CCP_USAGE = 2, CCP_UNCONVERGED = 3 };

struct ccp_error {
	enum ccp_status status;
	char message[1024];
};

#define CCP_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* Keeps the first error: later ones are its consequences. */
void ccp_error_set(struct ccp_error *err, enum ccp_status status, const char *format, ...)
	CCP_PRINTF(3, 4);

/* Puts "context: " before the message. */
void ccp_error_prefix(struct ccp_error *err, const char *format, ...) CCP_PRINTF(2, 3);

/* Prints "program: message" if there is an error, and returns the exit status. */
int ccp_error_report(const char *program, const struct ccp_error *err);

/* For `return CCP_FAIL(err, ...)`. Macros, so that static analysis sees the `false`. */
#define CCP_FAIL(err, ...) (ccp_error_set(err, CCP_FAILED, __VA_ARGS__), false)
#define CCP_FAIL_USAGE(err, ...) (ccp_error_set(err, CCP_USAGE, __VA_ARGS__), false)
#define CCP_FAIL_MEMORY(err) CCP_FAIL(err, "out of memory")
