/* Usage: read_fclib FILE
 * Reads a local problem and its solution with libfclib, and prints the worst of |u − W r − q|. */
#include <math.h>
#include <stdio.h>

#include <fclib.h>

int main(int argc, char **argv)
{
	const struct fclib_local *problem = argc == 2 ? fclib_read_local(argv[1]) : NULL;
	const struct fclib_solution *solution = problem ? fclib_read_solution(argv[1]) : NULL;
	if (!solution || problem->W->nz != -2 || problem->W->m == 0)
		return 1;
	const struct fclib_matrix *w = problem->W;
	double worst = 0;
	for (int row = 0; row < w->m; row++) {
		double u = problem->q[row];
		for (int k = w->p[row]; k < w->p[row + 1]; k++)
			u += w->x[k] * solution->r[w->i[k]];
		worst = fmax(worst, fabs(u - solution->u[row]));
	}
	printf("%g %s\n", worst, problem->info->title);
	return 0;
}
