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

static struct ccp_rows imported_rows(const struct ccp_frame *frame)
{
	const size_t count = ccp_rows(frame, CCP_PROBLEM);
	return (struct ccp_rows){{.contacts = count, .cones = count},
	                         .impulse = ccp_impulses_of(frame)};
}

bool ccp_job_pose(struct ccp_job *job)
{
	const struct ccp_module *module = job->device->module;
	struct ccp_problem *p = &job->problem;
	ccp_site_change(job->site, CCP_CONTACT_IMPULSE);
	if (ccp_is_imported(job->frame))
		job->rows = imported_rows(job->frame);
	else
		ccp_rows_pose(&job->rows, job->site, false, ccp_job_rolls(job));
	job->backend = ccp_job_is_general(job) ? &ccp_general_backend
	               : job->site->module     ? &module->solver
	                                       : &ccp_cpu_backend;
	*p = job->rows.problem;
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
