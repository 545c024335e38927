/* Where a `repeat` puts each copy. */
#pragma once

#include "scene/reading.h"

/* A few lines could otherwise ask for more than any memory holds. */
enum { CCP_MOST_COPIES = 4000000 };

struct ccp_repeat {
	size_t count;
	const char *index; /* its name in arithmetic */
	bool closed;       /* the first copy follows the last */
	size_t columns;
	vec3 step, row_step;
	vec3 axis, pivot; /* of the turn; a path has the axis too */
	double angle;
	vec3 *ends; /* of a path's chords, or NULL. Use free(), even if reading fails */
};

bool ccp_read_repeat(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_repeat *repeat);

/* Relative to the axes in which the repeat is written. */
struct ccp_pose ccp_repeat_pose(const struct ccp_repeat *repeat, size_t copy);
