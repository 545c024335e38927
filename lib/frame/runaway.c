#include "frame/runaway.h"

#include "frame/views.h"

#include <inttypes.h>

bool ccp_check_runaway(const struct ccp_frame *frame, struct ccp_error *err)
{
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	const struct ccp_world world = ccp_world_of(frame);
	const bool falls_away =
		ccp_is_runaway(vec_scale(world.gravity, world.time_step * world.time_step));
	const double scale = real_max(1, world.time_step);
	size_t first = bodies.count;
#pragma omp parallel for reduction(min : first) if (bodies.count > 4096)
	for (size_t i = 0; i < bodies.count; i++)
		if ((falls_away || ccp_is_runaway(bodies.position[i]) ||
		     ccp_is_runaway(vec_scale(bodies.velocity[i], scale)) ||
		     ccp_is_runaway(vec_scale(bodies.spin[i], scale))) &&
		    i < first)
			first = i;
	return first == bodies.count ||
	       CCP_FAIL(err,
	                "step %" PRId64 ": body %" PRId64 " (%s) has blown up: its position or "
	                "velocity is NaN or beyond 1e100",
	                frame->step + 1, bodies.id[first], ccp_name(frame, bodies.name[first]));
}
