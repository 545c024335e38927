#include "solve/job.h"

#include "solve/model.h"
#include "sparse/pose.h"

bool ccp_job_is_general(const struct ccp_job *job)
{
	return ccp_solver_of(&job->config)->general || job->config.model > CCP_MODEL_FRICTIONLESS ||
	       job->config.residual != CCP_RESIDUAL_SCALED || ccp_get(job->frame, CCP_MATRIX_ROW);
}

bool ccp_job_rolls(const struct ccp_job *job)
{
	return job->config.model != CCP_MODEL_FRICTIONLESS &&
	       ccp_device_has(job->device, job->frame, CCP_CONTACT_RESISTANCE);
}

static void split_masses(struct ccp_job *job)
{
	struct ccp_problem *p = &job->problem;
	const struct ccp_splitting k = {p->mass, ccp_site_mass_shares(job->site),
	                                ccp_site_take(job->site, p->bodies, sizeof *k.mass)};
	ccp_site_run(job->site, CCP_KERNEL_split_mass, p->bodies, &k);
	p->mass = k.mass;
}

bool ccp_job_pose(struct ccp_job *job)
{
	const struct ccp_module *module = job->device->module;
	struct ccp_problem *p = &job->problem;
	ccp_site_change(job->site, CCP_CONTACT_IMPULSE);
	ccp_rows_of_frame(&job->rows, job->site, ccp_job_rolls(job));
	job->backend = ccp_job_is_general(job) ? &ccp_general_backend
	               : job->site->module     ? &module->solver
	                                       : &ccp_cpu_backend;
	*p = job->rows.problem;
	if (p->team)
		split_masses(job);
	if (job->config.model == CCP_MODEL_FRICTIONLESS)
		p->friction = NULL;
	p->coulomb = ccp_model_law(&job->config).kind == FRICTION_COUPLED;
	p->general.machine = module ? &module->machine : &ccp_host_machine;
	p->general.state = job->device->state;
	p->general.residual = (enum ccp_residual)job->config.residual;
	return ccp_site_ok(job->site);
}

bool ccp_job_solution(const struct ccp_job *job, vec3 *impulse, struct ccp_solution *solution)
{
	*solution = (struct ccp_solution){impulse};
	if (ccp_team_any(job->problem.team, job->problem.contacts > 0)) {
		solution->velocity = ccp_site_take(job->site, job->problem.bodies, sizeof(vec3));
		solution->spin = ccp_site_take(job->site, job->problem.bodies, sizeof(vec3));
	}
	return ccp_site_ok(job->site);
}

const void *ccp_job_on_host(const struct ccp_job *job, const void *array, size_t size,
                            struct ccp_pool *pool)
{
	const struct ccp_problem *p = &job->problem;
	if (!array || !p->resident)
		return array;
	void *copy = ccp_pool_take(pool, p->contacts, size);
	pool->failed = pool->failed ||
	               !p->general.machine->download(p->general.state, copy, array, p->contacts * size);
	return copy;
}

static struct ccp_problem problem_on_host(const struct ccp_job *job, struct ccp_pool *pool)
{
	struct ccp_problem p = job->problem;
	p.rows = ccp_job_on_host(job, p.rows, sizeof *p.rows, pool);
	p.normal = ccp_job_on_host(job, p.normal, sizeof *p.normal, pool);
	p.r = ccp_job_on_host(job, p.r, sizeof *p.r, pool);
	p.friction = ccp_job_on_host(job, p.friction, sizeof *p.friction, pool);
	p.coupling = ccp_job_on_host(job, p.coupling, sizeof *p.coupling, pool);
	p.arm = ccp_get(job->frame, CCP_CONTACT_ARM);
	p.radius = ccp_get(job->frame, CCP_BODY_RADIUS);
	return p;
}

static bool take_law(const struct ccp_job *job, struct ccp_system *system, struct ccp_error *err)
{
	system->law = ccp_model_law(&job->config);
	if (system->law.kind != FRICTION_FIXED) {
		system->bound = NULL;
		return true;
	}
	if (!system->bound)
		system->bound = ccp_pool_take_zeroed(&system->pool, system->contacts, sizeof(double));
	for (size_t c = 0; system->bound && c < system->cones; c++)
		system->bound[c] = job->bound[c];
	return system->bound || CCP_FAIL_MEMORY(err);
}

bool ccp_job_system(const struct ccp_job *job, struct ccp_system *system, struct ccp_error *err)
{
	struct ccp_pool pool = {0};
	const struct ccp_problem problem = problem_on_host(job, &pool);
	*system = (struct ccp_system){0};
	const bool posed =
		pool.failed ? CCP_FAIL_MEMORY(err) : ccp_system_pose(system, job->frame, &problem, err);
	ccp_pool_release(&pool);
	return posed && take_law(job, system, err);
}

bool ccp_job_update_system(const struct ccp_job *job, struct ccp_system *system,
                           struct ccp_error *err)
{
	struct ccp_pool pool = {0};
	const struct ccp_problem problem = problem_on_host(job, &pool);
	const bool ok = !pool.failed || CCP_FAIL_MEMORY(err);
	if (ok)
		ccp_system_update(system, &problem);
	ccp_pool_release(&pool);
	return ok && take_law(job, system, err);
}

bool ccp_job_solves_again(const struct ccp_job *job)
{
	return job->problem.contacts > job->problem.cones ||
	       ccp_device_has(job->device, job->frame, CCP_CONTACT_RESTITUTION) ||
	       ccp_device_has(job->device, job->frame, CCP_CONTACT_POST_R);
}
