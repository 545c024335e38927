/* Usage: read_fclib FILE
 * Reads a local problem and its solution with libfclib, and prints the worst of
 * |u − W r − V l − q| and |Vᵀr + R l + s|. */
#include <math.h>
#include <stdio.h>

#include <fclib.h>

/* Of a matrix that is stored by rows. */
static double row_times(const struct fclib_matrix *m, int row, const double *x)
{
	double sum = 0;
	for (int k = m->p[row]; k < m->p[row + 1]; k++)
		sum += m->x[k] * x[m->i[k]];
	return sum;
}

static double worst_equality(const struct fclib_local *p, const struct fclib_solution *solution)
{
	for (int row = 0; row < p->V->m; row++)
		for (int k = p->V->p[row]; k < p->V->p[row + 1]; k++)
			p->s[p->V->i[k]] += p->V->x[k] * solution->r[row];
	double worst = 0;
	for (int row = 0; row < p->R->m; row++)
		worst = fmax(worst, fabs(p->s[row] + row_times(p->R, row, solution->l)));
	return worst;
}

int main(int argc, char **argv)
{
	const struct fclib_local *problem = argc == 2 ? fclib_read_local(argv[1]) : NULL;
	const struct fclib_solution *solution = problem ? fclib_read_solution(argv[1]) : NULL;
	if (!solution || problem->W->nz != -2 || (problem->W->m == 0 && !problem->R))
		return 1;
	const struct fclib_matrix *w = problem->W;
	double worst = problem->R ? worst_equality(problem, solution) : 0;
	for (int row = 0; row < w->m; row++) {
		const double u = problem->q[row] + row_times(w, row, solution->r) +
		                 (problem->V ? row_times(problem->V, row, solution->l) : 0);
		worst = fmax(worst, fabs(u - solution->u[row]));
	}
	printf("%g %s\n", worst, problem->info->title);
	return 0;
}
