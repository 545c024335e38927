#include "formats/fclib_data.h"

#include "frame/frame.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 96, BY_COLUMNS = -1, BY_ROWS = -2 };

static const char *path_of(const struct ccp_fclib_file *f, const char *name,
                           char path[static PATH_SIZE])
{
	snprintf(path, PATH_SIZE, "%.48s/%.32s", f->root, name);
	return path;
}

bool ccp_fclib_has(const struct ccp_fclib_file *f, const char *name)
{
	char path[PATH_SIZE];
	return f->hdf5->has(f->handle, path_of(f, name, path));
}

static void *read_dataset(const struct ccp_fclib_file *f, const char *name, enum ccp_hdf5_kind kind,
                          size_t *count)
{
	char path[PATH_SIZE];
	const char *why = "";
	void *values = f->hdf5->read(f->handle, path_of(f, name, path), kind, count, &why);
	if (!values)
		ccp_error_set(f->err, CCP_FAILED, "/%s %s", path, why);
	return values;
}

bool ccp_fclib_integer(const struct ccp_fclib_file *f, const char *name, int64_t *value)
{
	size_t count = 0;
	int64_t *values = read_dataset(f, name, CCP_HDF5_INTEGER, &count);
	const bool ok =
		values && (count == 1 || CCP_FAIL(f->err, "/%s/%s must be one number", f->root, name));
	if (ok)
		*value = *values;
	free(values);
	return ok;
}

static bool check_finite(const struct ccp_fclib_file *f, const char *name, const double *values,
                         size_t count)
{
	for (size_t k = 0; k < count; k++)
		if (!isfinite(values[k]))
			return CCP_FAIL(f->err, "/%s/%s: value %zu is not finite", f->root, name, k);
	return true;
}

double *ccp_fclib_vector(const struct ccp_fclib_file *f, const char *name, size_t *count)
{
	size_t found = 0;
	double *values = read_dataset(f, name, CCP_HDF5_REAL, &found);
	const bool ok = values &&
	                (*count == SIZE_MAX || found == *count ||
	                 CCP_FAIL(f->err, "/%s/%s has %zu values, but the problem's sizes call for %zu",
	                          f->root, name, found, *count)) &&
	                check_finite(f, name, values, found);
	double *aligned = ok ? ccp_alloc(found, sizeof *aligned) : NULL;
	if (aligned)
		memcpy(aligned, values, found * sizeof *aligned);
	else
		ccp_error_set(f->err, CCP_FAILED, "out of memory");
	*count = found;
	free(values);
	return aligned;
}

struct stored {
	int64_t rows, columns, storage;
	int64_t *p, *i;
	double *x;
	size_t p_count, i_count, x_count;
};

/* `nzmax` is only a capacity, so the count comes from `nz` or the last pointer. */
static bool count_entries(const struct ccp_fclib_file *f, const struct stored *s, size_t *count)
{
	const size_t lines = (size_t)(s->storage == BY_ROWS ? s->rows : s->columns);
	if (s->storage < BY_ROWS)
		return CCP_FAIL(f->err, "/%s/nz is %" PRId64 ", which names no storage", f->root,
		                s->storage);
	if (s->p_count < (s->storage < 0 ? lines + 1 : (size_t)s->storage))
		return CCP_FAIL(f->err, "/%s/p is too short, with %zu values", f->root, s->p_count);
	for (size_t k = 0; s->storage < 0 && k <= lines; k++)
		if (k ? s->p[k] < s->p[k - 1] : s->p[0] != 0)
			return CCP_FAIL(f->err, "/%s/p must rise from 0, and value %zu does not", f->root, k);
	*count = (size_t)(s->storage < 0 ? s->p[lines] : s->storage);
	return (*count <= s->i_count && *count <= s->x_count && *count <= CCP_MOST_ROWS / 2) ||
	       CCP_FAIL(f->err, "/%s has %zu entries, but %zu values in i and %zu in x", f->root,
	                *count, s->i_count, s->x_count);
}

/* Triplets have their columns in p, as in CSparse, though fclib.h says otherwise. */
static bool list_entries(const struct ccp_fclib_file *f, const struct stored *s,
                         struct ccp_entries *e)
{
	int64_t line = 0;
	for (size_t k = 0; k < e->count; k++) {
		while (s->storage < 0 && (int64_t)k >= s->p[line + 1])
			line++;
		const int64_t outer = s->storage < 0 ? line : s->p[k];
		const int64_t row = s->storage == BY_ROWS ? outer : s->i[k];
		const int64_t column = s->storage == BY_ROWS ? s->i[k] : outer;
		if (row < 0 || row >= s->rows || column < 0 || column >= s->columns)
			return CCP_FAIL(f->err,
			                "/%s: entry %zu is out of range, at row %" PRId64 " and column %" PRId64
			                " of %" PRId64 " by %" PRId64,
			                f->root, k, row, column, s->rows, s->columns);
		e->row[k] = (uint32_t)row;
		e->column[k] = (uint32_t)column;
		e->value[k] = s->x[k];
	}
	return check_finite(f, "x", e->value, e->count);
}

static bool read_stored(const struct ccp_fclib_file *f, size_t rows, size_t columns,
                        struct stored *s)
{
	if (!ccp_fclib_integer(f, "m", &s->rows) || !ccp_fclib_integer(f, "n", &s->columns) ||
	    !ccp_fclib_integer(f, "nz", &s->storage))
		return false;
	if ((size_t)s->rows != rows || (size_t)s->columns != columns)
		return CCP_FAIL(f->err,
		                "/%s is %" PRId64 " by %" PRId64 ", but the vectors call for %zu by %zu",
		                f->root, s->rows, s->columns, rows, columns);
	s->p = read_dataset(f, "p", CCP_HDF5_INTEGER, &s->p_count);
	s->i = read_dataset(f, "i", CCP_HDF5_INTEGER, &s->i_count);
	s->x = read_dataset(f, "x", CCP_HDF5_REAL, &s->x_count);
	return s->p && s->i && s->x;
}

bool ccp_fclib_matrix(const struct ccp_fclib_file *f, const char *name, size_t rows, size_t columns,
                      struct ccp_entries *entries)
{
	char path[PATH_SIZE];
	const struct ccp_fclib_file group = {f->hdf5, f->handle, path_of(f, name, path), f->err};
	struct stored s = {0};
	size_t count = 0;
	const bool ok = read_stored(&group, rows, columns, &s) && count_entries(&group, &s, &count) &&
	                (ccp_entries_open(entries, count) || CCP_FAIL_MEMORY(f->err)) &&
	                list_entries(&group, &s, entries);
	free(s.p);
	free(s.i);
	free(s.x);
	return ok;
}
