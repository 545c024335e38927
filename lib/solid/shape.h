/* A shape while it is being built, and its way into a frame's tables. */
#pragma once

#include "solid/mass.h"
#include "solid/region.h"

struct ccp_part {
	enum ccp_part_kind kind;
	vec3 size, position;
	quat orientation;
	struct ccp_hull hull;
	bool stands_in; /* for a closed mesh, which has the mass */
};

/* A closed mesh that some of a shape's parts approximate. */
struct ccp_original {
	struct ccp_region region;
	struct ccp_mass mass; /* in its own axes, as the sum of its shells */
	size_t shells;
	vec3 position;
	quat orientation;
};

/* Either parts or a mesh. Start from zeros, and free it in any case. */
struct ccp_shape {
	struct ccp_part *part;
	size_t parts, capacity;
	struct ccp_original *original;
	size_t originals, original_capacity;
	struct ccp_mesh mesh;
	struct ccp_mass mass; /* of the solid that the parts stand for, in the axes it was given in */
	double radius;
};

/* These add a part but not its mass, and return false if memory is short. A hull is taken over. */
bool ccp_shape_add(struct ccp_shape *shape, enum ccp_part_kind kind, vec3 size, vec3 position);
bool ccp_shape_add_hull(struct ccp_shape *shape, struct ccp_hull *hull);

/* Makes all the parts so far stand in for an oriented mesh, and gives the shape its mass. */
bool ccp_shape_stand_for(struct ccp_shape *shape, const struct ccp_mesh *mesh, size_t shells,
                         struct ccp_error *err);

/* Takes over the parts and the mass of `other`, turned about its origin and then moved. */
bool ccp_shape_join(struct ccp_shape *shape, struct ccp_shape *other, quat turn, vec3 shift);

/* Until this is called the mass is the sum of the parts'. If any overlap, it becomes that of their
 * union. False if memory is short. */
bool ccp_shape_weigh_union(struct ccp_shape *shape);

/* Makes `origin` the origin of the parts, and finds the radius about it. */
void ccp_shape_finish(struct ccp_shape *shape, vec3 origin);
void ccp_shape_free(struct ccp_shape *shape);

/* Of a sphere around the part, about a point given in the shape's axes. */
double ccp_part_reach(const struct ccp_part *part, vec3 from);

/* Fills the frame's tables, in the order that makes their trees fast. With no shape there are none.
 */
bool ccp_shapes_store(struct ccp_frame *frame, const struct ccp_shape *shapes, size_t count,
                      struct ccp_error *err);
