#include "formats/mtx.h"

#include "base/text.h"
#include "formats/number.h"
#include "formats/problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum part { MATRIX, R, MU, LIMITS, GAMMA, U, PARTS };

static const char *const names[] = {"N", "r", "mu", "limits", "gamma", "u", NULL};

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
	bool ok =
		ccp_sink_print(sink, err, "%%%%MatrixMarket matrix array real general\n%zu 3\n", count);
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
	bool ok =
		ccp_sink_print(sink, err, "%%%%MatrixMarket matrix array real general\n%zu 1\n", count);
	for (size_t k = 0; ok && k < count; k++)
		ok = put_real(sink, values[k], err);
	return ok;
}

static bool put_beside(const struct ccp_plain_problem *p, enum part part, const char *path,
                       struct ccp_error *err)
{
	const char *ending = strrchr(path, '.');
	const size_t stem =
		ending && strcasecmp(ending, ".mtx") == 0 ? (size_t)(ending - path) : strlen(path);
	char *own = NULL;
	if (asprintf(&own, "%.*s_%s.mtx", (int)stem, path, names[part]) < 0)
		return CCP_FAIL_MEMORY(err);
	struct ccp_sink sink;
	if (ccp_sink_open(&sink, own, err))
		put_part(p, part, &sink, err);
	const bool ok = ccp_sink_close(&sink, err);
	free(own);
	return ok;
}

bool ccp_mtx_write(struct ccp_frame *frame, const char *name, struct ccp_sink *sink,
                   const char *path, struct ccp_error *err)
{
	const int chosen = name ? ccp_name_index(names, name) : MATRIX;
	if (chosen < 0)
		return CCP_FAIL_USAGE(err, "--table: '%s' is not one of N, r, mu, limits, gamma, u", name);
	struct ccp_plain_problem p;
	bool ok = ccp_plain_problem_make(&p, frame, err) && put_part(&p, (enum part)chosen, sink, err);
	for (enum part part = R; !name && sink->target && part < (p.impulse ? PARTS : GAMMA); part++)
		if (part != LIMITS || p.system.limits)
			ok = ok && put_beside(&p, part, path, err);
	ccp_plain_problem_free(&p);
	return ok;
}
