/* The shapes of a scene's bodies and walls. */
#pragma once

#include "scene/reading.h"
#include "solid/shape.h"

#define CCP_SHAPE_KEYS                                                                             \
	"sphere", "box", "ellipsoid", "capsule", "cylinder", "hull", "compound", "mesh"

enum { CCP_MOST_PARTS = 100000 };

/* Where a row of shapes came from. */
struct ccp_shape_source {
	const char *key;
	const struct ccp_yaml *node;
	bool of_wall;
	const struct ccp_yaml *file; /* the name of the largest mesh file in it, or NULL */
	double file_size;            /* the diagonal of that mesh, once scaled */
	bool in_copy;
	struct ccp_trace trace;
};

/* Which of `keys` the map has, or NULL. Two are an error. */
bool ccp_shape_key(struct ccp_reading *r, const struct ccp_yaml *map, const char *what,
                   const char *const *keys, const char **key);

/* The row of the shape under that key, or -1 with an error. A body's is centred on its mass. */
int32_t ccp_read_shape(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                       bool of_wall);

/* An empty shape in the next row. NULL with an error. */
struct ccp_shape *ccp_new_shape(struct ccp_reading *r, struct ccp_shape_source source);
void ccp_free_shapes(struct ccp_reading *r);

/* Adds a part and its mass. An error gives no line. */
bool ccp_add_sphere(struct ccp_reading *r, struct ccp_shape *shape, vec3 centre, double radius);

/* Each reads `node` into an empty shape. */
typedef bool ccp_shape_reader(struct ccp_reading *r, const struct ccp_yaml *node,
                              struct ccp_shape_source *source, struct ccp_shape *shape);
ccp_shape_reader ccp_read_hull, ccp_read_solid_mesh, ccp_read_wall_mesh, ccp_read_template;

/* Warns of mesh files that seem to be in other units than the rest. Fills are not yet placed. */
struct ccp_entry;
bool ccp_check_units(struct ccp_reading *r, const struct ccp_entry *entries, size_t count);
