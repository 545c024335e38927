#include "solve/job.h"

#include "frame/ids.h"
#include "solve/model.h"
#include "sparse/pose.h"

#include <string.h>

bool ccp_job_is_general(const struct ccp_job *job)
{
	return ccp_solver_of(&job->config)->general || job->config.model > CCP_MODEL_FRICTIONLESS ||
	       job->config.residual != CCP_RESIDUAL_SCALED || ccp_get(job->frame, CCP_MATRIX_ROW) ||
	       ccp_get(job->frame, CCP_BODY_SHAPE_ROW);
}

bool ccp_job_pose(struct ccp_job *job, struct ccp_error *err)
{
	const struct ccp_bodies bodies = ccp_bodies_of(job->frame);
	const struct ccp_contacts contacts = ccp_contacts_of(job->frame);
	const struct ccp_module *module = job->device->module;
	const bool imported = ccp_is_imported(job->frame);
	job->backend = ccp_job_is_general(job) ? &ccp_general_backend : &ccp_cpu_backend;
	job->problem = (struct ccp_problem){
		.bodies = bodies.count,
		.walls = ccp_rows(job->frame, CCP_WALLS),
		.contacts = ccp_rows(job->frame, ccp_problem_table(job->frame)),
		.radius = bodies.radius,
		.mass = bodies.mass,
		.rows = ccp_contact_rows(job->frame, err),
		.normal = imported ? NULL : contacts.normal,
		.r = imported ? NULL : contacts.r,
		.arm = contacts.arm,
		.friction = job->config.model == CCP_MODEL_FRICTIONLESS ? NULL : contacts.friction,
		.coulomb = ccp_model_law(&job->config).kind == FRICTION_COUPLED,
		.general = {.machine = module ? &module->machine : &ccp_host_machine,
	                .state = job->device->state,
	                .residual = (enum ccp_residual)job->config.residual},
	};
	return job->problem.rows != NULL;
}

bool ccp_job_system(const struct ccp_job *job, struct ccp_system *system, struct ccp_error *err)
{
	if (!ccp_system_pose(system, job->frame, err))
		return false;
	system->law = ccp_model_law(&job->config);
	system->bound = job->bound;
	if (job->problem.r)
		ccp_to_contact_axes(job->frame, system->r, job->problem.r);
	if (job->config.model == CCP_MODEL_FRICTIONLESS)
		memset(system->friction, 0, system->contacts * sizeof *system->friction);
	return true;
}
