/* The kernel sight_pair, with a pair of stones in each lane. */
#pragma once

#include "backend/cpu/isa.h"
#include "base/threads.h"

struct ccp_touching;

typedef void ccp_sight_pairs(const struct ccp_touching *k, struct ccp_span links);

CCP_DECLARE_FOR_ISAS(ccp_sight_pairs, ccp_sight_pairs);
