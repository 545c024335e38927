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
	static const char *const equalities[] = {"G", "V", "R"};
	int64_t dimensions = 0;
	if (!ccp_fclib_integer(f, "spacedim", &dimensions))
		return false;
	if (dimensions == 2)
		return CCP_FAIL(f->err, "2D problems (spacedim 2) are not supported");
	if (dimensions != 3)
		return CCP_FAIL(f->err, "/%s/spacedim is %" PRId64 ", not 3", f->root, dimensions);
	for (size_t k = 0; k < CCP_COUNT(equalities); k++)
		if (ccp_fclib_has(f, equalities[k]))
			return CCP_FAIL(f->err, "equality rows (/%s/%s) are not supported", f->root,
			                equalities[k]);
	return true;
}

/* Impulses are per step, and a step is taken as 1, so that they show as they are. */
static bool start_frame(struct ccp_frame *frame, size_t contacts, struct ccp_error *err)
{
	if (!ccp_table_create(frame, CCP_WORLD, 1, err) ||
	    !ccp_table_create(frame, CCP_BODIES, 0, err) ||
	    !ccp_table_create(frame, CCP_CONTACTS, 0, err) || !ccp_add(frame, CCP_CONTACT_R, err) ||
	    !ccp_add(frame, CCP_CONTACT_ARM, err) || !ccp_add(frame, CCP_CONTACT_FRICTION, err) ||
	    !ccp_table_create(frame, CCP_PROBLEM, contacts, err))
		return false;
	frame->stage = CCP_ASSEMBLED;
	*(double *)ccp_get(frame, CCP_WORLD_TIME_STEP) = 1;
	*(double *)ccp_get(frame, CCP_WORLD_IMPULSE_STEP) = 1;
	*(vec3 *)ccp_get(frame, CCP_WORLD_GRAVITY) = vec_of(0, 0, 0);
	*(int64_t *)ccp_get(frame, CCP_WORLD_SEED) = 0;
	memset(ccp_get(frame, CCP_PROBLEM_IMPULSE), 0, contacts * sizeof(vec3));
	return true;
}

static bool read_friction(const struct ccp_fclib_file *f, struct ccp_frame *frame)
{
	size_t contacts = SIZE_MAX;
	double *friction = ccp_fclib_vector(f, "vectors/mu", &contacts);
	bool ok = friction != NULL;
	for (size_t c = 0; ok && c < contacts; c++)
		ok = friction[c] >= 0 ||
		     CCP_FAIL(f->err, "/%s/vectors/mu: value %zu is negative", f->root, c);
	if (ok && start_frame(frame, contacts, f->err))
		return ccp_adopt(frame, CCP_PROBLEM_FRICTION, friction, f->err);
	free(friction);
	return false;
}

static bool read_triples(const struct ccp_fclib_file *f, const char *name, struct ccp_frame *frame,
                         enum ccp_field field)
{
	size_t count = 3 * ccp_rows(frame, CCP_PROBLEM);
	double *values = ccp_fclib_vector(f, name, &count);
	return values && ccp_adopt(frame, field, values, f->err);
}

static bool read_local(const struct ccp_fclib_file *f, struct ccp_frame *frame)
{
	const size_t contacts = ccp_rows(frame, CCP_PROBLEM);
	struct ccp_entries entries = {0};
	struct ccp_matrix n = {0};
	const bool ok =
		read_triples(f, "vectors/q", frame, CCP_PROBLEM_R) &&
		ccp_fclib_matrix(f, "W", 3 * contacts, 3 * contacts, &entries) &&
		(ccp_matrix_of_scalars(&n, contacts, contacts, &entries) || CCP_FAIL_MEMORY(f->err)) &&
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
	bool ok = ccp_adopt(frame, CCP_F_VALUE, forces, f->err) &&
	          read_triples(f, "vectors/w", frame, CCP_PROBLEM_W) &&
	          ccp_fclib_matrix(f, "M", freedoms, freedoms, &m) &&
	          ccp_fclib_matrix(f, "H", freedoms, 3 * ccp_rows(frame, CCP_PROBLEM), &h);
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
	size_t count = 3 * ccp_rows(frame, CCP_PROBLEM);
	double *impulses = ccp_fclib_has(&group, "r") ? ccp_fclib_vector(&group, "r", &count) : NULL;
	if (impulses)
		memcpy(ccp_get(frame, CCP_PROBLEM_IMPULSE), impulses, count * sizeof *impulses);
	else if (cause.status != CCP_OK)
		ccp_error_set(warning, CCP_FAILED, "the stored solution was left out: %s", cause.message);
	free(impulses);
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
	if (!refuse_unsupported(f) || !read_friction(f, frame) ||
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
	       (is_hdf5 || CCP_FAIL(err, "not an HDF5 file; this version imports only FCLIB problems"));
}

bool ccp_fclib_read(struct ccp_frame *frame, const char *path, enum ccp_matrix_half triangle,
                    struct ccp_error *warning, struct ccp_error *err)
{
	struct ccp_source source;
	struct ccp_fclib_file f = {ccp_hdf5_load(err), .err = err};
	if (!f.hdf5 || !ccp_source_open(&source, path, err))
		return false;
	char *image = NULL;
	size_t size = 0;
	if (load_image(&source, &image, &size, err))
		f.handle = f.hdf5->open(image, size);
	free(image);
	const bool ok = f.handle ? read_problem(&f, frame, triangle, warning)
	                         : CCP_FAIL(err, "the HDF5 file is truncated or damaged");
	if (f.handle)
		f.hdf5->close(f.handle);
	if (!ok)
		ccp_error_prefix(err, "%s", source.name);
	if (warning->status != CCP_OK)
		ccp_error_prefix(warning, "warning: %s", source.name);
	ccp_source_close(&source);
	return ok;
}
