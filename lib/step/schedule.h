/* When a run ends, and which of its frames are written. */
#pragma once

#include "backend/device.h"
#include "base/options.h"
#include "frame/frame.h"

/* Start from zeros: a zero is an option that was not given. */
struct ccp_schedule {
	int64_t steps, every;
	double until, rest_speed;
	bool until_rest, resume;
};

extern const struct ccp_option ccp_schedule_options[];

/* Refuses a run with no end. */
bool ccp_schedule_check(const struct ccp_schedule *schedule, struct ccp_error *err);

/* Whether the clock has come to --until, allowing for the rounding of `step` additions. */
bool ccp_schedule_time_is_up(const struct ccp_schedule *schedule, int64_t step, double time);

/* Whether the run ends here, `taken` steps after its input. Unless the schedule waits for rest,
 * only the frame's step and time are read. */
bool ccp_schedule_ends(const struct ccp_schedule *schedule, int64_t taken,
                       const struct ccp_frame *frame, const struct ccp_device *device);

static inline bool ccp_schedule_writes(const struct ccp_schedule *schedule, int64_t step)
{
	return schedule->every && step % schedule->every == 0;
}
