/* How a frame's bodies turn, whatever their shapes. */
#pragma once

#include "base/block.h"
#include "frame/views.h"
#include "physics/sphere.h"

struct inertia {
	vec3 moments; /* the principal ones, over the mass */
	quat axes;    /* turns the principal axes into the world's */
};

CCP_INLINE double body_scale(const struct ccp_view *v, size_t body)
{
	return v->bodies.radius[body] / v->shapes.radius[v->bodies.shape_row[body]];
}

CCP_INLINE struct inertia body_inertia(const struct ccp_view *v, size_t body)
{
	if (ccp_is_sphere(&v->bodies, body)) {
		const double round = SPHERE_INERTIA * v->bodies.radius[body] * v->bodies.radius[body];
		return (struct inertia){{round, round, round}, {1, 0, 0, 0}};
	}
	const int32_t shape = v->bodies.shape_row[body];
	const double scale = body_scale(v, body);
	return (struct inertia){vec_scale(v->shapes.inertia[shape], scale * scale),
	                        quat_multiply(v->bodies.orientation[body], v->shapes.axes[shape])};
}

/* The L with L Lᵀ = mass × inertia⁻¹, in the world's axes. */
CCP_INLINE mat3 inertia_root(struct inertia inertia)
{
	const vec3 m = inertia.moments;
	return mat_multiply(mat_of_rotation(inertia.axes),
	                    mat_diagonal(1 / sqrt(m.x), 1 / sqrt(m.y), 1 / sqrt(m.z)));
}

/* What a solve takes for a body's mass, and for its inertia over that. */
CCP_INLINE double solving_mass(const struct ccp_view *v, size_t body)
{
	return v->bodies.mass[body] + (v->bodies.steadying ? v->bodies.steadying[body].mass : 0);
}

CCP_INLINE struct inertia solving_inertia(const struct ccp_view *v, size_t body)
{
	struct inertia inertia = body_inertia(v, body);
	if (v->bodies.steadying) {
		const double more = v->bodies.steadying[body].inertia;
		const vec3 whole =
			vec_add_scaled(vec_of(more, more, more), inertia.moments, v->bodies.mass[body]);
		inertia.moments = vec_scale(whole, 1 / solving_mass(v, body));
	}
	return inertia;
}

/* How a body's part of a row answers a unit impulse along a direction: see struct ccp_coupling. */
CCP_INLINE double mobility_along(const struct ccp_view *v, size_t body, vec3 lever, double turning,
                                 vec3 direction)
{
	if (body >= v->bodies.count)
		return 0;
	const vec3 moment = vec_add_scaled(vec_cross(lever, direction), direction, turning);
	const vec3 rim = mat_apply_transposed(inertia_root(solving_inertia(v, body)), moment);
	return ((turning > 0 ? 0 : 1) + vec_dot(rim, rim)) / solving_mass(v, body);
}
