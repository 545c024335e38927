#define CCP_RIGID
#include "backend/cpu/contact_kernels.h"
#include "backend/cpu/record_kernels.h"

const struct ccp_kernels CCP_FOR_ISA(ccp_rigid_double_kernels) = KERNEL_TABLE;
