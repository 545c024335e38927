/* The impulses in a pile are not unique, so the bounds depend on how they are found. They are part
 * of the model, and so are always found in one way, whatever the solver, its start and the device.
 */
#include "solve/bounds.h"

#include "solve/driver.h"
#include "solve/model.h"

/* One accuracy for stepping, and one for all finer tolerances, which thus share a model. */
static const double COARSE = 0.01, FINE = 1e-9;

enum { MOST_ITERATIONS = 20000 };

static struct ccp_job frictionless_job(const struct ccp_job *job, const struct ccp_device *cpu)
{
	const bool coarse = job->config.residual == CCP_RESIDUAL_SCALED && job->config.tol >= COARSE;
	return (struct ccp_job){
		.frame = job->frame,
		.device = cpu,
		.site = job->site,
		.config = {.model = CCP_MODEL_FRICTIONLESS,
	               .own_solver = &ccp_accelerated,
	               .facets = job->config.facets,
	               .tol = coarse ? COARSE : FINE,
	               .max_iter = MOST_ITERATIONS,
	               .cold = true},
		.keeps_to_sweeps = true,
		.gravity_speed = job->gravity_speed,
		.time_step = job->time_step,
	};
}

bool ccp_fix_bounds(struct ccp_job *job, struct ccp_error *err)
{
	if (ccp_model_law(&job->config).kind != FRICTION_FIXED)
		return true;
	const bool imported = ccp_is_imported(job->frame);
	const struct ccp_device cpu = {0};
	struct ccp_job first = frictionless_job(job, &cpu);
	struct ccp_workspace workspace = {0};
	first.workspace = &workspace;
	struct ccp_outcome outcome = {0};
	struct ccp_solution solution;
	vec3 *impulse = ccp_site_take_zeroed(job->site, job->problem.contacts, sizeof *impulse);
	double *bound = ccp_add(job->frame, imported ? CCP_PROBLEM_BOUND : CCP_CONTACT_BOUND, err);
	const bool posed = bound && ccp_job_pose(&first);
	/* The job's own has had its redundant rows made to agree. */
	first.problem.r = job->problem.r;
	const bool ok = posed && ccp_job_solution(&first, impulse, &solution) &&
	                ccp_job_run(&first, &solution, &outcome, err);
	ccp_workspace_free(&workspace);
	const size_t count = ccp_rows(job->frame, imported ? CCP_PROBLEM : CCP_CONTACTS);
	for (size_t c = 0; ok && c < count; c++)
		bound[c] = job->problem.friction[c] * vec_length(solution.impulse[c]);
	job->bound = bound;
	return ok;
}
