#include "frame/runaway.h"

#include "frame/views.h"

#include <inttypes.h>

bool ccp_check_runaway(const struct ccp_frame *frame, struct ccp_error *err)
{
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	const struct ccp_world world = ccp_world_of(frame);
	const double h = world.time_step;
	const vec3 fall = vec_scale(world.gravity, h);
	for (size_t i = 0; i < bodies.count; i++)
		if (!ccp_is_tame(fall, h) ||
		    !ccp_body_is_tame(bodies.position[i], bodies.velocity[i], bodies.spin[i], h))
			return CCP_FAIL(err,
			                "step %" PRId64 ": body %" PRId64 " (%s) has blown up: its position or "
			                "velocity is NaN or beyond %g",
			                frame->step + 1, bodies.id[i], ccp_name(frame, bodies.name[i]),
			                CCP_RUNAWAY);
	return true;
}
