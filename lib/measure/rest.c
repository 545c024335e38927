#include "measure/rest.h"

#include "frame/views.h"

static const double share_of_fall_speed = 1e-3; /* of sqrt(gravity x radius) */
static const double radii_a_step = 1e-5;        /* the only scale there is without gravity */
static const double share_of_weight = 1e-3;

struct totals {
	double mean_radius, rms_speed, mass;
};

static struct totals total_bodies(const struct ccp_bodies *bodies)
{
	double radii = 0;
	double squares = 0;
	double mass = 0;
	for (size_t i = 0; i < bodies->count; i++) {
		radii += bodies->radius[i];
		squares += vec_dot(bodies->velocity[i], bodies->velocity[i]);
		mass += bodies->mass[i];
	}
	const double count = (double)bodies->count;
	return (struct totals){radii / count, sqrt(squares / count), mass};
}

static double speed_limit(const struct ccp_world *world, double radius)
{
	const double gravity = vec_length(world->gravity);
	return gravity > 0 ? share_of_fall_speed * sqrt(gravity * radius)
	                   : radii_a_step * radius / world->time_step;
}

/* Speed alone would pass a body that has just been let go, or is at the top of its flight. */
static bool is_carried(const struct ccp_frame *frame, const struct ccp_world *world, double mass)
{
	const vec3 fall = vec_scale(world->gravity, mass * world->impulse_step);
	const struct ccp_contacts contacts = ccp_contacts_of(frame);
	if (!contacts.impulse || vec_is_zero(fall))
		return false;
	vec3 net = fall;
	for (size_t i = 0; i < contacts.count; i++)
		if (contacts.a[i] < 0)
			net = vec_add(net, contacts.impulse[i]);
	return vec_length(net) <= share_of_weight * vec_length(fall);
}

bool ccp_at_rest(const struct ccp_frame *frame, double speed)
{
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	if (bodies.count == 0)
		return true;
	const struct ccp_world world = ccp_world_of(frame);
	const struct totals totals = total_bodies(&bodies);
	if (totals.rms_speed > (speed > 0 ? speed : speed_limit(&world, totals.mean_radius)))
		return false;
	return vec_is_zero(world.gravity) || is_carried(frame, &world, totals.mass);
}
