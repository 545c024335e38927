#include "formats/problem.h"

#include "frame/stage.h"

bool ccp_plain_problem_make(struct ccp_plain_problem *p, struct ccp_frame *frame,
                            struct ccp_error *err)
{
	*p = (struct ccp_plain_problem){0};
	if ((frame->stage < CCP_ASSEMBLED && !ccp_frame_rewind(frame, CCP_ASSEMBLED, err)) ||
	    !ccp_system_of_frame(&p->system, frame, frame->stage < CCP_SOLVED ? NULL : &p->impulse,
	                         err))
		return false;
	struct ccp_matrix made;
	const struct ccp_matrix *n = ccp_system_matrix(&p->system, &made);
	const bool ok = n && ccp_scalars_of(&p->n, n);
	ccp_matrix_free(&made);
	if (ok && frame->stage < CCP_SOLVED)
		return true;
	p->velocity = ccp_pool_take(&p->system.pool, p->system.contacts, sizeof(vec3));
	if (!ok || p->system.pool.failed)
		return CCP_FAIL_MEMORY(err);
	ccp_system_apply(&p->system, p->velocity, p->impulse, p->system.r);
	return true;
}

void ccp_plain_problem_free(struct ccp_plain_problem *p)
{
	ccp_system_free(&p->system);
	ccp_scalars_free(&p->n);
}
