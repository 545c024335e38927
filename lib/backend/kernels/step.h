/* Every kernel of CCP_STEP_KERNELS. */
#pragma once

#include "backend/kernels/assembling.h"
#include "backend/kernels/moving.h"
#include "backend/kernels/posing.h"
#include "backend/kernels/resolving.h"
#include "backend/kernels/touching.h"
