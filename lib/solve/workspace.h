/* What the solves of one step share. Rolling rounds, joints' turns, the restitution pass and the
 * position correction differ only in r, the bounds and the friction, so the rows are coloured and
 * packed, and the Delassus matrix's factors built, just once. */
#pragma once

#include "backend/backend.h"
#include "backend/system.h"

/* Start from zeros. */
struct ccp_workspace {
	/* A job may use a tuned back end, and the general one for Newton's method. */
	struct ccp_open_backend {
		const struct ccp_backend *backend;
		struct ccp_problem problem;
		void *device;
	} tuned, general;
	struct ccp_system system;
	const struct ccp_coupling *coupling; /* that it was built from */
	bool has_system;
};

struct ccp_job;

/* Brings `system` up to date with the job's problem. */
bool ccp_workspace_system(struct ccp_workspace *workspace, const struct ccp_job *job,
                          struct ccp_error *err);

/* Starts a solve, and returns the back end's device; NULL if memory runs out. */
void *ccp_workspace_start(struct ccp_workspace *workspace, const struct ccp_backend *backend,
                          const struct ccp_problem *problem, const struct ccp_request *request);

void ccp_workspace_free(struct ccp_workspace *workspace);
