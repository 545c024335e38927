#include "backend/kernels/narrow.h"

#include "backend/cpu/loops.h"
#include "backend/kernels/mechanism.h"

CCP_HEAVY_KERNELS(CCP_DEFINE_LOOP)
