/* The scene's `walls`. */
#include "frame/views.h"
#include "scene/reading.h"

#include <stdio.h>

static const struct ccp_keys wall_keys = {
	.known = (const char *const[]){"name", "material", "position", "orientation", "plane",
                                   "container", "tube", NULL},
	.unsupported = (const char *const[]){"sphere", "box", "ellipsoid", "capsule", "cylinder",
                                         "hull", "compound", "mesh", "funnel", NULL},
	.only_zero = (const char *const[]){"velocity", "angular_velocity", "mass", NULL},
};

static bool read_plane(struct ccp_reading *r, const struct ccp_yaml *map, union ccp_wall_size *size)
{
	static const char *const keys[] = {"normal", NULL};
	return ccp_check_keys(r, map, "a plane", &(struct ccp_keys){keys, keys}) &&
	       ccp_get_direction(r, map, "normal", &size->plane.normal);
}

static bool read_container(struct ccp_reading *r, const struct ccp_yaml *map,
                           union ccp_wall_size *size)
{
	return ccp_read_box(r, map, "a container", &size->container.min, &size->container.max);
}

static bool read_tube(struct ccp_reading *r, const struct ccp_yaml *map, union ccp_wall_size *size)
{
	static const char *const keys[] = {"radius", "length", NULL};
	static const char *const required[] = {"radius", NULL};
	return ccp_check_keys(r, map, "a tube", &(struct ccp_keys){keys, required}) &&
	       ccp_get_real(r, map, "radius", CCP_POSITIVE, &size->tube.radius) &&
	       ccp_get_real(r, map, "length", CCP_POSITIVE, &size->tube.length);
}

static const struct {
	const char *key;
	bool (*read)(struct ccp_reading *r, const struct ccp_yaml *map, union ccp_wall_size *size);
} shapes[CCP_WALL_SHAPES] = {
	[CCP_PLANE] = {"plane", read_plane},
	[CCP_CONTAINER] = {"container", read_container},
	[CCP_TUBE] = {"tube", read_tube},
};

static bool read_shape(struct ccp_reading *r, const struct ccp_yaml *map, int32_t *shape,
                       union ccp_wall_size *size)
{
	*shape = -1;
	*size = (union ccp_wall_size){{0}};
	for (int32_t candidate = 0; candidate < CCP_WALL_SHAPES; candidate++) {
		const struct ccp_yaml *node = ccp_yaml_get(map, shapes[candidate].key);
		if (!node)
			continue;
		if (*shape >= 0)
			return CCP_REFUSE(r, node, "a wall has one shape, not both %s and %s",
			                  shapes[*shape].key, shapes[candidate].key);
		*shape = candidate;
		if (!shapes[candidate].read(r, node, size))
			return false;
	}
	return *shape >= 0 || CCP_REFUSE(r, map, "a wall needs a shape: plane, container or tube");
}

static bool read_wall(struct ccp_reading *r, const struct ccp_yaml *map,
                      const struct ccp_walls *walls, size_t row)
{
	char numbered[32];
	snprintf(numbered, sizeof numbered, "wall%zu", row + 1);
	const char *name = numbered;
	const char *material = NULL;
	walls->id[row] = -1 - (int64_t)row;
	walls->position[row] = vec_of(0, 0, 0);
	walls->orientation[row] = (quat){.w = 1};
	if (!ccp_check_keys(r, map, "a wall", &wall_keys) ||
	    !read_shape(r, map, &walls->shape[row], &walls->size[row]) ||
	    !ccp_get_vector(r, map, "position", &walls->position[row]) ||
	    !ccp_get_orientation(r, map, &walls->orientation[row]) ||
	    !ccp_get_text(r, map, "name", &name) || !ccp_get_text(r, map, "material", &material))
		return false;
	walls->material[row] = ccp_wall_material(r, material);
	if (walls->material[row] < 0) {
		ccp_error_prefix(r->err, "%s:%u", r->file, ccp_yaml_get(map, "material")->line);
		return false;
	}
	walls->name[row] = ccp_names_add(&r->names, name, r->err);
	return walls->name[row] >= 0;
}

bool ccp_read_walls(struct ccp_reading *r, const struct ccp_yaml *node)
{
	const size_t count = node ? node->count : 0;
	if (!ccp_check_list(r, node, "walls") || !ccp_table_create(r->frame, CCP_WALLS, count, r->err))
		return false;
	const struct ccp_walls walls = ccp_walls_of(r->frame);
	for (size_t row = 0; row < count; row++)
		if (!read_wall(r, node->items[row], &walls, row))
			return false;
	return true;
}
