/* Plain loops, which the compiler vectorises for each instruction set. */
#include "integrate/move.h"

#include "frame/runaway.h"
#include "physics/motion.h"

static void add_scaled(double *restrict to, const double *restrict from, double factor,
                       size_t count)
{
	for (size_t i = 0; i < count; i++)
		to[i] += factor * from[i];
}

/* Returns whether any turn was too large for the series, and was left out. */
static bool turn_slow_bodies(quat *restrict orientation, const vec3 *restrict spin, double h,
                             size_t count)
{
	double left_out = 0;
#pragma omp simd reduction(+ : left_out)
	for (size_t i = 0; i < count; i++) {
		const vec3 angle = vec_scale(spin[i], h);
		const double small = vec_dot(angle, angle) <= SMALL_TURN;
		orientation[i] = turned(orientation[i], small_turn(vec_scale(angle, small)));
		left_out += 1 - small;
	}
	return left_out > 0;
}

static void turn_fast_bodies(quat *orientation, const vec3 *spin, double h, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const vec3 angle = vec_scale(spin[i], h);
		if (vec_dot(angle, angle) > SMALL_TURN)
			orientation[i] = turned(orientation[i], large_turn(angle));
	}
}

bool CCP_FOR_ISA(ccp_move)(const struct ccp_bodies *bodies, const vec3 *correction,
                           struct ccp_span span, double time_step)
{
	const size_t count = span.end - span.begin;
	vec3 *position = bodies->position + span.begin;
	const vec3 *velocity = bodies->velocity + span.begin;
	const vec3 *spin = bodies->spin + span.begin;
	add_scaled((double *)position, (const double *)velocity, time_step, 3 * count);
	if (correction)
		add_scaled((double *)position, (const double *)(correction + span.begin), 1, 3 * count);
	if (turn_slow_bodies(bodies->orientation + span.begin, spin, time_step, count))
		turn_fast_bodies(bodies->orientation + span.begin, spin, time_step, count);
	return ccp_surely_tame(position, count, 1) && ccp_surely_tame(velocity, count, time_step) &&
	       ccp_surely_tame(spin, count, time_step);
}
