/* What the parts of the scene reader share: typed values from YAML, with errors that give the line.
 */
#pragma once

#include "formats/text_file.h"
#include "frame/frame.h"
#include "frame/zone.h"
#include "scene/scope.h"

struct ccp_material {
	double density;
	struct ccp_surface surface;
};

struct ccp_material_pair {
	struct ccp_pair materials;
	struct ccp_surface surface;
	int32_t given; /* see ccp_pair_given */
};

/* The arithmetic that something was made from. */
struct ccp_trace {
	struct ccp_traced {
		const char *text;
		double value;
	} * list;
	size_t count, capacity;
};

struct ccp_reading {
	const char *file;                /* for messages */
	const char *directory;           /* put before a relative path */
	struct ccp_names replaced_files; /* as the scene names them */
	const char *const *replacements; /* the path to read for each */
	struct ccp_scope scene;
	struct ccp_scope *scope; /* in which values are being read */
	struct ccp_trace *trace; /* if not NULL, notes each number that is read */
	struct ccp_names functions;
	struct ccp_names names; /* become the frame's */
	struct ccp_names material_names;
	struct ccp_material *materials; /* the scene's, then one for whatever names none */
	bool spare_material_used;
	struct ccp_material_pair *pairs;
	size_t pair_count;
	struct ccp_shape *shapes;
	struct ccp_shape_source *shape_sources;
	size_t shape_count, shape_capacity, source_capacity;
	size_t part_count, fill_count;
	/* See scene/base.h. */
	const struct ccp_frame *base;
	bool joined[CCP_KNOWN_TABLES];
	size_t base_pairs;
	const char *sole_material; /* the default, where an added scene defines just one */
	/* NULL for one process. All have every body that is in no fill until the reading ends, when
	 * each drops those of its rows that are marked as another's. */
	const struct ccp_peers *peers;
	uint8_t *is_anothers;
	struct ccp_names *warnings;
	struct ccp_frame *frame;
	struct ccp_error *err;
};

void ccp_scene_error(struct ccp_reading *r, const struct ccp_yaml *node, const char *format, ...)
	CCP_PRINTF(3, 4);
#define CCP_REFUSE(r, node, ...) (ccp_scene_error(r, node, __VA_ARGS__), false)

/* Puts the node's file and line before the error that is set. Inline, so that static analysis
 * sees the `false`. */
static inline bool ccp_scene_locate(struct ccp_reading *r, const struct ccp_yaml *node)
{
	ccp_error_prefix(r->err, "%s:%u", r->file, node->line);
	return false;
}

/* False only if memory is short. */
bool ccp_scene_warn(struct ccp_reading *r, const struct ccp_yaml *node, const char *format, ...)
	CCP_PRINTF(3, 4);

/* Lists of keys end with NULL, and may be NULL. */
struct ccp_keys {
	const char *const *known;
	const char *const *required;
	const char *const *only_zero;  /* unsupported unless 0 or empty */
	const struct ccp_names *index; /* of `known`, if that may be long */
};

/* These three pass a node that is NULL, and take an empty one for an empty map or list. */
bool ccp_check_map(struct ccp_reading *r, const struct ccp_yaml *node, const char *what);
bool ccp_check_list(struct ccp_reading *r, const struct ccp_yaml *node, const char *what);
bool ccp_check_keys(struct ccp_reading *r, const struct ccp_yaml *map, const char *what,
                    const struct ccp_keys *keys);

/* Holds the limits of man/ccp-limits.7.md. `what` is a plural. */
bool ccp_check_count(struct ccp_reading *r, const struct ccp_yaml *node, size_t count, size_t most,
                     const char *what);

/* Whether a node is absent, empty or 0, any of which turns a feature off. */
bool ccp_is_nothing(const struct ccp_yaml *node);

/* The getters leave `value` alone if the map lacks the key. */
enum ccp_range { CCP_ANY, CCP_NOT_NEGATIVE, CCP_POSITIVE };
bool ccp_get_real(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                  enum ccp_range range, double *value);
bool ccp_get_integer(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                     enum ccp_range range, int64_t *value);
bool ccp_get_text(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                  const char **value);
bool ccp_get_truth(struct ccp_reading *r, const struct ccp_yaml *map, const char *key, bool *value);
bool ccp_get_vector(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                    vec3 *value);
bool ccp_get_direction(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                       vec3 *value);
bool ccp_get_orientation(struct ccp_reading *r, const struct ccp_yaml *map, quat *value);

/* Reads `file`, which the map must have, and `encoding`. Every file of a scene is named through
 * this. Use free() on the path, which is relative to the scene. */
#define CCP_FILE_KEYS "file", "encoding"
bool ccp_get_file(struct ccp_reading *r, const struct ccp_yaml *map, char **path,
                  struct ccp_encoding *encoding);

/* `form` shows in a message what the list should look like. */
bool ccp_read_reals(struct ccp_reading *r, const struct ccp_yaml *node, const char *key,
                    const char *form, size_t count, double *values);
bool ccp_read_vector(struct ccp_reading *r, const struct ccp_yaml *node, const char *what,
                     vec3 *value);

/* Reads `{min, max}`, whose max must be the greater along every axis. */
bool ccp_read_box(struct ccp_reading *r, const struct ccp_yaml *map, const char *what, vec3 *min,
                  vec3 *max);

/* Reads `{min, max}` or `{centre, radius, length, inner_radius}`. The caller checks the keys. */
#define CCP_REGION_KEYS "min", "max", "centre", "radius", "length", "inner_radius"
bool ccp_read_region(struct ccp_reading *r, const struct ccp_yaml *map, const char *what,
                     struct ccp_zone *zone);

/* The same at a map's key `region`, whose keys it checks. */
bool ccp_get_region(struct ccp_reading *r, const struct ccp_yaml *map, const char *what,
                    struct ccp_zone *zone);

/* Sets names[row] for an inlet or an outlet. It must differ from those before it. */
bool ccp_read_gate(struct ccp_reading *r, const struct ccp_yaml *map, const char *kind,
                   int32_t *names, size_t row);

/* Whether it all comes out the same in the scope at hand. */
bool ccp_trace_holds(struct ccp_reading *r, const struct ccp_trace *trace);

/* False for zeros. What is already of unit length to rounding keeps its bits. */
bool ccp_make_unit(quat *q);

/* The parts of a scene, in the order in which they are read. `node` may be NULL. */
bool ccp_read_settings(struct ccp_reading *r, const struct ccp_yaml *root);
bool ccp_read_periodic(struct ccp_reading *r, const struct ccp_yaml *node);
bool ccp_read_materials(struct ccp_reading *r, const struct ccp_yaml *node);
bool ccp_read_pairs(struct ccp_reading *r, const struct ccp_yaml *node);
bool ccp_read_walls(struct ccp_reading *r, const struct ccp_yaml *node);
bool ccp_read_inlets(struct ccp_reading *r, const struct ccp_yaml *node);
bool ccp_read_bodies(struct ccp_reading *r, const struct ccp_yaml *root);
bool ccp_read_outlets(struct ccp_reading *r, const struct ccp_yaml *root);
bool ccp_read_joints(struct ccp_reading *r);
bool ccp_store_materials(struct ccp_reading *r);
bool ccp_store_names(struct ccp_reading *r);
bool ccp_store_world(struct ccp_reading *r, double time_step, vec3 gravity, int64_t seed);

/* A column that gives each wall or body a row of another table. It is made, and filled with -1, at
 * the first call. NULL with an error. */
int32_t *ccp_optional_rows(struct ccp_reading *r, enum ccp_field field, size_t rows);

/* Gives the material after the last named one its surface. */
void ccp_make_spare_material(struct ccp_reading *r);

/* The row of a material; -1 with an error, which gives no line, if there is none. A NULL name asks
 * for the default. */
int32_t ccp_body_material(struct ccp_reading *r, const char *name);
int32_t ccp_wall_material(struct ccp_reading *r, const char *name);
