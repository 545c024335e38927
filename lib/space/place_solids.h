/* Which of the walls' closed surfaces a fill takes for solids, and which for vessels. A point
 * belongs to the smallest shell of a wall that is around it. */
#pragma once

#include "frame/views.h"

/* Start from zeros, and free it even if finding fails. */
struct place_solids {
	struct place_shells {
		size_t wall;
		size_t count;
		struct place_shell {
			struct ccp_box box; /* in the wall's axes */
			bool is_vessel;
			size_t tally;   /* scratch */
		} * shell;          /* by number: the first stands for none */
		struct ccp_box box; /* around those that are solids */
	} * wall;
	size_t count, room;
};

/* For a region that is otherwise open. False if memory is short. */
struct place_region;
bool place_solids_find(struct place_region *region);
void place_solids_free(struct place_solids *solids);

bool place_solids_hold(const struct place_solids *solids, const struct ccp_view *v, vec3 point);
