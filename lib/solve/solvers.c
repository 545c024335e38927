#include "solve/solve.h"
#include "solve/solver.h"

#define SOLVERS(ROW)                                                                               \
	ROW("auto", ccp_accelerated)                                                                   \
	ROW("jacobi", ccp_jacobi)                                                                      \
	ROW("pgs", ccp_pgs)                                                                            \
	ROW("apgd", ccp_apgd)

#define NAME(name, solver) name,
#define ADDRESS(name, solver) &(solver),

const char *const ccp_solver_names[] = {SOLVERS(NAME) NULL};
const struct ccp_solver *const ccp_solvers[] = {SOLVERS(ADDRESS) NULL};

void ccp_solvers_print(FILE *out)
{
	for (size_t i = 0; ccp_solvers[i]; i++)
		fprintf(out, "%-8s %s\n", ccp_solver_names[i], ccp_solvers[i]->summary);
}
