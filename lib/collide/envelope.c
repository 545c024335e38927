#include "collide/envelope.h"

#include "base/threads.h"
#include "physics/motion.h"
#include "physics/sphere.h"

/* In radii. It bounds the contacts a body, however violent the scene. */
static const double WIDEST_MARGIN = 4;

static void set_margin(struct ccp_envelope *e, size_t body)
{
	e->margin[body] =
		real_min((double)e->shove[body].margin, WIDEST_MARGIN) * e->bodies.radius[body];
}

bool ccp_envelope_open(struct ccp_envelope *e, const struct ccp_frame *frame)
{
	const struct ccp_world world = ccp_world_of(frame);
	const double h = world.time_step;
	*e = (struct ccp_envelope){
		.bodies = ccp_bodies_of(frame), .time_step = h, .sag = h * h * vec_length(world.gravity)};
	const size_t count = e->bodies.count;
	e->travel = ccp_pool_take(&e->pool, count, sizeof *e->travel);
	e->margin = ccp_pool_take(&e->pool, count, sizeof *e->margin);
	e->shove = ccp_pool_take(&e->pool, count, sizeof *e->shove);
	e->next_shove = ccp_pool_take(&e->pool, count, sizeof *e->next_shove);
	e->shoved = ccp_pool_take(&e->pool, count, sizeof *e->shoved);
	if (e->pool.failed)
		return false;

	CCP_PARALLEL_FOR(count)
	for (size_t i = 0; i < count; i++) {
		const double least = ccp_envelope_least_margin(e, i) / e->bodies.radius[i];
		e->travel[i] = vec_scale(free_velocity(e->bodies.velocity[i], world.gravity, h), h);
		e->shove[i] = e->next_shove[i] = (union ccp_shove){.margin = (float)least};
		set_margin(e, i);
	}
	return true;
}

void ccp_envelope_close(struct ccp_envelope *envelope)
{
	ccp_pool_release(&envelope->pool);
}

double ccp_envelope_spin_travel(const struct ccp_envelope *e, size_t body)
{
	const double rolling_share = SPHERE_INERTIA / (1 + SPHERE_INERTIA);
	return rolling_share * e->time_step * e->bodies.radius[body] * vec_length(e->bodies.spin[body]);
}

void ccp_envelope_push(struct ccp_envelope *e, size_t body, double push, float mass)
{
	const double own_mass = e->bodies.mass[body];
	const double stopped = real_min(push, vec_length(e->travel[body]));
	const double shoved = push / (1 + own_mass / (double)mass);
	const union ccp_shove shove = {
		.mass = mass > (float)own_mass ? mass : (float)own_mass,
		.margin = (float)(real_max(stopped, shoved) / e->bodies.radius[body]),
	};
	uint64_t *greatest = &e->next_shove[body].bits;
	uint64_t seen = __atomic_load_n(greatest, __ATOMIC_RELAXED);
	while (shove.bits > seen && !__atomic_compare_exchange_n(greatest, &seen, shove.bits, true,
	                                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		continue;
}

bool ccp_envelope_hop(struct ccp_envelope *e)
{
	size_t grown = 0;
#pragma omp parallel for reduction(+ : grown) if (e->bodies.count > 4096)
	for (size_t i = 0; i < e->bodies.count; i++) {
		e->shoved[i] = e->next_shove[i].margin > e->shove[i].margin;
		grown += e->shoved[i];
		e->shove[i] = e->next_shove[i];
		set_margin(e, i);
	}
	return grown > 0;
}
