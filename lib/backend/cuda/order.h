#pragma once

#include "backend/cuda/memory.h"

/* order[i] is the point that comes i-th, exactly as in ccp_morton_order. */
void morton_order(span<vec3> points, span<int64_t> ids, span<uint32_t> order);
