#include "step/schedule.h"

#include "measure/rest.h"

#include <float.h>

#define AT(member) offsetof(struct ccp_schedule, member)

const struct ccp_option ccp_schedule_options[] = {
	{"steps", 'n', CCP_OPTION_INTEGER, AT(steps), "STEPS",
     "stop after STEPS steps, counted from the input", .min = 1},
	{"until", 0, CCP_OPTION_REAL, AT(until), "TIME",
     "stop at the first step that brings the clock to TIME", .above_min = true},
	{"until-rest", 0, CCP_OPTION_FLAG, AT(until_rest), NULL,
     "stop when the bodies are still and the walls carry their weight"},
	{"rest-speed", 0, CCP_OPTION_REAL, AT(rest_speed), "SPEED",
     "the rms speed that counts as still (default: a thousandth of the square root of gravity "
     "times mean radius)",
     .above_min = true},
	{"every", 0, CCP_OPTION_INTEGER, AT(every), "K",
     "write each step whose number K divides, as well as the last", .min = 1},
	{"resume", 0, CCP_OPTION_FLAG, AT(resume), NULL,
     "carry on from what an interrupted run of this command left in the output file"},
	{0},
};

bool ccp_schedule_check(const struct ccp_schedule *schedule, struct ccp_error *err)
{
	if (schedule->rest_speed > 0 && !schedule->until_rest)
		return CCP_FAIL_USAGE(err, "--rest-speed needs --until-rest");
	return schedule->steps || schedule->until > 0 || schedule->until_rest ||
	       CCP_FAIL_USAGE(err, "say when to stop: -n STEPS, --until TIME or --until-rest");
}

bool ccp_schedule_time_is_up(const struct ccp_schedule *schedule, int64_t step, double time)
{
	/* The bound on the rounding grows with the steps, and must never swallow a whole one. */
	const double additions = (double)step + 2;
	const double slack = fabs(time) * fmin(additions * DBL_EPSILON, 0.5 / additions);
	return schedule->until > 0 && time + slack >= schedule->until;
}

bool ccp_schedule_ends(const struct ccp_schedule *schedule, int64_t taken,
                       const struct ccp_frame *frame, const struct ccp_device *device)
{
	return (schedule->steps && taken >= schedule->steps) ||
	       ccp_schedule_time_is_up(schedule, frame->step, frame->time) ||
	       (schedule->until_rest && ccp_at_rest(frame, device, schedule->rest_speed));
}
