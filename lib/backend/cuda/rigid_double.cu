#define CCP_RIGID
#include "backend/cuda/finish.h"
#include "backend/cuda/passes.h"

std::unique_ptr<passes> open_rigid_double(const problem &p, const graph &g,
                                          const ccp_request &request)
{
	return std::make_unique<iterates>(p, g, request);
}

ccp_measure finish_rigid(const problem &p, const graph_view &g)
{
	return finish(p, g);
}
