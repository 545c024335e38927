/* A sieve analysis as a CSV file. man/ccp-granular.7.md describes it. */
#pragma once

#include "formats/text_file.h"

#include <stddef.h>

struct ccp_sieve {
	double opening, passing;
	size_t line;
};

/* Start from zeros, and free the list even if reading fails. */
struct ccp_sieves {
	struct ccp_sieve *list; /* in the file's order and units */
	size_t count, capacity;
	double unit; /* of the openings, in metres; 0 if the file names none */
};

bool ccp_sieves_load(struct ccp_sieves *sieves, const char *path, struct ccp_encoding encoding,
                     struct ccp_error *err);
