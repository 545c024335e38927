/* Projected gradient descent: Algorithm 1 of Preclik et al. The paper's step can raise the
 * objective once it is projected, and is then cut back. */
#include "solve/search.h"

static void start(struct ccp_work *work)
{
	*(struct ccp_search *)work->state = ccp_search_new(work->algebra);
}

static void iterate(struct ccp_work *work)
{
	work->stuck = ccp_search_downhill(work, work->state, false) == 0;
}

const struct ccp_solver ccp_pgd = {
	.summary = "projected gradient descent (Preclik et al.)",
	.iterates = 1,
	.general = true,
	.outer = CCP_OUTER_SHIFT,
	.state_size = sizeof(struct ccp_search),
	.start = start,
	.iterate = iterate,
};
