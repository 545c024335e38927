#include "backend/cpu/finish_kernels.h"

const struct ccp_finishers CCP_FOR_ISA(ccp_finishers) = {commit, measure};
