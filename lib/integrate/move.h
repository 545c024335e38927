#pragma once

#include "backend/cpu/isa.h"
#include "base/threads.h"
#include "frame/views.h"

/* Moves and turns some bodies through a step. `correction` may be NULL. False if one of them may
 * have run away. */
typedef bool ccp_move(const struct ccp_bodies *bodies, const vec3 *correction, struct ccp_span span,
                      double time_step);

CCP_DECLARE_FOR_ISAS(ccp_move, ccp_move);
