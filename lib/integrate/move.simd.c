#include "integrate/move.h"

#include "backend/cpu/columns.h"
#include "frame/runaway.h"
#include "physics/turn.h"

static void add_scaled(double *restrict to, const double *restrict from, double factor,
                       size_t count)
{
	for (size_t i = 0; i < count; i++)
		to[i] += factor * from[i];
}

CCP_INLINE struct half_angle half_angle_of(lane square)
{
	struct half_angle angle = small_half_angle(square);
	if (lane_less_bits(lane_of(SMALL_HALF_ANGLE), square) == 0)
		return angle;
	for (int k = 0; k < LANES; k++) {
		if (square[k] > SMALL_HALF_ANGLE) {
			const double x = sqrt(square[k]);
			angle.cosine[k] = cos(x);
			angle.sinc[k] = sin(x) / x;
		}
	}
	return angle;
}

CCP_INLINE void turn_lanes(quat *orientation, const vec3 *spin, double h, size_t first,
                           size_t count)
{
	wide_quad quads[LANES];
	CCP_UNROLL
	for (int k = 0; k < LANES; k++)
		quads[k] = load_quad(orientation + first + row_of_lane(k, count));
	lane v[4];
	quads_to_lanes(quads, v);
	const struct triple half = triple_scale(rows_load_vecs(spin + first, count), lane_of(h / 2));
	const struct rotation q = turned((struct rotation){v[0], {v[1], v[2], v[3]}}, half,
	                                 half_angle_of(triple_dot(half, half)));
	lanes_to_quads((lane[]){q.w, q.v.x, q.v.y, q.v.z}, quads);
	CCP_UNROLL
	for (size_t k = 0; k < LANES; k++)
		if (k < count)
			memcpy(orientation + first + k, &quads[k], sizeof(quat));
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
	FOR_LANES_OF(span, turn_lanes, bodies->orientation, bodies->spin, time_step);
	return ccp_surely_tame(position, count, 1) && ccp_surely_tame(velocity, count, time_step) &&
	       ccp_surely_tame(spin, count, time_step);
}
