#include "solve/job.h"

#include "solve/model.h"
#include "sparse/pose.h"

#include <string.h>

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

static void take_rolling_rows(struct ccp_job *job)
{
	struct ccp_problem *p = &job->problem;
	struct ccp_posing *k = &job->posing;
	p->contacts = 2 * p->cones;
	p->rows = k->rows = ccp_site_take(job->site, p->contacts, sizeof *k->rows);
	p->normal = k->normal = ccp_site_take(job->site, p->contacts, sizeof *k->normal);
	p->r = k->r = ccp_site_take(job->site, p->contacts, sizeof *k->r);
	p->friction = k->friction = ccp_site_take(job->site, p->contacts, sizeof *k->friction);
	job->impulse = k->impulse = ccp_site_take(job->site, p->contacts, sizeof *k->impulse);
}

static void couple(struct ccp_job *job)
{
	struct ccp_problem *p = &job->problem;
	struct ccp_posing *k = &job->posing;
	if (ccp_job_rolls(job))
		take_rolling_rows(job);
	p->root = k->root = ccp_site_take(job->site, p->bodies + p->walls, sizeof *k->root);
	p->coupling = k->coupling = ccp_site_take(job->site, p->contacts, sizeof *k->coupling);
	ccp_site_run(job->site, CCP_KERNEL_root_inertia, p->bodies + p->walls, k);
	ccp_site_run(job->site, CCP_KERNEL_couple_contact, p->cones, k);
}

bool ccp_job_pose(struct ccp_job *job)
{
	const struct ccp_module *module = job->device->module;
	const bool imported = ccp_is_imported(job->frame);
	ccp_site_change(job->site, CCP_CONTACT_IMPULSE);
	job->posing = (struct ccp_posing){ccp_site_view(job->site)};
	const struct ccp_view *v = &job->posing.v;
	const size_t count = imported ? ccp_rows(job->frame, CCP_PROBLEM) : v->contacts.count;
	job->impulse = imported ? ccp_impulses_of(job->frame) : v->contacts.impulse;
	job->backend = ccp_job_is_general(job) ? &ccp_general_backend
	               : job->site->module     ? &module->solver
	                                       : &ccp_cpu_backend;
	job->problem = (struct ccp_problem){
		.bodies = v->bodies.count,
		.walls = v->walls.count,
		.contacts = count,
		.cones = count,
		.radius = v->bodies.radius,
		.mass = v->bodies.mass,
		.rows = v->contacts.rows,
		.normal = imported ? NULL : v->contacts.normal,
		.r = imported ? NULL : v->contacts.r,
		.arm = v->contacts.arm,
		.friction = v->contacts.friction,
		.coulomb = ccp_model_law(&job->config).kind == FRICTION_COUPLED,
		.resident = job->site->state,
		.general = {.machine = module ? &module->machine : &ccp_host_machine,
	                .state = job->device->state,
	                .residual = (enum ccp_residual)job->config.residual},
	};
	if (job->backend != &ccp_general_backend && (v->bodies.shape_row || ccp_job_rolls(job)))
		couple(job);
	if (job->config.model == CCP_MODEL_FRICTIONLESS)
		job->problem.friction = NULL;
	return ccp_site_ok(job->site);
}

bool ccp_job_solution(const struct ccp_job *job, vec3 *impulse, struct ccp_solution *solution)
{
	*solution = (struct ccp_solution){impulse};
	if (job->problem.contacts) {
		solution->velocity = ccp_site_take(job->site, job->problem.bodies, sizeof(vec3));
		solution->spin = ccp_site_take(job->site, job->problem.bodies, sizeof(vec3));
	}
	return ccp_site_ok(job->site);
}

bool ccp_job_system(const struct ccp_job *job, struct ccp_system *system, struct ccp_error *err)
{
	if (!ccp_system_pose(system, job->frame, err))
		return false;
	system->law = ccp_model_law(&job->config);
	system->bound = job->bound;
	if (job->problem.r && !job->problem.resident)
		ccp_to_contact_axes(job->frame, system->r, job->problem.r);
	if (job->config.model == CCP_MODEL_FRICTIONLESS)
		memset(system->friction, 0, system->contacts * sizeof *system->friction);
	return true;
}
