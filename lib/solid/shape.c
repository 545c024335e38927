#include "solid/shape.h"

#include "base/memory.h"

#include <stdlib.h>

bool ccp_shape_add(struct ccp_shape *shape, enum ccp_part_kind kind, vec3 size, vec3 position)
{
	if (!ccp_reserve(&shape->part, &shape->capacity, shape->parts + 1, sizeof *shape->part))
		return false;
	shape->part[shape->parts++] = (struct ccp_part){kind, size, position, {.w = 1}};
	return true;
}

bool ccp_shape_add_hull(struct ccp_shape *shape, struct ccp_hull *hull)
{
	const vec3 centre = ccp_mass_of_hull(hull).centre;
	if (!ccp_shape_add(shape, CCP_HULL, vec_of(0, 0, 0), centre))
		return false;
	for (size_t v = 0; v < hull->vertices; v++)
		hull->vertex[v] = vec_sub(hull->vertex[v], centre);
	for (size_t face = 0; face < hull->faces; face++)
		hull->plane[face].offset -= vec_dot(hull->plane[face].normal, centre);
	shape->part[shape->parts - 1].hull = *hull;
	*hull = (struct ccp_hull){0};
	return true;
}

bool ccp_shape_stand_for(struct ccp_shape *shape, const struct ccp_mesh *mesh, size_t shells,
                         struct ccp_error *err)
{
	if (!ccp_reserve(&shape->original, &shape->original_capacity, shape->originals + 1,
	                 sizeof *shape->original))
		return CCP_FAIL_MEMORY(err);
	for (size_t i = 0; i < shape->parts; i++)
		shape->part[i].stands_in = true;
	shape->mass = ccp_mass_of_mesh(mesh);
	struct ccp_original *original = &shape->original[shape->originals++];
	*original = (struct ccp_original){.mass = shape->mass, .shells = shells, .orientation.w = 1};
	return ccp_region_make(&original->region, mesh, err);
}

static void move_pose(vec3 *position, quat *orientation, quat turn, vec3 shift)
{
	*position = vec_add(quat_rotate(turn, *position), shift);
	*orientation = quat_normalise(quat_multiply(turn, *orientation));
}

bool ccp_shape_join(struct ccp_shape *shape, struct ccp_shape *other, quat turn, vec3 shift)
{
	if (!ccp_reserve(&shape->part, &shape->capacity, shape->parts + other->parts,
	                 sizeof *shape->part) ||
	    !ccp_reserve(&shape->original, &shape->original_capacity,
	                 shape->originals + other->originals, sizeof *shape->original))
		return false;
	for (size_t i = 0; i < other->parts; i++) {
		struct ccp_part part = other->part[i];
		move_pose(&part.position, &part.orientation, turn, shift);
		shape->part[shape->parts++] = part;
	}
	for (size_t i = 0; i < other->originals; i++) {
		struct ccp_original original = other->original[i];
		move_pose(&original.position, &original.orientation, turn, shift);
		shape->original[shape->originals++] = original;
	}
	other->parts = other->originals = 0;
	const struct ccp_mass moved = ccp_mass_moved(&other->mass, turn, shift);
	ccp_mass_add(&shape->mass, &moved);
	return true;
}

static double farthest_vertex(const vec3 *vertex, size_t count, vec3 from)
{
	double reach = 0;
	for (size_t v = 0; v < count; v++)
		reach = fmax(reach, vec_length(vec_sub(vertex[v], from)));
	return reach;
}

/* The least such sphere, but for an ellipsoid seen from off its centre. */
double ccp_part_reach(const struct ccp_part *part, vec3 from)
{
	const vec3 p = quat_rotate(quat_inverse(part->orientation), vec_sub(from, part->position));
	const vec3 size = part->size;
	switch (part->kind) {
	case CCP_BOX:
		return vec_length(vec_add(size, vec_of(fabs(p.x), fabs(p.y), fabs(p.z))));
	case CCP_CAPSULE:
		return size.x + vec_length(vec_of(p.x, p.y, fabs(p.z) + size.z));
	case CCP_CYLINDER:
		return hypot(size.x + hypot(p.x, p.y), size.z + fabs(p.z));
	case CCP_HULL:
		return farthest_vertex(part->hull.vertex, part->hull.vertices, p);
	default:
		return vec_length(p) + fmax(fmax(size.x, size.y), size.z);
	}
}

void ccp_shape_finish(struct ccp_shape *shape, vec3 origin)
{
	const vec3 zero = {0, 0, 0};
	shape->radius = farthest_vertex(shape->mesh.vertex, shape->mesh.vertices, zero);
	for (size_t i = 0; i < shape->parts; i++) {
		struct ccp_part *part = &shape->part[i];
		part->position = vec_sub(part->position, origin);
		shape->radius = fmax(shape->radius, ccp_part_reach(part, zero));
	}
}

void ccp_shape_free(struct ccp_shape *shape)
{
	for (size_t i = 0; i < shape->parts; i++)
		ccp_hull_free(&shape->part[i].hull);
	free(shape->part);
	for (size_t i = 0; i < shape->originals; i++)
		ccp_region_free(&shape->original[i].region);
	free(shape->original);
	ccp_mesh_free(&shape->mesh);
	*shape = (struct ccp_shape){0};
}
