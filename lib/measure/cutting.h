/* The share of a body of any shape that is within a portion of space. Each body gets the cheapest
 * means that serves: its bounds, a closed form, or chords. */
#pragma once

#include "frame/views.h"
#include "measure/chords.h"
#include "measure/portion.h"

/* Start from zeros, set the view, and free it in any case. It is quick if the bodies of one shape
 * come one after another. */
struct ccp_cutting {
	const struct ccp_view *v;
	bool failed;   /* memory ran out */
	int32_t shape; /* that the chords are of */
	struct ccp_chords chords;
};

/* With the body's centre at `centre`. */
double ccp_cutting_share(struct ccp_cutting *c, size_t body, const struct ccp_portion *portion,
                         vec3 centre);

void ccp_cutting_free(struct ccp_cutting *c);
