/* One entry of `bodies`: a single body, a fill, or a file. */
#pragma once

#include "formats/body_reader.h"
#include "frame/flow.h"
#include "frame/joints.h"
#include "scene/shapes.h"
#include "space/place.h"

/* A radius or mass of 0 and a NULL material mean that none was given. */
struct ccp_body_values {
	int64_t id; /* -1: take the next free one */
	const char *name, *material;
	double radius, mass;
	vec3 position; /* of the centre of mass */
	vec3 velocity, spin;
	quat orientation;
};

/* An entry's shape, at the size that it was given in. */
struct ccp_solid {
	const char *kind;
	double radius, volume;
	vec3 half;    /* extents */
	vec3 moments; /* over the mass, about `axes` */
	quat axes;
};

struct ccp_clump {
	int32_t shape_row; /* negative where the row is a body of its own */
	struct ccp_body_values values;
};

struct ccp_body_file {
	char *path;
	struct ccp_body_reader reader;
	const struct ccp_yaml *types; /* maps the column at `type_place` to materials; may be NULL */
	size_t type_place;
	struct ccp_solid solid;
	struct ccp_clump *clumps; /* NULL, or one for each row of the table */
};

struct ccp_entry {
	const struct ccp_yaml *node;
	struct ccp_body_values values; /* a file's cells override them */
	int32_t shape_row;             /* -1 for spheres */
	struct ccp_size_bin *sizes;    /* of the bounding radii; none if no shape or size is given */
	size_t size_count;
	size_t first, rows; /* in the frame */
	struct ccp_fill *fill;
	struct ccp_body_file *file;
	char *full_name; /* in a copy: what the values' name points to */
	struct ccp_driven force, torque;
	vec3 force_point; /* in the body's axes, from its centre of mass */
};

/* Start from zeros. */
struct ccp_entries {
	struct ccp_entry *list;
	size_t count, capacity;
};

/* Reads a scene's `bodies`, with an entry for each body of each copy. */
bool ccp_entries_read(struct ccp_reading *r, const struct ccp_yaml *root,
                      struct ccp_entries *entries);

/* Makes the frame's bodies of them. */
bool ccp_entries_store(struct ccp_reading *r, const struct ccp_entries *entries);

/* Reads the keys `fill`, `count` and `total_mass`, once the entry's sizes are known. */
bool ccp_read_fill(struct ccp_reading *r, struct ccp_entry *entry);

/* For a frame with its shapes, and the bodies of no fill. The first also checks that every body
 * suits the periodic sides; the second gives the fills' entries their rows. */
bool ccp_bound_fills(struct ccp_reading *r, const struct ccp_entries *entries);
bool ccp_place_fills(struct ccp_reading *r, const struct ccp_entries *entries);

/* Gives the frame the shells of its mesh walls. */
bool ccp_number_wall_shells(struct ccp_reading *r, const struct ccp_entries *entries);

/* Sets the mass, unless there is one, and returns the row of materials. -1 with an error that gives
 * no line. */
int32_t ccp_weigh_body(struct ccp_reading *r, int32_t shape_row, struct ccp_body_values *values);

/* Reads the keys `file`, `frame`, `types` and `units`, once the entry's shape is known. */
bool ccp_read_body_file(struct ccp_reading *r, struct ccp_entry *entry);

/* NULL unless `types` maps the type of that row. */
const char *ccp_material_of_type(const struct ccp_body_file *file, size_t row);

/* Reads the keys `file`, `encoding` and `units`. */
bool ccp_open_body_file(struct ccp_reading *r, const struct ccp_yaml *map,
                        struct ccp_body_file *file);

/* file_bodies.c. The first sets the file's `solid`, which the others need. The third is for a body
 * as yet unweighed, and the last for one that has its mass. Errors give no line. */
bool ccp_measure_solid(struct ccp_reading *r, const struct ccp_entry *entry);
struct ccp_body_values ccp_file_values(const struct ccp_entry *entry, size_t row);
bool ccp_check_file_shape(struct ccp_reading *r, const struct ccp_entry *entry, size_t row,
                          double radius);
bool ccp_use_file_mass(struct ccp_reading *r, const struct ccp_entry *entry, size_t row,
                       bool in_clump, struct ccp_body_values *values);

/* Checks and completes the values of the entry's `row`, and returns the row of materials. -1 with
 * an error that gives no line. */
int32_t ccp_finish_values(struct ccp_reading *r, const struct ccp_entry *entry, size_t row,
                          bool in_clump, struct ccp_body_values *values);

/* Makes one body, and one row of the table, of the spheres of each of a file's clumps. */
bool ccp_join_clumps(struct ccp_reading *r, struct ccp_entry *entry);

/* NULL unless that row stands for a clump. */
static inline const struct ccp_clump *ccp_clump_at(const struct ccp_entry *entry, size_t row)
{
	const struct ccp_clump *clumps = entry->file ? entry->file->clumps : NULL;
	return clumps && clumps[row].shape_row >= 0 ? &clumps[row] : NULL;
}

/* Reads the keys `force`, `torque` and `force_point`, once the body's pose is known. */
bool ccp_read_load(struct ccp_reading *r, struct ccp_entry *entry);
bool ccp_store_loads(struct ccp_reading *r, const struct ccp_entries *entries);

/* Reads what a body is and how it moves, but checks no keys. With `sizes`, the values' radius is
 * the largest. Start from zeros, and free the entry even if reading fails. */
#define CCP_KIND_KEYS                                                                              \
	"name", "material", CCP_SHAPE_KEYS, "sizes", "mass", "orientation", "velocity",                \
		"angular_velocity"
bool ccp_read_kind(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_entry *entry);

/* Start from zeros, and free the entry even if reading fails. Leaves `first` to the caller. */
bool ccp_entry_read(struct ccp_reading *r, const struct ccp_yaml *map, struct ccp_entry *entry);
void ccp_entry_free(struct ccp_entry *entry);

/* Of the entry's own `row`-th body. The orientation is as it was typed. */
struct ccp_body_values ccp_entry_values(const struct ccp_entry *entry, size_t row);

/* Puts the file and line of that body before the error. */
void ccp_entry_locate_error(struct ccp_reading *r, const struct ccp_entry *entry, size_t row);

/* Makes the columns of the files that the library does not know into users' per-body columns. */
bool ccp_store_own_columns(struct ccp_reading *r, const struct ccp_entry *entries, size_t count);

/* A body's row under an id: its own, or its clump's. */
struct ccp_row_id {
	int64_t id;
	size_t row;
};

/* For qsort: by id, and then by row. */
int ccp_row_id_compare(const void *first, const void *second);
