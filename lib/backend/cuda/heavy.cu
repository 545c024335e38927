#include "backend/kernels/narrow.h"

#include "backend/cuda/kernels.h"
#include "backend/kernels/mechanism.h"

CCP_HEAVY_KERNELS(DEFINE_RUNNER)
