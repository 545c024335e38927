#include "solve/model.h"
#include "solve/solver.h"

#define AT(member) offsetof(struct ccp_solve_config, member)

static const char *const residuals[] = {"scaled", "fclib", "heyn", "de", NULL};
static const char *const precisions[] = {"auto", "single", "double", NULL};
static const char *const linear_methods[] = {"auto", "direct", "cg", NULL};

const struct ccp_option ccp_solve_options[] = {
	{"solver", 's', CCP_OPTION_CHOICE, AT(solver), "NAME", "the method", "auto",
     .choices = ccp_solver_names},
	{"model", 0, CCP_OPTION_CHOICE, AT(model), "NAME", "the friction law, in place of the scene's",
     "coulomb", .choices = ccp_model_names},
	{"facets", 0, CCP_OPTION_INTEGER, AT(facets), "N",
     "the sides of prism and polyhedral; an even number", "8", .min = 4, .max = 256},
	{"relaxed", 0, CCP_OPTION_FLAG, AT(relaxed), NULL,
     "take the cone of pyramid or polyhedral as a convex problem, as ccp does that of coulomb"},
	{"tol", 0, CCP_OPTION_REAL, AT(tol), "VALUE", "stop when the residual is at most VALUE",
     "0.07"},
	{"max-iter", 0, CCP_OPTION_INTEGER, AT(max_iter), "N", "give up after N iterations", "2000"},
	{"residual", 0, CCP_OPTION_CHOICE, AT(residual), "NAME", "the measure that --tol applies to",
     "scaled", .choices = residuals},
	{"precision", 0, CCP_OPTION_CHOICE, AT(precision), "NAME", "the arithmetic of the iterations",
     "auto", .choices = precisions},
	{"linear", 0, CCP_OPTION_CHOICE, AT(linear), "NAME",
     "how scip, admm and newton solve their linear systems", "auto", .choices = linear_methods},
	{"omega", 0, CCP_OPTION_REAL, AT(omega), "VALUE",
     "the over-relaxation of jacobi, pgs, nsgs and auto (default: the solver's own)",
     .above_min = true},
	{"lambda", 0, CCP_OPTION_REAL, AT(lambda), "VALUE", "the smoothing of jacobi and pgs", "1",
     .max = 1, .above_min = true},
	{"cold", 0, CCP_OPTION_FLAG, AT(cold), NULL, "start from zero impulses, not the last step's"},
	{0},
};
