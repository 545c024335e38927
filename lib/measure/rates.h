/* The time that a rate covers. That is since the frame before, if this one carries on from it.
 * Otherwise it is since the frame was last made or edited, which is where its run began. */
#pragma once

#include "measure/stats.h"

/* What is remembered of the frame before. Start from zeros. */
struct ccp_flow_memory {
	bool any;
	double time;
	int64_t entered;     /* by all inlets */
	int64_t next_serial; /* of departures */
	int64_t last_id;     /* and time: of the latest departure */
	double last_time;
};

/* Whether the frame carries on from the one before, as far as their records of bodies that came and
 * went can tell. It then becomes the one before. */
bool ccp_flow_carries_on(struct ccp_flow_memory *before, const struct ccp_frame *frame);

/* One column's memory. Start from zeros. */
struct ccp_rate {
	struct ccp_passed last;
	double value;
};

/* NaN if mass has passed, but in no time that the frames show. */
double ccp_rate_next(struct ccp_rate *rate, bool carries_on, double time,
                     const struct ccp_traffic *traffic);
