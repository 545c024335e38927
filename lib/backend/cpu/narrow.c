#include "backend/kernels/narrow.h"

#include "backend/cpu/loops.h"

CCP_NARROW_KERNELS(CCP_DEFINE_LOOP)
