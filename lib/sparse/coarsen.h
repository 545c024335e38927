#pragma once

#include "sparse/scalars.h"

#define CCP_FINE UINT32_MAX

/* Classical algebraic coarsening. Unknown i is of kind[i], and is interpolated only from its own
 * kind. Sets each unknown's place among the coarse ones, or CCP_FINE, and the interpolation.
 * False if memory runs out. */
bool ccp_coarsen(const struct ccp_scalars *a, const double *diagonal, const uint8_t *kind,
                 uint32_t *coarse, size_t *coarse_count, struct ccp_scalars *interpolation);
