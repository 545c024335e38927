/* struct ccp_direct by AMD and KLU. Neither calls a BLAS, so they load in a moment, and no result
 * depends on threads. KLU takes columns, so it is given the transpose. */
#include "sparse/direct.h"

#include <stdlib.h>
#include <suitesparse/amd.h>
#include <suitesparse/klu.h>

static const double VANISHING_PIVOT = 1e-14;

struct factors {
	klu_common common;
	klu_symbolic *symbolic;
	klu_numeric *numeric;
};

static bool order(const struct ccp_scalars *pattern, uint32_t *order, struct ccp_effort *effort)
{
	double info[AMD_INFO];
	if (amd_order((int)pattern->rows, (int *)pattern->start, (int *)pattern->column, (int *)order,
	              NULL, info) < AMD_OK)
		return false;
	*effort =
		(struct ccp_effort){2 * info[AMD_LNZ] + (double)pattern->rows, info[AMD_NMULTSUBS_LU]};
	return true;
}

static void release(void *factors)
{
	struct factors *f = factors;
	if (!f)
		return;
	klu_free_numeric(&f->numeric, &f->common);
	klu_free_symbolic(&f->symbolic, &f->common);
	free(f);
}

static void *factor(const struct ccp_scalars *m, bool in_order)
{
	struct factors *f = calloc(1, sizeof *f);
	if (!f)
		return NULL;
	int *start = (int *)m->start;
	int *index = (int *)m->column;
	klu_defaults(&f->common);
	if (in_order) {
		f->common.btf = 0;
		f->common.scale = -1;
		f->common.tol = VANISHING_PIVOT;
		f->common.initmem = 4;
	}
	f->symbolic = in_order ? klu_analyze_given((int)m->rows, start, index, NULL, NULL, &f->common)
	                       : klu_analyze((int)m->rows, start, index, &f->common);
	f->numeric = f->symbolic ? klu_factor(start, index, m->value, f->symbolic, &f->common) : NULL;
	if (f->numeric)
		return f;
	release(f);
	return NULL;
}

static bool refactor(void *factors, const struct ccp_scalars *m)
{
	struct factors *f = factors;
	return klu_refactor((int *)m->start, (int *)m->column, m->value, f->symbolic, f->numeric,
	                    &f->common) &&
	       f->common.status == KLU_OK;
}

static void solve(void *factors, double *x, size_t count)
{
	struct factors *f = factors;
	klu_tsolve(f->symbolic, f->numeric, f->symbolic->n, (int)count, x, &f->common);
}

const struct ccp_direct ccp_module_table = {CCP_DIRECT_VERSION, order, factor,
                                            refactor,           solve, release};
