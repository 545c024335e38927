/* Inlets, outlets, and the record of what has left. */
#pragma once

#include "frame/shapes.h"
#include "frame/zone.h"

/* The table of departures keeps this many of the latest. */
enum { CCP_DEPARTURES_KEPT = 10000 };

/* A range of radii. Within it x = ln(radius) has the density exp(power x - curvature x² / 2).
 * `share` is that of the bodies, by number, in this bin and those before it in its span. */
struct ccp_size_bin {
	double low, high, share, power, curvature;
};

/* New bodies fall due between two times, by number or, if `mass_rate` is not 0, by mass. */
struct ccp_feed {
	double from, until, rate, mass_rate, most, most_mass;
};

/* The mass that had passed an inlet or an outlet by some time. */
struct ccp_passed {
	double time, mass;
};

struct ccp_inlets {
	size_t count;
	int32_t *name, *material; /* of new bodies; the name is the inlet's too */
	int32_t *shape_row;       /* -1 for spheres */
	struct ccp_slice *sizes;  /* rows of `bin`; none if it only takes bodies back */
	double *body_mass;        /* 0: by the density */
	struct ccp_zone *region;
	quat *orientation; /* zeros: at random */
	vec3 *velocity, *spin;
	struct ccp_feed *feed;
	int64_t *entered; /* all that have come in, new or recycled */
	double *entered_mass;
	int64_t *made; /* the new ones */
	double *made_mass;
	int64_t *waiting; /* those, of either kind, that were due in the last step and found no room */
	struct ccp_size_bin *bin;
};

/* Over the bodies that have left. */
struct ccp_residence {
	double sum, square_sum;
};

struct ccp_outlets {
	size_t count;
	int32_t *name;
	struct ccp_zone *region;
	int32_t *takes; /* the row of names of the only bodies that it takes, or -1 */
	int32_t *inlet; /* the row of inlets that bodies go back to, or -1 */
	int64_t *left;
	double *left_mass;
	struct ccp_residence *residence;
};

/* In the order in which they left. */
struct ccp_departures {
	size_t count;
	int64_t *serial; /* counts all departures, from 0 */
	int64_t *id;
	int32_t *name, *outlet;
	double *time, *entry_time;
	vec3 *entry_position;
	double *radius, *mass;
};

struct ccp_inlets ccp_inlets_of(const struct ccp_frame *frame);
struct ccp_outlets ccp_outlets_of(const struct ccp_frame *frame);
struct ccp_departures ccp_departures_of(const struct ccp_frame *frame);

static inline bool ccp_has_flow(const struct ccp_frame *frame)
{
	return ccp_get(frame, CCP_INLET_NAME) || ccp_get(frame, CCP_OUTLET_NAME);
}

/* Whether an inlet is yet to make bodies, now or later. One that has found no room does not count.
 */
bool ccp_inlets_have_more(const struct ccp_frame *frame);

/* Above the id of every body that is there or has gone. -1 if there is no such number. */
int64_t ccp_next_id(const struct ccp_frame *frame);
bool ccp_set_next_id(struct ccp_frame *frame, int64_t id, struct ccp_error *err);

/* Gives the bodies the present time and their positions as those of entry, unless they have some.
 */
bool ccp_note_entries(struct ccp_frame *frame, struct ccp_error *err);

/* Notes what has passed each inlet and outlet, so that a rate can leave out the time before an
 * edit. */
bool ccp_note_edit(struct ccp_frame *frame, struct ccp_error *err);
