/* The vectors and matrices of an FCLIB file, checked as they are read. */
#pragma once

#include "formats/hdf5.h"
#include "sparse/matrix.h"

struct ccp_fclib_file {
	const struct ccp_hdf5 *hdf5;
	void *handle;
	const char *root; /* the group that names are within */
	struct ccp_error *err;
};

bool ccp_fclib_has(const struct ccp_fclib_file *f, const char *name);
bool ccp_fclib_integer(const struct ccp_fclib_file *f, const char *name, int64_t *value);

/* Finite reals, from ccp_alloc; NULL on failure. `*count` is how many there must be, or SIZE_MAX to
 * learn that. */
double *ccp_fclib_vector(const struct ccp_fclib_file *f, const char *name, size_t *count);

/* In any of the three storages. Free the entries in any case. */
bool ccp_fclib_matrix(const struct ccp_fclib_file *f, const char *name, size_t rows, size_t columns,
                      struct ccp_entries *entries);
