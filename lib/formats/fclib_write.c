/* Matrices are stored as in the files of FCLIB's own collection: W, V and R by rows, and M, H and G
 * as triplets. */
#include "formats/fclib.h"

#include "base/text.h"
#include "formats/fclib_mixed.h"
#include "formats/hdf5.h"
#include "sparse/global.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct writer {
	const struct ccp_hdf5 *hdf5;
	void *file;
	bool failed;
};

static void put(struct writer *w, const char *group, const char *name, enum ccp_hdf5_kind kind,
                const void *values, size_t count)
{
	char path[96];
	snprintf(path, sizeof path, "%s/%s", group, name);
	w->failed = w->failed || !w->hdf5->write(w->file, path, kind, values, count);
}

static void put_integer(struct writer *w, const char *group, const char *name, int64_t value)
{
	put(w, group, name, CCP_HDF5_INTEGER, &(int32_t){(int32_t)value}, 1);
}

/* `e->column` is p, which with `by_rows` has the rows' starts; `e->row` is i. */
static void put_matrix(struct writer *w, const char *group, size_t rows, size_t columns,
                       const struct ccp_entries *e, bool by_rows)
{
	put_integer(w, group, "m", (int64_t)rows);
	put_integer(w, group, "n", (int64_t)columns);
	put_integer(w, group, "nz", by_rows ? -2 : (int64_t)e->count);
	put_integer(w, group, "nzmax", (int64_t)e->count);
	put(w, group, "p", CCP_HDF5_INTEGER, e->column, by_rows ? rows + 1 : e->count);
	put(w, group, "i", CCP_HDF5_INTEGER, e->row, e->count);
	put(w, group, "x", CCP_HDF5_REAL, e->value, e->count);
}

static void put_info(struct writer *w, const char *group, const struct ccp_frame *frame)
{
	static const char *const known[] = {"title", "description", "math_info", NULL};
	const struct ccp_column *keys = ccp_field_column(frame, CCP_ABOUT_KEY);
	char title[64];
	snprintf(title, sizeof title, "ccp, step %" PRId64, frame->step);
	const char *texts[] = {title, "", ""};
	for (size_t row = 0; keys && row < ccp_rows(frame, CCP_ABOUT); row++) {
		const int k = ccp_name_index(known, ccp_text_at(keys, row));
		if (k >= 0)
			texts[k] = ccp_text_at(ccp_field_column(frame, CCP_ABOUT_TEXT), row);
	}
	for (size_t k = 0; known[k]; k++)
		put(w, group, known[k], CCP_HDF5_TEXT, texts[k], strlen(texts[k]));
}

static void put_block(struct writer *w, const char *group, const struct ccp_mixed *m,
                      struct ccp_unknowns rows, struct ccp_unknowns columns)
{
	struct ccp_scalars block;
	w->failed |= !ccp_mixed_block(&block, m, rows, columns);
	if (!w->failed)
		put_matrix(
			w, group, rows.count, columns.count,
			&(struct ccp_entries){block.start[rows.count], block.column, block.start, block.value},
			true);
	ccp_scalars_free(&block);
}

static void put_local(struct writer *w, const struct ccp_frame *frame, const struct ccp_mixed *m)
{
	const struct ccp_unknowns contacts = {0, 3 * m->contacts};
	const struct ccp_unknowns equalities = {contacts.count, m->equalities};
	put_integer(w, "fclib_local", "spacedim", 3);
	put_block(w, "fclib_local/W", m, contacts, contacts);
	put(w, "fclib_local/vectors", "q", CCP_HDF5_REAL, m->right, contacts.count);
	put(w, "fclib_local/vectors", "mu", CCP_HDF5_REAL, m->friction, m->contacts);
	if (m->equalities) {
		put_block(w, "fclib_local/V", m, contacts, equalities);
		put_block(w, "fclib_local/R", m, equalities, equalities);
		put(w, "fclib_local/vectors", "s", CCP_HDF5_REAL, m->right + contacts.count, m->equalities);
	}
	put_info(w, "fclib_local/info", frame);
}

/* The frame's H and w have the equalities' G and b too. */
static void put_constraints(struct writer *w, const char *matrix, const char *vector,
                            const struct ccp_frame *frame, const struct ccp_mixed *m,
                            struct ccp_unknowns columns)
{
	const struct ccp_entries h = ccp_entries_of(frame, CCP_H_ROW);
	const double *all = ccp_get(frame, CCP_PROBLEM_W);
	struct ccp_entries own;
	double *values = ccp_alloc(columns.count, sizeof *values);
	w->failed |= !ccp_entries_open(&own, h.count) || !values;
	own.count = 0;
	for (size_t k = 0; !w->failed && k < h.count; k++) {
		const size_t place = m->place[h.column[k]];
		own.row[own.count] = h.row[k];
		own.column[own.count] = (uint32_t)(place - columns.first);
		own.value[own.count] = h.value[k];
		own.count += place >= columns.first && place < columns.first + columns.count;
	}
	for (size_t k = 0; !w->failed && k < columns.count; k++) {
		const uint32_t source = m->source[columns.first + k];
		values[k] = source == CCP_LEFT_OUT ? 0 : all[source];
	}
	put_matrix(w, matrix, ccp_rows(frame, CCP_GLOBAL_F), columns.count, &own, false);
	put(w, "fclib_global/vectors", vector, CCP_HDF5_REAL, values, columns.count);
	ccp_entries_free(&own);
	free(values);
}

static bool put_global(struct writer *w, const struct ccp_frame *frame, const struct ccp_mixed *m,
                       struct ccp_error *err)
{
	const size_t freedoms = ccp_rows(frame, CCP_GLOBAL_F);
	const struct ccp_entries mass = ccp_entries_of(frame, CCP_M_ROW);
	put_integer(w, "fclib_global", "spacedim", 3);
	put_matrix(w, "fclib_global/M", freedoms, freedoms, &mass, false);
	put(w, "fclib_global/vectors", "f", CCP_HDF5_REAL, ccp_get(frame, CCP_F_VALUE), freedoms);
	put_constraints(w, "fclib_global/H", "w", frame, m, (struct ccp_unknowns){0, 3 * m->contacts});
	if (m->equalities)
		put_constraints(w, "fclib_global/G", "b", frame, m,
		                (struct ccp_unknowns){3 * m->contacts, m->equalities});
	put(w, "fclib_global/vectors", "mu", CCP_HDF5_REAL, m->friction, m->contacts);
	put_info(w, "fclib_global/info", frame);
	double *v = m->impulse ? ccp_global_velocities(frame, err) : NULL;
	if (v)
		put(w, "solution", "v", CCP_HDF5_REAL, v, freedoms);
	free(v);
	return err->status == CCP_OK;
}

static bool put_all(struct writer *w, const struct ccp_frame *frame, const struct ccp_mixed *m,
                    struct ccp_sink *sink, struct ccp_error *err)
{
	if (!ccp_get(frame, CCP_PROBLEM_W) || !ccp_get(frame, CCP_F_VALUE))
		put_local(w, frame, m);
	else if (!put_global(w, frame, m, err))
		return false;
	if (m->impulse) {
		put(w, "solution", "r", CCP_HDF5_REAL, m->impulse, 3 * m->contacts);
		put(w, "solution", "u", CCP_HDF5_REAL, m->velocity, 3 * m->contacts);
	}
	if (m->impulse && m->equalities)
		put(w, "solution", "l", CCP_HDF5_REAL, m->impulse + 3 * m->contacts, m->equalities);
	size_t size = 0;
	void *image = w->failed ? NULL : w->hdf5->image(w->file, &size);
	const bool ok = image ? ccp_sink_write(sink, image, size, err) : CCP_FAIL_MEMORY(err);
	free(image);
	return ok;
}

bool ccp_fclib_write(struct ccp_frame *frame, struct ccp_sink *sink, struct ccp_error *err)
{
	if (sink->is_terminal)
		return CCP_FAIL_USAGE(err, "an HDF5 file does not go to a terminal: use -o FILE");
	struct ccp_plain_problem p;
	struct ccp_mixed m = {0};
	const bool made = ccp_plain_problem_make(&p, frame, err) && ccp_mixed_make(&m, &p, frame, err);
	struct writer w = {made ? ccp_hdf5_load(err) : NULL};
	w.file = w.hdf5 ? w.hdf5->open(NULL, 0) : NULL;
	const bool ok = w.file ? put_all(&w, frame, &m, sink, err) : CCP_FAIL_MEMORY(err);
	if (w.file)
		w.hdf5->close(w.file);
	ccp_pool_release(&m.pool);
	ccp_plain_problem_free(&p);
	return ok;
}
