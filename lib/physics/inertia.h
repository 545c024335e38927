/* How a frame's bodies turn, whatever their shapes. */
#pragma once

#include "frame/views.h"
#include "physics/shape.h"

/* The principal moments over the mass, in the body's own axes. */
static inline vec3 body_inertia(const struct ccp_bodies *bodies, size_t i)
{
	const double round = SPHERE_INERTIA * bodies->radius[i] * bodies->radius[i];
	return ccp_is_sphere(bodies, i) ? vec_of(round, round, round)
	                                : cylinder_inertia(bodies->size[i]);
}

/* The angular velocity at the end of a step without contacts. */
static inline vec3 body_free_spin(const struct ccp_bodies *bodies, size_t i, double h)
{
	return ccp_is_sphere(bodies, i)
	           ? bodies->spin[i]
	           : cylinder_free_spin(bodies->size[i], bodies->orientation[i], bodies->spin[i], h);
}
