#define CCP_RIGID
#define CCP_SINGLE
#include "backend/cuda/passes.h"

std::unique_ptr<passes> open_rigid_single(const problem &p, const graph &g,
                                          const ccp_request &request)
{
	return std::make_unique<iterates>(p, g, request);
}
