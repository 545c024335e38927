/* The passes over bodies that end a step. */
#include "backend/cuda/lanes.h"
#include "backend/cuda/primitives.h"
#include "backend/cuda/state.h"
#include "frame/runaway.h"

namespace
{
/* A frame without contacts has had no solve. */
DEVICE vec3 or_zero(span<vec3> change, size_t i)
{
	return change.size ? change[i] : vec3{};
}

DEVICE quat turn(quat q, vec3 spin, double h)
{
	const triple half = triple_of(vec_scale(spin, h / 2));
	const double square = triple_dot(half, half);
	half_angle angle = small_half_angle(square);
	if (square > SMALL_HALF_ANGLE)
		angle = {cos(sqrt(square)), sin(sqrt(square)) / sqrt(square)};
	const rotation r = turned({q.w, {q.x, q.y, q.z}}, half, angle);
	return {r.w, r.v.x, r.v.y, r.v.z};
}

/* The old column is kept under another name, so that the frame can be solved again. */
void keep_as(state &s, ccp_field field, ccp_field kept)
{
	s.held(field);
	s.adopt(kept, s.release(field));
}

void drop_problem(state &s)
{
	for (const ccp_field field :
	     {CCP_BODY_START_VELOCITY, CCP_BODY_START_SPIN, CCP_BODY_CORRECTION, CCP_CONTACT_R,
	      CCP_CONTACT_ARM, CCP_CONTACT_FRICTION, CCP_CONTACT_POST_R})
		s.release(field);
	s.batches.reset();
	for (block *spent : {&s.velocity_change, &s.spin_change, &s.position_r, &s.position_impulse})
		*spent = {};
}
} // namespace

void take_velocities(state &s)
{
	keep_as(s, CCP_BODY_VELOCITY, CCP_BODY_START_VELOCITY);
	keep_as(s, CCP_BODY_SPIN, CCP_BODY_START_SPIN);
	const ccp_world world = s.host.world;
	const auto start_velocity = s.get<vec3>(CCP_BODY_START_VELOCITY);
	const auto start_spin = s.get<vec3>(CCP_BODY_START_SPIN);
	const auto velocity = s.add<vec3>(CCP_BODY_VELOCITY, s.host.bodies);
	const auto spin = s.add<vec3>(CCP_BODY_SPIN, s.host.bodies);
	const auto velocity_change = s.velocity_change.as<vec3>();
	const auto spin_change = s.spin_change.as<vec3>();
	launch(s.host.bodies, [=] DEVICE(size_t i) {
		velocity[i] = vec_add(free_velocity(start_velocity[i], world.gravity, world.time_step),
		                      or_zero(velocity_change, i));
		spin[i] = vec_add(start_spin[i], or_zero(spin_change, i));
	});
	s.host.world.impulse_step = world.time_step;
}

void take_correction(state &s)
{
	const double h = s.host.world.time_step;
	const auto correction = s.add<vec3>(CCP_BODY_CORRECTION, s.host.bodies);
	const auto change = s.velocity_change.as<vec3>();
	launch(correction.size,
	       [=] DEVICE(size_t i) { correction[i] = vec_scale(or_zero(change, i), h); });
}

bool integrate(state &s)
{
	const double h = s.host.world.time_step;
	const auto position = s.change<vec3>(CCP_BODY_POSITION);
	const auto orientation = s.change<quat>(CCP_BODY_ORIENTATION);
	const auto velocity = s.get<vec3>(CCP_BODY_VELOCITY);
	const auto spin = s.get<vec3>(CCP_BODY_SPIN);
	const auto correction = s.get<vec3>(CCP_BODY_CORRECTION);
	pool scratch;
	const span<uint32_t> runaway = scratch.take_zeroed<uint32_t>(1);
	launch(position.size, [=] DEVICE(size_t i) {
		position[i] = vec_add_scaled(position[i], velocity[i], h);
		if (correction.size)
			position[i] = vec_add(position[i], correction[i]);
		orientation[i] = turn(orientation[i], spin[i], h);
		if (!ccp_body_is_tame(position[i], velocity[i], spin[i], h))
			atomic_max(runaway[0], 1U);
	});
	drop_problem(s);
	return read(runaway) == 0;
}

ccp_rest_sums sum_for_rest(state &s)
{
	const auto radius = s.get<double>(CCP_BODY_RADIUS);
	const auto mass = s.get<double>(CCP_BODY_MASS);
	const auto velocity = s.get<vec3>(CCP_BODY_VELOCITY);
	const sums<3> bodies = reduce<sums<3>>(radius.size, [=] DEVICE(size_t i) {
		return sums<3>{{radius[i], vec_dot(velocity[i], velocity[i]), mass[i]}};
	});
	const auto a = s.get<int64_t>(CCP_CONTACT_A);
	const auto impulse = s.get<vec3>(CCP_CONTACT_IMPULSE);
	const sums<3> held = reduce<sums<3>>(a.size, [=] DEVICE(size_t c) {
		const vec3 on_body = a[c] < 0 ? impulse[c] : vec3{};
		return sums<3>{{on_body.x, on_body.y, on_body.z}};
	});
	return {bodies.of[0], bodies.of[1], bodies.of[2], {held.of[0], held.of[1], held.of[2]}};
}
