/* Each equality becomes a row after the contacts, with only a normal part. */
#include "formats/fclib.h"

#include "base/source.h"
#include "formats/fclib_data.h"
#include "frame/check.h"
#include "frame/views.h"
#include "sparse/global.h"
#include "sparse/pose.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 65535 };

static bool refuse_unsupported(const struct ccp_fclib_file *f)
{
	int64_t dimensions = 0;
	if (!ccp_fclib_integer(f, "spacedim", &dimensions))
		return false;
	if (dimensions == 2)
		return CCP_FAIL(f->err, "2D problems (spacedim 2) are not supported");
	return dimensions == 3 ||
	       CCP_FAIL(f->err, "/%s/spacedim is %" PRId64 ", not 3", f->root, dimensions);
}

/* Impulses are per step, and a step is taken as 1, so that they show as they are. */
static bool start_frame(struct ccp_frame *frame, size_t rows, struct ccp_error *err)
{
	if (!ccp_table_create(frame, CCP_WORLD, 1, err) ||
	    !ccp_table_create(frame, CCP_BODIES, 0, err) ||
	    !ccp_table_create(frame, CCP_CONTACTS, 0, err) || !ccp_add(frame, CCP_CONTACT_R, err) ||
	    !ccp_add(frame, CCP_CONTACT_ARM, err) || !ccp_add(frame, CCP_CONTACT_FRICTION, err) ||
	    !ccp_table_create(frame, CCP_PROBLEM, rows, err))
		return false;
	frame->stage = CCP_ASSEMBLED;
	*(double *)ccp_get(frame, CCP_WORLD_TIME_STEP) = 1;
	*(double *)ccp_get(frame, CCP_WORLD_IMPULSE_STEP) = 1;
	*(vec3 *)ccp_get(frame, CCP_WORLD_GRAVITY) = vec_of(0, 0, 0);
	*(int64_t *)ccp_get(frame, CCP_WORLD_SEED) = 0;
	memset(ccp_get(frame, CCP_PROBLEM_IMPULSE), 0, rows * sizeof(vec3));
	memset(ccp_get(frame, CCP_PROBLEM_FRICTION), 0, rows * sizeof(double));
	return true;
}

static size_t equalities_of(const struct ccp_frame *frame)
{
	return ccp_rows(frame, CCP_PROBLEM) - ccp_imported_contacts(frame);
}

/* Any of their datasets calls for all the others. */
static bool count_equalities(const struct ccp_fclib_file *f, bool local, size_t *count)
{
	*count = 0;
	if (!(local ? ccp_fclib_has(f, "V") || ccp_fclib_has(f, "R") : ccp_fclib_has(f, "G")))
		return true;
	*count = SIZE_MAX;
	free(ccp_fclib_vector(f, local ? "vectors/s" : "vectors/b", count));
	return f->err->status == CCP_OK;
}

static bool read_rows(const struct ccp_fclib_file *f, struct ccp_frame *frame, size_t equalities)
{
	size_t contacts = SIZE_MAX;
	double *friction = ccp_fclib_vector(f, "vectors/mu", &contacts);
	bool ok = friction != NULL;
	for (size_t c = 0; ok && c < contacts; c++)
		ok = friction[c] >= 0 ||
		     CCP_FAIL(f->err, "/%s/vectors/mu: value %zu is negative", f->root, c);
	ok = ok && start_frame(frame, contacts + equalities, f->err);
	if (ok)
		memcpy(ccp_get(frame, CCP_PROBLEM_FRICTION), friction, contacts * sizeof *friction);
	free(friction);
	int32_t *equality = ok && equalities ? ccp_add(frame, CCP_PROBLEM_EQUALITY, f->err) : NULL;
	for (size_t row = 0; equality && row < contacts + equalities; row++)
		equality[row] = row >= contacts;
	return f->err->status == CCP_OK;
}

/* Fills a column from two vectors: the contacts', and any equalities'. */
static bool read_triples(const struct ccp_fclib_file *f, const char *of_contacts,
                         const char *of_equalities, const struct ccp_frame *frame, vec3 *to)
{
	const size_t contacts = ccp_imported_contacts(frame);
	size_t sizes[] = {3 * contacts, equalities_of(frame)};
	double *first = to ? ccp_fclib_vector(f, of_contacts, &sizes[0]) : NULL;
	double *second = first && sizes[1] ? ccp_fclib_vector(f, of_equalities, &sizes[1]) : NULL;
	const bool ok = first && f->err->status == CCP_OK;
	if (ok)
		memcpy(to, first, contacts * sizeof *to);
	for (size_t k = 0; second && k < sizes[1]; k++)
		to[contacts + k] = vec_of(second[k], 0, 0);
	free(first);
	free(second);
	return ok;
}

/* Appends entries whose columns count equalities, and with `both` whose rows do too. With
 * `mirrored` each also goes across the diagonal. */
static bool append_equalities(struct ccp_entries *to, const struct ccp_entries *more,
                              size_t contacts, bool both, bool mirrored)
{
	struct ccp_entries all;
	const bool ok = ccp_entries_open(&all, to->count + (1 + mirrored) * more->count);
	if (ok) {
		memcpy(all.row, to->row, to->count * sizeof *all.row);
		memcpy(all.column, to->column, to->count * sizeof *all.column);
		memcpy(all.value, to->value, to->count * sizeof *all.value);
	}
	for (size_t k = 0, at = to->count; ok && k < more->count; k++) {
		const uint32_t row = both ? (uint32_t)(3 * (contacts + more->row[k])) : more->row[k];
		const uint32_t column = (uint32_t)(3 * (contacts + more->column[k]));
		for (int side = 0; side <= mirrored; side++, at++) {
			all.row[at] = side ? column : row;
			all.column[at] = side ? row : column;
			all.value[at] = more->value[k];
		}
	}
	ccp_entries_free(to);
	*to = all;
	return ok;
}

/* Adds matrix V, R or G to the entries of W or H. */
static bool read_equalities(const struct ccp_fclib_file *f, const char *name, size_t rows,
                            const struct ccp_frame *frame, struct ccp_entries *to)
{
	struct ccp_entries more = {0};
	const bool ok =
		equalities_of(frame) == 0 ||
		(ccp_fclib_matrix(f, name, rows, equalities_of(frame), &more) &&
	     (append_equalities(to, &more, ccp_imported_contacts(frame), *name == 'R', *name == 'V') ||
	      CCP_FAIL_MEMORY(f->err)));
	ccp_entries_free(&more);
	return ok;
}

static bool read_local(const struct ccp_fclib_file *f, struct ccp_frame *frame)
{
	const size_t rows = ccp_rows(frame, CCP_PROBLEM);
	const size_t size = 3 * ccp_imported_contacts(frame);
	struct ccp_entries entries = {0};
	struct ccp_matrix n = {0};
	const bool ok =
		read_triples(f, "vectors/q", "vectors/s", frame, ccp_get(frame, CCP_PROBLEM_R)) &&
		ccp_fclib_matrix(f, "W", size, size, &entries) &&
		read_equalities(f, "V", size, frame, &entries) &&
		read_equalities(f, "R", equalities_of(frame), frame, &entries) &&
		(ccp_matrix_of_scalars(&n, rows, rows, &entries) || CCP_FAIL_MEMORY(f->err)) &&
		ccp_matrix_store(frame, &n, f->err);
	ccp_entries_free(&entries);
	ccp_matrix_free(&n);
	return ok;
}

static bool is_one_triangle(const struct ccp_entries *m)
{
	bool above = false;
	bool below = false;
	for (size_t k = 0; k < m->count; k++) {
		above |= m->value[k] != 0 && m->row[k] < m->column[k];
		below |= m->value[k] != 0 && m->row[k] > m->column[k];
	}
	return above != below;
}

static bool store_entries(struct ccp_frame *frame, enum ccp_table_id table, enum ccp_field row,
                          const struct ccp_entries *e, bool mirrored, struct ccp_error *err)
{
	size_t count = e->count;
	for (size_t k = 0; mirrored && k < e->count; k++)
		count += e->row[k] != e->column[k];
	if (!ccp_table_create(frame, table, count, err))
		return false;
	const struct ccp_entries to = ccp_entries_of(frame, row);
	for (size_t k = 0, at = 0; k < e->count; k++) {
		for (int side = 0; side <= (mirrored && e->row[k] != e->column[k]); side++, at++) {
			to.row[at] = side ? e->column[k] : e->row[k];
			to.column[at] = side ? e->row[k] : e->column[k];
			to.value[at] = e->value[k];
		}
	}
	return true;
}

static bool read_global(const struct ccp_fclib_file *f, struct ccp_frame *frame,
                        enum ccp_matrix_half triangle, struct ccp_error *warning)
{
	size_t freedoms = SIZE_MAX;
	double *forces = ccp_fclib_vector(f, "vectors/f", &freedoms);
	if (!forces)
		return false;
	ccp_table_start(frame, CCP_GLOBAL_F, freedoms);
	struct ccp_entries m = {0};
	struct ccp_entries h = {0};
	bool ok =
		ccp_adopt(frame, CCP_F_VALUE, forces, f->err) &&
		read_triples(f, "vectors/w", "vectors/b", frame, ccp_add(frame, CCP_PROBLEM_W, f->err)) &&
		ccp_fclib_matrix(f, "M", freedoms, freedoms, &m) &&
		ccp_fclib_matrix(f, "H", freedoms, 3 * ccp_imported_contacts(frame), &h) &&
		read_equalities(f, "G", freedoms, frame, &h);
	const bool ambiguous = ok && is_one_triangle(&m);
	if (ambiguous && triangle == CCP_TRIANGLE_UNSAID)
		ccp_error_set(warning, CCP_FAILED,
		              "M has only one triangle, which is ambiguous: it was read as it stands "
		              "(--triangle literal), and --triangle mirror makes it symmetric");
	ok = ok &&
	     store_entries(frame, CCP_GLOBAL_M, CCP_M_ROW, &m,
	                   ambiguous && triangle == CCP_TRIANGLE_MIRROR, f->err) &&
	     store_entries(frame, CCP_GLOBAL_H, CCP_H_ROW, &h, false, f->err) &&
	     ccp_global_reduce(frame, f->err);
	ccp_entries_free(&m);
	ccp_entries_free(&h);
	return ok;
}

/* These credit the problem's authors. One that cannot be read is taken as empty. */
static bool read_info(const struct ccp_fclib_file *f, struct ccp_frame *frame)
{
	static const char *const keys[] = {"title", "description", "math_info"};
	char *owned[CCP_COUNT(keys)];
	const char *texts[CCP_COUNT(keys)];
	for (size_t k = 0; k < CCP_COUNT(keys); k++) {
		char path[64];
		const char *why = NULL;
		size_t length = 0;
		snprintf(path, sizeof path, "%s/info/%s", f->root, keys[k]);
		owned[k] = f->hdf5->read(f->handle, path, CCP_HDF5_TEXT, &length, &why);
		if (owned[k] && length > LONGEST_TEXT)
			owned[k][LONGEST_TEXT] = '\0';
		texts[k] = owned[k] ? owned[k] : "";
	}
	ccp_table_start(frame, CCP_ABOUT, CCP_COUNT(keys));
	const bool ok = ccp_add_texts(frame, CCP_ABOUT_KEY, keys, f->err) &&
	                ccp_add_texts(frame, CCP_ABOUT_TEXT, texts, f->err);
	for (size_t k = 0; k < CCP_COUNT(keys); k++)
		free(owned[k]);
	return ok;
}

/* It is only a start: many files hold zeros there. */
static void read_solution(const struct ccp_fclib_file *f, struct ccp_frame *frame,
                          struct ccp_error *warning)
{
	struct ccp_error cause = {0};
	const struct ccp_fclib_file group = {f->hdf5, f->handle, "solution", &cause};
	if (ccp_fclib_has(&group, "r") &&
	    !read_triples(&group, "r", "l", frame, ccp_get(frame, CCP_PROBLEM_IMPULSE)))
		ccp_error_set(warning, CCP_FAILED, "the stored solution was left out: %s", cause.message);
}

static bool read_problem(struct ccp_fclib_file *f, struct ccp_frame *frame,
                         enum ccp_matrix_half triangle, struct ccp_error *warning)
{
	const bool local = f->hdf5->has(f->handle, "fclib_local");
	f->root = local ? "fclib_local" : "fclib_global";
	if (!f->hdf5->has(f->handle, f->root))
		return CCP_FAIL(f->err, "%s",
		                f->hdf5->has(f->handle, "fclib_global_rolling")
		                    ? "rolling friction problems (/fclib_global_rolling) are not supported"
		                    : "not an FCLIB file: it has no /fclib_local or /fclib_global");
	size_t equalities = 0;
	if (!refuse_unsupported(f) || !count_equalities(f, local, &equalities) ||
	    !read_rows(f, frame, equalities) ||
	    !(local ? read_local(f, frame) : read_global(f, frame, triangle, warning)))
		return false;
	read_solution(f, frame, warning);
	return read_info(f, frame) && ccp_check_finite(frame, f->err);
}

/* Stops early on what is not HDF5, whose signature follows a user block of 0, 512, 1,024… bytes. */
static bool load_image(struct ccp_source *source, char **image, size_t *size, struct ccp_error *err)
{
	enum { PIECE = 1 << 20, SIGNATURE = 8 };
	size_t capacity = 0;
	bool is_hdf5 = false;
	for (size_t got = PIECE; got == PIECE && (is_hdf5 || *size == 0);) {
		if (!ccp_reserve(image, &capacity, *size + PIECE, 1))
			return CCP_FAIL_MEMORY(err);
		got = ccp_source_read(source, *image + *size, PIECE, err);
		*size += got;
		for (size_t at = 0; !is_hdf5 && at + SIGNATURE <= *size; at = at ? 2 * at : 512)
			is_hdf5 = memcmp(*image + at, "\211HDF\r\n\032\n", SIGNATURE) == 0;
	}
	return err->status == CCP_OK &&
	       (is_hdf5 || CCP_FAIL(err, "not an HDF5 file, which any that is not text must be"));
}

bool ccp_fclib_read(struct ccp_frame *frame, struct ccp_source *source,
                    enum ccp_matrix_half triangle, struct ccp_error *warning, struct ccp_error *err)
{
	struct ccp_fclib_file f = {ccp_hdf5_load(err), .err = err};
	if (!f.hdf5)
		return false;
	char *image = NULL;
	size_t size = 0;
	if (load_image(source, &image, &size, err))
		f.handle = f.hdf5->open(image, size);
	free(image);
	const bool ok = f.handle ? read_problem(&f, frame, triangle, warning)
	                         : CCP_FAIL(err, "the HDF5 file is truncated or damaged");
	if (f.handle)
		f.hdf5->close(f.handle);
	if (!ok)
		ccp_error_prefix(err, "%s", source->name);
	if (warning->status != CCP_OK)
		ccp_error_prefix(warning, "warning: %s", source->name);
	return ok;
}
