/* Usage: siconos PROBLEM.hdf5 SOLVER TOLERANCE SECONDS IMPULSES
 * Solves a local FCLIB problem from zero with one of Siconos's solvers, prints the time that took,
 * and writes the impulses to a file as raw doubles. It is stopped after so many seconds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include <fclib.h>

#include <FrictionContactProblem.h>
#include <Friction_cst.h>
#include <NonSmoothDrivers.h>
#include <NumericsMatrix.h>
#include <NumericsSparseMatrix.h>
#include <SolverOptions.h>
#include <SparseBlockMatrix.h>

/* In 3 × 3 blocks, which is what Siconos's own FCLIB reader makes. W comes by rows. */
static NumericsMatrix *blocks_of(const struct fclib_matrix *w)
{
	NumericsMatrix *entries = NM_create(NM_SPARSE, w->m, w->n);
	NM_triplet_alloc(entries, w->nzmax);
	entries->matrix2->origin = NSM_TRIPLET;
	for (int row = 0; row < w->m; row++)
		for (int k = w->p[row]; k < w->p[row + 1]; k++)
			NM_entry(entries, row, w->i[k], w->x[k]);
	NumericsMatrix *blocks = NM_create(NM_SPARSE_BLOCK, w->m, w->n);
	SBM_from_csparse(3, NM_csc(entries), blocks->matrix1);
	return blocks;
}

static SolverOptions *options_of(const char *name)
{
	SolverOptions *options =
		solver_options_create(strncmp(name, "nsgs", 4) == 0   ? SICONOS_FRICTION_3D_NSGS
	                          : strncmp(name, "admm", 4) == 0 ? SICONOS_FRICTION_3D_ADMM
	                                                          : SICONOS_FRICTION_3D_NSN_AC);
	if (strcmp(name, "nsgs_full") == 0)
		options->iparam[SICONOS_FRICTION_3D_IPARAM_ERROR_EVALUATION] =
			SICONOS_FRICTION_3D_NSGS_ERROR_EVALUATION_FULL;
	if (strcmp(name, "admm_rb") == 0)
		options->iparam[SICONOS_FRICTION_3D_ADMM_IPARAM_RHO_STRATEGY] =
			SICONOS_FRICTION_3D_ADMM_RHO_STRATEGY_RESIDUAL_BALANCING;
	options->iparam[SICONOS_IPARAM_MAX_ITER] = 1000000;
	return options;
}

int main(int argc, char **argv)
{
	struct fclib_local *file = argc == 6 ? fclib_read_local(argv[1]) : NULL;
	if (!file || file->W->nz != -2)
		return 2;
	const size_t size = (size_t)file->W->m;
	FrictionContactProblem *problem = frictionContactProblem_new_with_data(
		3, file->W->m / 3, blocks_of(file->W), file->q, file->mu);
	SolverOptions *options = options_of(argv[2]);
	options->dparam[SICONOS_DPARAM_TOL] = strtod(argv[3], NULL);
	double *impulses = calloc(2 * size, sizeof *impulses);
	if (!impulses)
		return 1;

	const double limit = strtod(argv[4], NULL);
	const struct itimerval alarm = {.it_value = {(long)limit, (long)(1e6 * limit) % 1000000}};
	struct timespec start;
	struct timespec end;
	setitimer(ITIMER_REAL, &alarm, NULL);
	clock_gettime(CLOCK_MONOTONIC, &start);
	fc3d_driver(problem, impulses, impulses + size, options);
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("seconds=%.9f\n",
	       (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec));

	FILE *out = fopen(argv[5], "wb");
	const int written = out && fwrite(impulses, sizeof *impulses, size, out) == size;
	free(impulses);
	return !(out && fclose(out) == 0 && written);
}
