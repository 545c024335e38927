/* Sizes from a sieve analysis. */
#include "base/memory.h"
#include "formats/sieve_csv.h"
#include "formats/unit.h"
#include "scene/sizes.h"

#include <stdlib.h>

enum { MOST_SIEVES = 10000 };

static bool read_lists(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_sieves *sieves)
{
	const struct ccp_yaml *openings = ccp_yaml_get(map, "openings");
	const struct ccp_yaml *passing = ccp_yaml_get(map, "passing");
	const size_t count = openings->count;
	if (openings->kind != CCP_YAML_LIST)
		return CCP_REFUSE(r, openings, "openings must be a list of numbers, as in [1, 2]");
	double *values = ccp_alloc(2 * count, sizeof *values);
	sieves->list = ccp_alloc(count, sizeof *sieves->list);
	const bool read =
		((values && sieves->list) || CCP_FAIL_MEMORY(r->err)) &&
		ccp_read_reals(r, openings, "openings", "", count, values) &&
		ccp_read_reals(r, passing, "passing", "one for each opening", count, values + count);
	for (size_t k = 0; read && k < count; k++)
		sieves->list[sieves->count++] =
			(struct ccp_sieve){values[k], values[count + k], passing->items[k]->line};
	free(values);
	return read;
}

static int by_opening(const void *first, const void *second)
{
	const struct ccp_sieve *a = first;
	const struct ccp_sieve *b = second;
	if (a->opening != b->opening)
		return a->opening < b->opening ? -1 : 1;
	return (a->line > b->line) - (a->line < b->line);
}

static bool check_sieve(const struct ccp_sieve *sieve, const struct ccp_sieve *finer, bool is_last,
                        struct ccp_error *err)
{
	const double rounding = 1e-6;
	if (sieve->opening <= 0)
		return CCP_FAIL(err, "an opening must be positive, not %g", sieve->opening);
	if (sieve->passing < 0)
		return CCP_FAIL(err, "what passes must not be negative, but is %g", sieve->passing);
	if (sieve->opening == finer->opening)
		return CCP_FAIL(err, "the opening %g appears twice", sieve->opening);
	if (sieve->passing < finer->passing)
		return CCP_FAIL(err,
		                "less passes the opening %g than the finer %g: give all that passes each "
		                "sieve, not what it retains",
		                sieve->opening, finer->opening);
	if (is_last && fabs(sieve->passing - 1) > rounding && fabs(sieve->passing / 100 - 1) > rounding)
		return CCP_FAIL(err,
		                "%g passes the widest opening, %g, so the largest size is unknown: end "
		                "with an opening that 100 (percent) or 1 passes",
		                sieve->passing, sieve->opening);
	return true;
}

/* What passes the finest sieve takes the size of its opening. */
static bool add_sieves(struct ccp_reading *r, struct ccp_sieves *sieves, const char *file,
                       double scale, struct ccp_grading *g)
{
	const double factor = scale * g->radius_factor / 2;
	struct ccp_sieve finer = {0};
	qsort(sieves->list, sieves->count, sizeof *sieves->list, by_opening);
	for (size_t k = 0; k < sieves->count; k++) {
		const struct ccp_sieve sieve = sieves->list[k];
		const bool is_last = k + 1 == sieves->count;
		if (sieve.opening == 0 && sieve.passing == 0 && !is_last) /* the pan */
			continue;
		if (!check_sieve(&sieve, &finer, is_last, r->err)) {
			ccp_error_prefix(r->err, "%s:%zu", file, sieve.line);
			return false;
		}
		const double low = finer.opening > 0 ? finer.opening : sieve.opening;
		if (!ccp_grading_add(r, g,
		                     (struct ccp_size_bin){factor * low, factor * sieve.opening,
		                                           sieve.passing - finer.passing}))
			return false;
		finer = sieve;
	}
	return true;
}

bool ccp_read_sieves(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_grading *g)
{
	static const char *const keys[] = {"openings", "passing", CCP_FILE_KEYS, "scale", NULL};
	double scale = 1;
	if (!ccp_check_keys(r, map, "a sieve", &(struct ccp_keys){keys}) ||
	    !ccp_get_real(r, map, "scale", CCP_POSITIVE, &scale))
		return false;
	const bool in_file = ccp_yaml_get(map, "file");
	if (in_file != !ccp_yaml_get(map, "openings") || in_file != !ccp_yaml_get(map, "passing"))
		return CCP_REFUSE(r, map, "a sieve takes either 'file', or 'openings' and 'passing'");
	struct ccp_sieves sieves = {0};
	char *path = NULL;
	struct ccp_encoding encoding;
	bool read = in_file ? ccp_get_file(r, map, &path, &encoding) &&
	                          ccp_sieves_load(&sieves, path, encoding, r->err)
	                    : read_lists(r, map, &sieves);
	if (read && sieves.count == 0)
		read = CCP_REFUSE(r, map, "the table has no sieves");
	if (read && sieves.unit != 0 && ccp_yaml_get(map, "scale") &&
	    !ccp_factors_agree(scale, sieves.unit))
		read = CCP_REFUSE(r, ccp_yaml_get(map, "scale"),
		                  "the openings in %s are in units of %g m, which contradicts the scale "
		                  "%g: leave that out",
		                  path, sieves.unit, scale);
	scale = sieves.unit != 0 ? sieves.unit : scale;
	read = read && ccp_check_count(r, map, sieves.count, MOST_SIEVES, "sieves in a table") &&
	       add_sieves(r, &sieves, path ? path : r->file, scale, g);
	free(sieves.list);
	free(path);
	return read;
}
