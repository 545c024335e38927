#include "solve/solve.h"
#include "solve/solver.h"

#define AT(member) offsetof(struct ccp_solve_config, member)

static const char *const models[] = {"coulomb", "ccp", "frictionless", NULL};
static const char *const residuals[] = {"scaled", NULL};
static const char *const precisions[] = {"auto", "single", "double", NULL};

const struct ccp_option ccp_solve_options[] = {
	{"solver", 's', CCP_OPTION_CHOICE, AT(solver), "NAME", "the method", "auto",
     .choices = ccp_solver_names},
	{"model", 0, CCP_OPTION_CHOICE, AT(model), "NAME", "the friction law, in place of the scene's",
     "coulomb", .choices = models},
	{"tol", 0, CCP_OPTION_REAL, AT(tol), "VALUE", "stop when the residual is at most VALUE",
     "0.07"},
	{"max-iter", 0, CCP_OPTION_INTEGER, AT(max_iter), "N", "give up after N iterations", "2000"},
	{"residual", 0, CCP_OPTION_CHOICE, AT(residual), "NAME", "the measure that --tol applies to",
     "scaled", .choices = residuals},
	{"precision", 0, CCP_OPTION_CHOICE, AT(precision), "NAME", "the arithmetic of the iterations",
     "auto", .choices = precisions},
	{"omega", 0, CCP_OPTION_REAL, AT(omega), "VALUE",
     "the over-relaxation of jacobi, pgs and auto (default: the solver's own)", .above_min = true},
	{"lambda", 0, CCP_OPTION_REAL, AT(lambda), "VALUE", "the smoothing of jacobi and pgs", "1",
     .max = 1, .above_min = true},
	{"cold", 0, CCP_OPTION_FLAG, AT(cold), NULL, "start from zero impulses, not the last step's"},
	{0},
};
