/* An assembled frame as the rows of a struct ccp_problem: see backend/kernels/posing.h. */
#pragma once

#include "backend/kernels/posing.h"
#include "backend/site.h"

struct ccp_rows {
	struct ccp_problem problem; /* its arrays and counts */
	struct ccp_posing posing;   /* those of them that are not the frame's own */
	vec3 *impulse;              /* from the last step */
};

/* Not for an imported problem. Rolling rows are left out unless `rolls`, and start with bounds of
 * 0. The arrays last as long as the site, which also takes any failure. */
void ccp_rows_pose(struct ccp_rows *rows, struct ccp_site *site, bool rolls);

/* Gives the frame the rows' impulses, if they are not its own column. */
void ccp_rows_store(const struct ccp_rows *rows, struct ccp_site *site);
