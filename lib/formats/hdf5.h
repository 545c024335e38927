/* The module that reads and writes HDF5 files held in memory; see base/plugin.h. Paths are from the
 * root, without a leading slash. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum { CCP_HDF5_VERSION = 1 };

/* Integers are read as int64_t and written from uint32_t. A text has a NUL after its count. */
enum ccp_hdf5_kind { CCP_HDF5_INTEGER, CCP_HDF5_REAL, CCP_HDF5_TEXT };

struct ccp_hdf5 {
	int version;
	/* With no image, an empty file to write. NULL on failure. */
	void *(*open)(void *image, size_t size);
	void (*close)(void *file);
	bool (*has)(void *file, const char *path);
	/* A whole dataset, of any shape, from malloc. On failure NULL, and `why` completes a sentence
	 * about it. */
	void *(*read)(void *file, const char *path, enum ccp_hdf5_kind kind, size_t *count,
	              const char **why);
	/* Makes the groups on the way. */
	bool (*write)(void *file, const char *path, enum ccp_hdf5_kind kind, const void *values,
	              size_t count);
	void *(*image)(void *file, size_t *size); /* from malloc */
};

const struct ccp_hdf5 *ccp_hdf5_load(struct ccp_error *err);
