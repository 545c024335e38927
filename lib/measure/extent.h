/* The volume of a body of any shape, and how far it reaches. Extents come from its parts' support
 * functions, since the sphere around a rod or a plate is mostly empty. */
#pragma once

#include "physics/inertia.h"
#include "physics/narrow/convex.h"
#include "physics/volume.h"

static inline double ccp_body_volume(const struct ccp_view *v, size_t body)
{
	return volume_at_size(&v->shapes,
	                      ccp_is_sphere(&v->bodies, body) ? -1 : v->bodies.shape_row[body],
	                      v->bodies.radius[body]);
}

/* These three take a body that is no plain sphere, in the world's axes about its centre. */
static inline uint32_t ccp_body_parts(const struct ccp_view *v, size_t body)
{
	return v->shapes.parts[v->bodies.shape_row[body]].count;
}

void ccp_body_part(const struct ccp_view *v, size_t body, uint32_t k, struct convex *part);
struct ccp_box ccp_body_box(const struct ccp_view *v, size_t body);

/* The least box around them all. */
struct ccp_box ccp_box_of_bodies(const struct ccp_view *v);

/* The farthest that any is from an upright axis. */
double ccp_reach_of_bodies(const struct ccp_view *v, vec3 axis);
