#include "solve/workspace.h"

#include "solve/job.h"
#include "sparse/pose.h"

static void close_backend(struct ccp_open_backend *open)
{
	if (open->device)
		open->backend->close(open->device);
	open->device = NULL;
}

/* The position correction leaves out the rolling rows, and has its own compliances, which are part
 * of the factors. */
bool ccp_workspace_system(struct ccp_workspace *workspace, const struct ccp_job *job,
                          struct ccp_error *err)
{
	const struct ccp_problem *problem = &job->problem;
	if (workspace->has_system && workspace->system.contacts == problem->contacts &&
	    workspace->coupling == problem->coupling)
		return ccp_job_update_system(job, &workspace->system, err);
	close_backend(&workspace->general);
	ccp_system_free(&workspace->system);
	workspace->coupling = problem->coupling;
	workspace->has_system = ccp_job_system(job, &workspace->system, err);
	return workspace->has_system;
}

void *ccp_workspace_start(struct ccp_workspace *workspace, const struct ccp_backend *backend,
                          const struct ccp_problem *problem, const struct ccp_request *request)
{
	const bool is_general = backend == &ccp_general_backend;
	struct ccp_open_backend *open = is_general ? &workspace->general : &workspace->tuned;
	if (open->problem.contacts != problem->contacts ||
	    open->problem.general.machine != problem->general.machine)
		close_backend(open);
	open->backend = backend;
	open->problem = *problem;
	if (!open->device)
		open->device = backend->open(&open->problem);
	return open->device && backend->start(open->device, request) ? open->device : NULL;
}

void ccp_workspace_free(struct ccp_workspace *workspace)
{
	close_backend(&workspace->tuned);
	close_backend(&workspace->general);
	ccp_system_free(&workspace->system);
	workspace->has_system = false;
}
