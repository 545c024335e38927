#include "backend/kernels/step.h"

#include "backend/cuda/kernels.h"

CCP_STEP_KERNELS(DEFINE_RUNNER)
