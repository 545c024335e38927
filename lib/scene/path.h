/* A flat path of straight pieces and arcs, drawn taut round wheels and cut into equal chords. */
#pragma once

#include "base/error.h"
#include "base/vec.h"

#include <stddef.h>

/* The path turns about it right-handedly if the radius is positive. A radius of 0 is a corner. */
struct ccp_wheel {
	vec3 centre;
	double radius;
};

struct ccp_path {
	const struct ccp_wheel *wheels;
	size_t count;
	vec3 axis; /* unit, and square to the path */
	bool closed;
};

/* Gives the chords' `count` + 1 ends, from where the path leaves its first wheel. */
bool ccp_path_divide(const struct ccp_path *path, size_t count, vec3 *ends, struct ccp_error *err);
