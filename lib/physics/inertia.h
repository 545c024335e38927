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
