#define CCP_RIGID
#define CCP_SINGLE
#include "backend/cpu/contact_kernels.h"
#include "backend/cpu/record_kernels.h"

const struct ccp_kernels CCP_FOR_ISA(ccp_rigid_single_kernels) = KERNEL_TABLE;
