#define CCP_RIGID
#include "backend/cpu/finish_kernels.h"

const struct ccp_finishers CCP_FOR_ISA(ccp_rigid_finishers) = {commit, measure};
