/* A shape while it is being built, and its way into a frame's tables. */
#pragma once

#include "solid/mass.h"

struct ccp_part {
	enum ccp_part_kind kind;
	vec3 size, position;
	quat orientation;
	struct ccp_hull hull;
};

/* Either parts or a mesh. Start from zeros, and free it in any case. */
struct ccp_shape {
	struct ccp_part *part;
	size_t parts, capacity;
	struct ccp_mesh mesh;
	struct ccp_mass mass; /* of the solid that the parts stand for, in the axes it was given in */
	double radius;
};

/* These add a part but not its mass, and return false if memory is short. A hull is taken over. */
bool ccp_shape_add(struct ccp_shape *shape, enum ccp_part_kind kind, vec3 size, vec3 position);
bool ccp_shape_add_hull(struct ccp_shape *shape, struct ccp_hull *hull);

/* Takes over the parts and the mass of `other`, turned about its origin and then moved. */
bool ccp_shape_join(struct ccp_shape *shape, struct ccp_shape *other, quat turn, vec3 shift);

/* Makes `origin` the origin of the parts, and finds the radius about it. */
void ccp_shape_finish(struct ccp_shape *shape, vec3 origin);
void ccp_shape_free(struct ccp_shape *shape);

/* Of a sphere around the part, about a point given in the shape's axes. */
double ccp_part_reach(const struct ccp_part *part, vec3 from);

/* Fills the frame's tables, in the order that makes their trees fast. With no shape there are none.
 */
bool ccp_shapes_store(struct ccp_frame *frame, const struct ccp_shape *shapes, size_t count,
                      struct ccp_error *err);
