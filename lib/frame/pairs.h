/* Which properties of a pair of materials override the mixing rule. */
#pragma once

#include "frame/frame.h"

/* In the order of struct ccp_surface, and of the materials' fields. */
enum { CCP_SURFACE_PROPERTIES = 5 };

/* The smaller of the two materials' values. */
double ccp_pair_by_rule(const struct ccp_frame *frame, size_t pair, int property);

/* A bit for each property. A frame without the column is judged by its values. */
int32_t ccp_pair_given(const struct ccp_frame *frame, size_t pair);
