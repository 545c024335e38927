/* The module that reads and writes HDF5 files, held in memory or growing on disk; see
 * base/plugin.h. Paths are from the root, without a leading slash. */
#pragma once

#include "frame/table.h"

enum { CCP_HDF5_VERSION = 2 };

/* Integers are read as int64_t and written from uint32_t. A text has a NUL after its count. */
enum ccp_hdf5_kind { CCP_HDF5_INTEGER, CCP_HDF5_REAL, CCP_HDF5_TEXT };

/* A growing dataset is stored in pieces of at most this size, or else of one row. */
enum { CCP_HDF5_CHUNK_BYTES = 1 << 16 };

/* Rows of numbers. A width of 0 is one number a row, in a dataset of one dimension. */
struct ccp_hdf5_rows {
	enum ccp_type type;
	size_t count, width;
	const void *values;
};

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

	/* Empties the file of that name, to write it on disk. NULL on failure. */
	void *(*create)(const char *name);
	/* Makes the dataset, and the groups on the way, the first time. */
	bool (*append)(void *file, const char *path, struct ccp_hdf5_rows rows);
	/* These set an attribute of a group, which they make if need be. */
	bool (*label)(void *file, const char *group, const char *name, const char *text);
	bool (*number)(void *file, const char *group, const char *name, const int64_t *values,
	               size_t count);
	/* Leaves the file on disk whole. */
	bool (*flush)(void *file);
};

const struct ccp_hdf5 *ccp_hdf5_load(struct ccp_error *err);
