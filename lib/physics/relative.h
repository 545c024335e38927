/* The motion of a contact's b relative to its a, for bodies of any shape. */
#pragma once

#include "frame/views.h"
#include "physics/motion.h"

/* Of every body. NULL stands for zeros. */
struct ccp_motions {
	vec3 *velocity, *spin;
};

CCP_INLINE vec3 or_zero(const vec3 *column, size_t row)
{
	return column ? column[row] : vec_of(0, 0, 0);
}

/* The velocity and angular velocity that a body would reach without contacts. */
CCP_INLINE vec3 free_velocity_at(const struct ccp_view *v, size_t body)
{
	const vec3 falling =
		free_velocity(v->bodies.velocity[body], v->world.gravity, v->world.time_step);
	return v->bodies.extra_velocity ? vec_add(falling, v->bodies.extra_velocity[body]) : falling;
}

CCP_INLINE vec3 free_spin_at(const struct ccp_view *v, size_t body)
{
	return v->bodies.extra_spin ? vec_add(v->bodies.spin[body], v->bodies.extra_spin[body])
	                            : v->bodies.spin[body];
}

/* A wall has none. */
CCP_INLINE vec3 lever_at(const struct ccp_view *v, size_t contact, size_t row)
{
	return row < v->bodies.count
	           ? period_apart(&v->world.period, v->bodies.position[row], v->contacts.point[contact])
	           : vec_of(0, 0, 0);
}

CCP_INLINE vec3 point_velocity(const struct ccp_view *v, size_t contact, size_t row,
                               struct ccp_motions m)
{
	if (row >= v->bodies.count)
		return vec_of(0, 0, 0);
	return vec_add(or_zero(m.velocity, row),
	               vec_cross(or_zero(m.spin, row), lever_at(v, contact, row)));
}

CCP_INLINE vec3 relative_velocity(const struct ccp_view *v, size_t contact, struct ccp_motions m)
{
	const struct ccp_pair rows = v->contacts.rows[contact];
	return vec_sub(point_velocity(v, contact, rows.b, m), point_velocity(v, contact, rows.a, m));
}

/* Of a driven wall. A plane, a tube or a funnel that turns about its axis stays where it is. */
CCP_INLINE vec3 moving_spin(const struct ccp_view *v, size_t wall)
{
	const int shape = v->walls.shape[wall];
	if (shape == CCP_CONTAINER || shape == CCP_SHAPED)
		return v->walls.spin[wall];
	const vec3 axis = shape == CCP_PLANE ? v->walls.size[wall].plane.normal : vec_of(0, 0, 1);
	return part_across(v->walls.spin[wall], quat_rotate(v->walls.orientation[wall], axis));
}

CCP_INLINE vec3 starting_relative_velocity(const struct ccp_view *v, size_t contact)
{
	const vec3 own =
		relative_velocity(v, contact, (struct ccp_motions){v->bodies.velocity, v->bodies.spin});
	const size_t wall = v->contacts.rows[contact].a - v->bodies.count;
	if (!v->walls.drive || wall >= v->walls.count)
		return own;
	const vec3 lever = vec_sub(v->contacts.point[contact], v->walls.position[wall]);
	const vec3 turning = moving_spin(v, wall);
	/* What moves no part of the wall runs along its surface, whichever way that faces. */
	const vec3 belt =
		vec_add(v->walls.conveyor[wall], vec_cross(vec_sub(v->walls.spin[wall], turning), lever));
	return vec_sub(own, vec_add(vec_add(v->walls.velocity[wall], vec_cross(turning, lever)),
	                            part_across(belt, v->contacts.normal[contact])));
}

/* What forces add to that in the step. Gravity pulls two bodies alike. */
CCP_INLINE vec3 forced_relative_velocity(const struct ccp_view *v, size_t contact)
{
	const struct ccp_motions forced = {v->bodies.extra_velocity, v->bodies.extra_spin};
	const vec3 extra =
		forced.velocity || forced.spin ? relative_velocity(v, contact, forced) : vec_of(0, 0, 0);
	const bool at_wall = v->contacts.rows[contact].a >= v->bodies.count;
	return at_wall ? free_velocity(extra, v->world.gravity, v->world.time_step) : extra;
}

CCP_INLINE uint32_t smaller_body(const struct ccp_view *v, struct ccp_pair rows)
{
	return rows.a < v->bodies.count && v->bodies.radius[rows.a] < v->bodies.radius[rows.b] ? rows.a
	                                                                                       : rows.b;
}

CCP_INLINE double smaller_radius(const struct ccp_view *v, size_t contact)
{
	return v->bodies.radius[smaller_body(v, v->contacts.rows[contact])];
}

/* That of any row, less its r. Rows from `bodies` on do not move. */
CCP_INLINE vec3 coupled_velocity(const struct ccp_coupling *c, struct ccp_pair ends, size_t bodies,
                                 struct ccp_motions m)
{
	vec3 sum = vec_of(0, 0, 0);
	for (int side = 0; side < 2; side++) {
		const uint32_t body = side ? ends.b : ends.a;
		if (body >= bodies)
			continue;
		const vec3 spin = or_zero(m.spin, body);
		const vec3 own = c->turning > 0 ? vec_scale(spin, c->turning)
		                                : vec_add(or_zero(m.velocity, body),
		                                          vec_cross(spin, side ? c->lever_b : c->lever_a));
		sum = vec_add_scaled(sum, own, side ? 1 : -1);
	}
	return sum;
}
