#include "integrate/integrate.h"

#include "base/threads.h"
#include "frame/runaway.h"
#include "frame/stage.h"
#include "frame/views.h"
#include "physics/motion.h"

/* While the time step has never changed, a product keeps rounding from adding up in the clock. */
static double next_time(const struct ccp_frame *frame, double time_step)
{
	const double steps = (double)frame->step;
	return frame->time == steps * time_step ? (steps + 1) * time_step : frame->time + time_step;
}

bool ccp_integrate(struct ccp_frame *frame, struct ccp_error *err)
{
	if (!ccp_frame_rewind(frame, CCP_SOLVED, err))
		return false;
	const double h = ccp_world_of(frame).time_step;
	if (frame->step == INT64_MAX || !isfinite(next_time(frame, h)))
		return CCP_FAIL(err, "the clock cannot advance any further");

	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	const vec3 *correction = ccp_get(frame, CCP_BODY_CORRECTION);
	CCP_PARALLEL_FOR(bodies.count)
	for (size_t i = 0; i < bodies.count; i++) {
		const vec3 moved = vec_add_scaled(bodies.position[i], bodies.velocity[i], h);
		bodies.position[i] = correction ? vec_add(moved, correction[i]) : moved;
		bodies.orientation[i] = turned(bodies.orientation[i], bodies.spin[i], h);
	}
	if (!ccp_check_runaway(frame, err))
		return false;
	frame->time = next_time(frame, h);
	frame->step++;
	ccp_frame_set_stage(frame, CCP_AT_START);
	return true;
}
