#include "backend/kernels/narrow.h"

#include "backend/cuda/kernels.h"

CCP_NARROW_KERNELS(DEFINE_RUNNER)
