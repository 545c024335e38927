#include "frame/pairs.h"

double ccp_pair_by_rule(const struct ccp_frame *frame, size_t pair, int property)
{
	const struct ccp_pair rows =
		((const struct ccp_pair *)ccp_get(frame, CCP_PAIR_MATERIALS))[pair];
	const double *values = ccp_get(frame, (enum ccp_field)(CCP_MATERIAL_FRICTION + property));
	return values ? fmin(values[rows.a], values[rows.b]) : 0;
}

/* What differs from the rule was given. If nothing does, the entry still gave something, which is
 * most likely what is not 0, or else the friction. */
int32_t ccp_pair_given(const struct ccp_frame *frame, size_t pair)
{
	const int32_t *given = ccp_get(frame, CCP_PAIR_GIVEN);
	if (given)
		return given[pair];
	const double *own =
		(const double *)ccp_get(frame, CCP_PAIR_SURFACE) + pair * CCP_SURFACE_PROPERTIES;
	int32_t differing = 0, positive = 0;
	for (int k = 0; k < CCP_SURFACE_PROPERTIES; k++) {
		differing |= (own[k] != ccp_pair_by_rule(frame, pair, k)) << k;
		positive |= (own[k] > 0) << k;
	}
	return differing ? differing : positive ? positive : 1;
}
