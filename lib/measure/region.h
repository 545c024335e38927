/* Where a bed is measured. man/ccp-stats.1.md describes the choices. */
#pragma once

#include "frame/views.h"
#include "frame/zone.h"

enum ccp_region_kind { CCP_REGION_BULK, CCP_REGION_ALL, CCP_REGION_GIVEN };

struct ccp_region_choice {
	enum ccp_region_kind kind;
	struct ccp_zone given;
};

bool ccp_region_parse(struct ccp_region_choice *choice, const char *text, struct ccp_error *err);

/* Where a choice has found the bodies of one or more frames. Start from zeros. */
struct ccp_coverage {
	bool has_bodies;
	bool is_whole; /* the box is as wide as the bed */
	struct ccp_zone box;
	vec3 axis; /* and radius: of an upright cylinder around the same */
	double radius;
	struct ccp_period period;
};

bool ccp_coverage_add(struct ccp_coverage *coverage, const struct ccp_region_choice *choice,
                      const struct ccp_view *v, struct ccp_error *err);

/* The zone that a choice means in those frames, at most one period long. It is all zeros if it
 * depends on the bodies and there are none. With `round` it has an outer radius. */
struct ccp_zone ccp_region_of(const struct ccp_region_choice *choice,
                              const struct ccp_coverage *coverage, bool round);
