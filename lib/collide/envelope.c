#include "collide/envelope.h"

#include "base/threads.h"
#include "frame/runaway.h"
#include "physics/motion.h"

/* In radii. To this comes h²g, which is what gravity alone changes in a step's travel. */
static const double LEAST_MARGIN = 1e-3;

bool ccp_envelope_open(struct ccp_envelope *envelope, const struct ccp_frame *frame)
{
	const struct ccp_world world = ccp_world_of(frame);
	const double h = world.time_step;
	const double sag = h * h * vec_length(world.gravity);
	struct ccp_envelope e = {.bodies = ccp_bodies_of(frame), .time_step = h};
	const size_t count = e.bodies.count;
	e.path = ccp_pool_take(&e.pool, count, sizeof *e.path);
	e.travel = ccp_pool_take(&e.pool, count, sizeof *e.travel);
	e.wall_clearance = ccp_pool_take(&e.pool, count, sizeof *e.wall_clearance);
	e.squeezed = ccp_pool_take_zeroed(&e.pool, count, sizeof *e.squeezed);
	e.shove = ccp_pool_take(&e.pool, count, sizeof *e.shove);
	e.margin = ccp_pool_take(&e.pool, count, sizeof *e.margin);
	e.mass_behind = ccp_pool_take_zeroed(&e.pool, count, sizeof *e.mass_behind);
	*envelope = e;
	if (e.pool.failed)
		return false;

	double extent = 0;
#pragma omp parallel for firstprivate(e, world, h, sag) reduction(+ : extent) if (count > 4096)
	for (size_t i = 0; i < count; i++) {
		const double least = LEAST_MARGIN * e.bodies.radius[i] + sag;
		const vec3 travel = vec_scale(free_velocity(e.bodies.velocity[i], world.gravity, h), h);
		e.path[i] = (struct ccp_path){e.bodies.position[i], e.bodies.radius[i], travel, least};
		e.travel[i] = (float)vec_length(travel);
		extent += vec_dot(travel, travel) + vec_dot(e.bodies.position[i], e.bodies.position[i]);
		e.margin[i] = (float)least;
		e.shove[i] = (union ccp_shove){.margin = (float)least};
	}
	envelope->surely_tame = extent < CCP_RUNAWAY;
	return true;
}

void ccp_envelope_close(struct ccp_envelope *envelope)
{
	ccp_pool_release(&envelope->pool);
}
