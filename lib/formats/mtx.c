#include "formats/mtx.h"

#include "base/text.h"
#include "formats/number.h"
#include "formats/problem.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum part { MATRIX, R, MU, LIMITS, GAMMA, U, PARTS };

static const char *const names[] = {"N", "r", "mu", "limits", "gamma", "u", NULL};

static const char ARRAY[] = "%%MatrixMarket matrix array real general\n";
/* On the parts that a problem may lack. */
static const char MARK[] = "% written by ccp-export\n";

static bool put_real(struct ccp_sink *sink, double value, struct ccp_error *err)
{
	char text[CCP_NUMBER_SIZE + 1];
	const size_t length = ccp_format_real(value, text);
	text[length] = '\n';
	return ccp_sink_write(sink, text, length + 1, err);
}

static bool put_matrix(const struct ccp_scalars *n, struct ccp_sink *sink, struct ccp_error *err)
{
	bool ok =
		ccp_sink_print(sink, err, "%%%%MatrixMarket matrix coordinate real general\n%zu %zu %u\n",
	                   n->rows, n->rows, n->start[n->rows]);
	for (size_t row = 0; row < n->rows; row++)
		for (uint32_t k = n->start[row]; ok && k < n->start[row + 1]; k++)
			ok = ccp_sink_print(sink, err, "%zu %u ", row + 1, n->column[k] + 1) &&
			     put_real(sink, n->value[k], err);
	return ok;
}

/* Column by column, as the format has it. */
static bool put_limits(const struct ccp_system *s, struct ccp_sink *sink, struct ccp_error *err)
{
	const size_t count = s->contacts - s->cones;
	bool ok = ccp_sink_print(sink, err, "%s%s%zu 3\n", ARRAY, MARK, count);
	for (size_t column = 0; column < 3; column++) {
		for (size_t k = 0; ok && k < count; k++) {
			const double values[] = {s->limits[k].lower, s->limits[k].upper, s->limits[k].cap};
			ok = put_real(sink, values[column], err);
		}
	}
	return ok;
}

static bool put_part(const struct ccp_plain_problem *p, enum part part, struct ccp_sink *sink,
                     struct ccp_error *err)
{
	const void *const vectors[] = {NULL, p->system.r, p->system.friction,
	                               NULL, p->impulse,  p->velocity};
	const double *values = vectors[part];
	const size_t count = part == MU ? p->system.cones : p->n.rows;
	if (part == MATRIX)
		return put_matrix(&p->n, sink, err);
	if (part == LIMITS)
		return put_limits(&p->system, sink, err);
	if (!values)
		return CCP_FAIL(err, "this frame has no solution: run ccp-solve first");
	bool ok = ccp_sink_print(sink, err, "%s%s%zu 1\n", ARRAY, part >= GAMMA ? MARK : "", count);
	for (size_t k = 0; ok && k < count; k++)
		ok = put_real(sink, values[k], err);
	return ok;
}

static bool has_part(const struct ccp_plain_problem *p, enum part part)
{
	return part == LIMITS ? p->system.limits != NULL : part < GAMMA || p->impulse;
}

/* Another solver may well have left its own solution under such a name. */
static bool is_ours(const char *path)
{
	struct stat status;
	char start[sizeof ARRAY + sizeof MARK] = "";
	FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
	if (!file)
		return false;
	const size_t size = fread(start, 1, sizeof start - 1, file);
	fclose(file);
	return memmem(start, size, MARK, strlen(MARK));
}

/* A file beside the matrix, to be written, or removed if it is left from another problem. */
struct side_file {
	char *path;
	bool is_open;
	struct ccp_sink sink;
};

static bool open_beside(const struct ccp_plain_problem *p, enum part part, const char *path,
                        struct side_file *side, struct ccp_error *err)
{
	const char *ending = strrchr(path, '.');
	const size_t stem =
		ending && strcasecmp(ending, ".mtx") == 0 ? (size_t)(ending - path) : strlen(path);
	char *own = NULL;
	if (asprintf(&own, "%.*s_%s.mtx", (int)stem, path, names[part]) < 0)
		return CCP_FAIL_MEMORY(err);
	side->path = own;
	side->is_open = has_part(p, part) || is_ours(own);
	return !side->is_open || ccp_sink_open(&side->sink, own, err);
}

/* Replaces no file until all are checked and written. */
static bool put_all(const struct ccp_plain_problem *p, struct ccp_sink *sink, const char *path,
                    struct ccp_error *err)
{
	struct side_file *sides = calloc(PARTS, sizeof *sides);
	if (!sides)
		return CCP_FAIL_MEMORY(err);
	bool ok = true;
	for (enum part part = R; part < PARTS; part++)
		ok = ok && open_beside(p, part, path, &sides[part], err);
	for (enum part part = R; part < PARTS; part++)
		ok = ok && (!has_part(p, part) || put_part(p, part, &sides[part].sink, err));
	ok = ok && put_part(p, MATRIX, sink, err) && ccp_sink_commit(sink, err);
	for (enum part part = R; part < PARTS; part++) {
		struct side_file *side = &sides[part];
		if (ok && side->is_open && !has_part(p, part) && unlink(side->path) != 0)
			ccp_error_set(err, CCP_FAILED, "cannot remove %s: %s", side->path, strerror(errno));
		if (side->is_open)
			ok = ccp_sink_close(&side->sink, err);
		free(side->path);
	}
	free(sides);
	return ok;
}

bool ccp_mtx_write(struct ccp_frame *frame, const char *name, struct ccp_sink *sink,
                   const char *path, struct ccp_error *err)
{
	const int chosen = name ? ccp_name_index(names, name) : MATRIX;
	if (chosen < 0)
		return CCP_FAIL_USAGE(err, "--table: '%s' is not one of N, r, mu, limits, gamma, u", name);
	struct ccp_plain_problem p;
	const bool ok = ccp_plain_problem_make(&p, frame, err) &&
	                (!name && sink->target ? put_all(&p, sink, path, err)
	                                       : put_part(&p, (enum part)chosen, sink, err));
	ccp_plain_problem_free(&p);
	return ok;
}
