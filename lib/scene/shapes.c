/* Primitives and compounds, and the sharing of equal shapes. */
#include "scene/shapes.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Aliases and repeats could otherwise make a few lines stand for any number of parts. */
enum { MOST_IN_ALL = 10000000, DEEPEST = 16 };

/* How many of the latest shapes a new one is compared with. */
enum { REMEMBERED = 64 };

static const char *const shape_keys[] = {CCP_SHAPE_KEYS, NULL};

bool ccp_shape_key(struct ccp_reading *r, const struct ccp_yaml *map, const char *what,
                   const char *const *keys, const char **key)
{
	for (*key = NULL; *keys; keys++) {
		const struct ccp_yaml *node = ccp_yaml_get(map, *keys);
		if (node && *key)
			return CCP_REFUSE(r, node, "%s has one shape, not both %s and %s", what, *key, *keys);
		if (node)
			*key = *keys;
	}
	return true;
}

static bool read_extents(struct ccp_reading *r, const struct ccp_yaml *map, const char *what,
                         const char *key, vec3 *size)
{
	const char *const keys[] = {key, NULL};
	if (!ccp_check_keys(r, map, what, &(struct ccp_keys){keys, keys}) ||
	    !ccp_get_vector(r, map, key, size))
		return false;
	return (size->x > 0 && size->y > 0 && size->z > 0) ||
	       CCP_REFUSE(r, ccp_yaml_get(map, key), "%s must be positive along x, y and z", key);
}

static bool read_round(struct ccp_reading *r, const struct ccp_yaml *map, const char *what,
                       bool has_length, vec3 *size)
{
	const char *const keys[] = {"radius", has_length ? "length" : NULL, NULL};
	double radius = 0;
	double length = 0;
	if (!ccp_check_keys(r, map, what, &(struct ccp_keys){keys, keys}) ||
	    !ccp_get_real(r, map, "radius", CCP_POSITIVE, &radius) ||
	    !ccp_get_real(r, map, "length", CCP_POSITIVE, &length))
		return false;
	*size = vec_of(radius, radius, has_length ? length / 2 : radius);
	return true;
}

static bool read_size(struct ccp_reading *r, const struct ccp_yaml *map, enum ccp_part_kind kind,
                      vec3 *size)
{
	switch (kind) {
	case CCP_BOX:
		if (!read_extents(r, map, "a box", "size", size))
			return false;
		*size = vec_scale(*size, 0.5);
		return true;
	case CCP_ELLIPSOID:
		return read_extents(r, map, "an ellipsoid", "radii", size);
	case CCP_CAPSULE:
		return read_round(r, map, "a capsule", true, size);
	case CCP_CYLINDER:
		return read_round(r, map, "a cylinder", true, size);
	default:
		return read_round(r, map, "a sphere", false, size);
	}
}

static bool read_primitive(struct ccp_reading *r, const struct ccp_yaml *map,
                           enum ccp_part_kind kind, struct ccp_shape *shape)
{
	vec3 size = {0, 0, 0};
	if (!read_size(r, map, kind, &size))
		return false;
	shape->mass = ccp_mass_of_primitive(kind, size);
	return ccp_shape_add(shape, kind, size, vec_of(0, 0, 0)) || CCP_FAIL_MEMORY(r->err);
}

static bool read_solid(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                       int depth, struct ccp_shape_source *source, struct ccp_shape *shape);

static bool read_part(struct ccp_reading *r, const struct ccp_yaml *map, int depth,
                      struct ccp_shape_source *source, struct ccp_shape *whole)
{
	static const char *const keys[] = {CCP_SHAPE_KEYS, "position", "orientation", NULL};
	const char *key = NULL;
	vec3 position = {0, 0, 0};
	quat orientation = {.w = 1};
	if (!ccp_check_keys(r, map, "a part", &(struct ccp_keys){keys}) ||
	    !ccp_shape_key(r, map, "a part", shape_keys, &key) ||
	    !ccp_get_vector(r, map, "position", &position) ||
	    !ccp_get_orientation(r, map, &orientation))
		return false;
	if (!key)
		return CCP_REFUSE(r, map, "a part needs a shape, as in sphere: {radius: 1}");
	struct ccp_shape part = {0};
	const bool read =
		read_solid(r, map, key, depth, source, &part) &&
		(ccp_shape_join(whole, &part, orientation, position) || CCP_FAIL_MEMORY(r->err));
	ccp_shape_free(&part);
	return read;
}

static bool read_compound(struct ccp_reading *r, const struct ccp_yaml *node, int depth,
                          struct ccp_shape_source *source, struct ccp_shape *shape)
{
	static const char *const keys[] = {"parts", NULL};
	const struct ccp_yaml *list = node->kind == CCP_YAML_MAP ? ccp_yaml_get(node, "parts") : node;
	if (node->kind == CCP_YAML_MAP && ccp_yaml_get(node, "file"))
		return ccp_read_template(r, node, source, shape);
	if (!list)
		return CCP_REFUSE(r, node, "a compound must be a list: start each part with '- '");
	if ((list != node && !ccp_check_keys(r, node, "a compound", &(struct ccp_keys){keys})) ||
	    !ccp_check_list(r, list, "a compound"))
		return false;
	if (list->count == 0)
		return CCP_REFUSE(r, list, "a compound needs at least one part");
	if (depth == DEEPEST)
		return CCP_REFUSE(r, list, "compounds are nested more than %d deep", DEEPEST);
	for (size_t i = 0; i < list->count; i++) {
		if (!read_part(r, list->items[i], depth + 1, source, shape))
			return false;
		if (shape->parts > CCP_MOST_PARTS)
			return CCP_REFUSE(r, list, "a compound has at most %d parts", CCP_MOST_PARTS);
	}
	return true;
}

static bool read_solid(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                       int depth, struct ccp_shape_source *source, struct ccp_shape *shape)
{
	static const char *const kinds[CCP_PART_KINDS + 1] = {
		[CCP_SPHERE] = "sphere",   [CCP_BOX] = "box",           [CCP_ELLIPSOID] = "ellipsoid",
		[CCP_CAPSULE] = "capsule", [CCP_CYLINDER] = "cylinder", [CCP_HULL] = "hull"};
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	const int kind = ccp_name_index(kinds, key);
	bool read = false;
	if (kind == CCP_HULL)
		read = ccp_read_hull(r, node, source, shape);
	else if (kind >= 0)
		read = read_primitive(r, node, (enum ccp_part_kind)kind, shape);
	else if (strcmp(key, "mesh") == 0)
		read = ccp_read_solid_mesh(r, node, source, shape);
	else
		read = read_compound(r, node, depth, source, shape);
	for (int k = 0; read && k < 3; k++)
		if (!isnormal(shape->mass.volume * shape->mass.spread[k][k]))
			return CCP_REFUSE(r, node, "the size of this %s is out of range", key);
	return read;
}

static bool are_equal(const struct ccp_yaml *a, const struct ccp_yaml *b)
{
	if (a == b)
		return true;
	bool equal = a->kind == b->kind && a->count == b->count && strcmp(a->text, b->text) == 0;
	for (size_t i = 0; equal && i < a->count; i++)
		equal = are_equal(a->items[i], b->items[i]);
	return equal;
}

static bool is_made_of(struct ccp_reading *r, size_t row, const struct ccp_shape_source *source)
{
	const struct ccp_shape_source *old = &r->shape_sources[row];
	return old->of_wall == source->of_wall && strcmp(old->key, source->key) == 0 &&
	       are_equal(old->node, source->node) &&
	       (!(old->in_copy || source->in_copy) || ccp_trace_holds(r, &old->trace));
}

static int32_t find_equal(struct ccp_reading *r, const struct ccp_shape_source *source)
{
	const size_t latest = source->node->shapes;
	if (source->in_copy && latest > 0 && is_made_of(r, latest - 1, source))
		return (int32_t)(latest - 1);
	for (size_t row = r->shape_count; row-- > 0 && r->shape_count - row <= REMEMBERED;)
		if (is_made_of(r, row, source))
			return (int32_t)row;
	return -1;
}

struct ccp_shape *ccp_new_shape(struct ccp_reading *r, struct ccp_shape_source source)
{
	const size_t row = r->shape_count;
	if (!ccp_reserve(&r->shapes, &r->shape_capacity, row + 1, sizeof *r->shapes) ||
	    !ccp_reserve(&r->shape_sources, &r->source_capacity, row + 1, sizeof source)) {
		ccp_error_set(r->err, CCP_FAILED, "out of memory");
		return NULL;
	}
	r->shapes[row] = (struct ccp_shape){0};
	r->shape_sources[row] = source;
	return &r->shapes[r->shape_count++];
}

void ccp_free_shapes(struct ccp_reading *r)
{
	for (size_t row = 0; row < r->shape_count; row++) {
		ccp_shape_free(&r->shapes[row]);
		free(r->shape_sources[row].trace.list);
	}
	free(r->shapes);
	free(r->shape_sources);
}

static int32_t make_shape(struct ccp_reading *r, const struct ccp_yaml *map,
                          struct ccp_shape_source source)
{
	const size_t row = r->shape_count;
	struct ccp_shape *shape = ccp_new_shape(r, source);
	if (!shape)
		return -1;
	struct ccp_shape_source *kept = &r->shape_sources[row];
	r->trace = &kept->trace;
	const bool read = source.of_wall && strcmp(source.key, "mesh") == 0
	                      ? ccp_read_wall_mesh(r, source.node, kept, shape)
	                      : read_solid(r, map, source.key, 0, kept, shape);
	r->trace = NULL;
	r->part_count += shape->parts;
	if (!read ||
	    !ccp_check_count(r, map, r->part_count, MOST_IN_ALL, "parts in its distinct shapes") ||
	    !(ccp_shape_weigh_union(shape) || CCP_FAIL_MEMORY(r->err)))
		return -1;
	ccp_shape_finish(shape, source.of_wall ? vec_of(0, 0, 0) : shape->mass.centre);
	return (int32_t)row;
}

int32_t ccp_read_shape(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                       bool of_wall)
{
	struct ccp_yaml *node = ccp_yaml_get(map, key);
	const struct ccp_shape_source source = {key, node, of_wall, .in_copy = r->scope->parent};
	const int32_t old = find_equal(r, &source);
	const int32_t row = old >= 0 ? old : make_shape(r, map, source);
	if (row >= 0)
		node->shapes = (size_t)row + 1;
	return row;
}

int32_t *ccp_optional_rows(struct ccp_reading *r, enum ccp_field field, size_t rows)
{
	if (ccp_get(r->frame, field))
		return ccp_get(r->frame, field);
	int32_t *column = ccp_add(r->frame, field, r->err);
	for (size_t row = 0; column && row < rows; row++)
		column[row] = -1;
	return column;
}
