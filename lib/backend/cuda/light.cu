#include "backend/kernels/light.h"

#include "backend/cuda/kernels.h"

CCP_LIGHT_KERNELS(DEFINE_RUNNER)
