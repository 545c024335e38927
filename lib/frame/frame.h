/* The frame is the whole state of a simulation. man/ccp-frame.5.md describes every column. */
#pragma once

#include "base/vec.h"
#include "frame/table.h"

/* How far through a step a frame is. The values are stored in frames. */
enum ccp_stage { CCP_AT_START, CCP_COLLIDED, CCP_ASSEMBLED, CCP_SOLVED };

enum ccp_table_id {
	CCP_WORLD,    /* one row */
	CCP_SETTINGS, /* the scene's `solver` keys, as text */
	CCP_NAMES,
	CCP_MATERIALS,
	CCP_WALLS,
	CCP_BODIES,
	CCP_CONTACTS,
	CCP_OUTCOME, /* one row once something has been solved */
	CCP_MATRIX,  /* the blocks of N, where it is explicit */
	CCP_PROBLEM, /* the contacts of an imported problem, which has no bodies */
	/* What an imported problem was made of, kept for its way back. */
	CCP_GLOBAL_M,
	CCP_GLOBAL_H,
	CCP_GLOBAL_F,
	CCP_ABOUT,
	CCP_PAIRS, /* of materials that do not mix by the rule */
	/* Shapes other than plain spheres and walls: see frame/shapes.h. */
	CCP_SHAPES,
	CCP_PARTS,
	CCP_VERTICES,
	CCP_FACES,
	CCP_CORNERS,
	CCP_TRIANGLES,
	/* See frame/joints.h. */
	CCP_JOINTS,
	CCP_JOINT_ROWS,
	CCP_LOADS,
	CCP_FUNCTIONS,
	/* See frame/flow.h. */
	CCP_INLETS,
	CCP_SIZES,
	CCP_OUTLETS,
	CCP_DEPARTURES,
	CCP_KNOWN_TABLES
};

/* The columns that the library understands. schema.c has their names and types. */
enum ccp_field {
	CCP_WORLD_TIME_STEP,    /* double */
	CCP_WORLD_GRAVITY,      /* vec3 */
	CCP_WORLD_SEED,         /* int64_t */
	CCP_WORLD_IMPULSE_STEP, /* double: the time step that the contacts' impulses belong to */
	CCP_WORLD_PERIODIC,     /* struct ccp_cell_sides; absent if no side is */
	CCP_WORLD_NEXT_ID,      /* int64_t: above the id of every body that has gone; may be absent */

	CCP_SETTING_KEY,   /* text */
	CCP_SETTING_VALUE, /* text */

	CCP_NAME_TEXT, /* text */

	CCP_MATERIAL_NAME,     /* int32_t row of names */
	CCP_MATERIAL_DENSITY,  /* double; 0 if the scene gave none */
	CCP_MATERIAL_FRICTION, /* double */
	/* Doubles; each is absent if it is 0 in every material and pair. */
	CCP_MATERIAL_RESTITUTION,
	CCP_MATERIAL_ROLLING,
	CCP_MATERIAL_SPINNING,
	CCP_MATERIAL_COHESION,

	CCP_PAIR_MATERIALS, /* struct ccp_pair: rows of materials, in either order */
	CCP_PAIR_SURFACE,   /* struct ccp_surface */
	CCP_PAIR_GIVEN, /* int32_t: a bit for each property of the surface that overrides the rule */

	CCP_WALL_ID,          /* int64_t, negative */
	CCP_WALL_NAME,        /* int32_t row of names */
	CCP_WALL_MATERIAL,    /* int32_t row of materials */
	CCP_WALL_SHAPE,       /* int32_t: enum ccp_wall_shape */
	CCP_WALL_SIZE,        /* union ccp_wall_size */
	CCP_WALL_POSITION,    /* vec3 */
	CCP_WALL_ORIENTATION, /* quat */
	CCP_WALL_SHAPE_ROW,   /* int32_t row of shapes, for CCP_SHAPED; absent if no wall is */
	CCP_WALL_UNTIL,       /* double: when it goes, or CCP_NEVER; absent if no wall will */
	/* These four are absent if no wall is driven. The last three are vec3, and are those of the
	   step. */
	CCP_WALL_DRIVE, /* struct ccp_drive */
	CCP_WALL_VELOCITY,
	CCP_WALL_SPIN,
	CCP_WALL_CONVEYOR, /* in the world's axes */

	CCP_BODY_ID,             /* int64_t, not negative */
	CCP_BODY_NAME,           /* int32_t row of names */
	CCP_BODY_MATERIAL,       /* int32_t row of materials */
	CCP_BODY_RADIUS,         /* double */
	CCP_BODY_MASS,           /* double */
	CCP_BODY_POSITION,       /* vec3 */
	CCP_BODY_ORIENTATION,    /* quat */
	CCP_BODY_VELOCITY,       /* vec3 */
	CCP_BODY_SPIN,           /* vec3: angular velocity, world frame */
	CCP_BODY_SHAPE_ROW,      /* int32_t row of shapes, or -1 for a sphere; absent if all are */
	CCP_BODY_LOAD_ROW,       /* int32_t row of loads, or -1; absent if no body has one */
	CCP_BODY_ENTRY_TIME,     /* double; both are absent until there is an inlet or an outlet */
	CCP_BODY_ENTRY_POSITION, /* vec3 */
	CCP_BODY_EXTRA_VELOCITY, /* vec3: what forces other than gravity add in the step */
	CCP_BODY_EXTRA_SPIN,     /* vec3 */
	CCP_BODY_STEADYING,      /* struct ccp_steadying */
	CCP_BODY_START_VELOCITY, /* vec3: in a solved frame, the velocity before the solve */
	CCP_BODY_START_SPIN,     /* vec3 */
	CCP_BODY_CORRECTION,     /* vec3: a shift of position, beside that by the velocity */
	CCP_BODY_TURN,           /* vec3: likewise a rotation vector */

	CCP_CONTACT_A,           /* int64_t id of a body or a wall */
	CCP_CONTACT_B,           /* int64_t id of a body */
	CCP_CONTACT_FEATURE,     /* int32_t: tells apart the contacts of one pair */
	CCP_CONTACT_POINT,       /* vec3 */
	CCP_CONTACT_NORMAL,      /* vec3, from a to b */
	CCP_CONTACT_GAP,         /* double, negative in overlap */
	CCP_CONTACT_IMPULSE,     /* vec3, world frame, on b */
	CCP_CONTACT_MOMENT,      /* vec3: the angular impulse of rolling and spinning friction, on b */
	CCP_CONTACT_PULL,        /* double: the impulse of cohesion, which acts against the normal */
	CCP_CONTACT_FRICTION,    /* double */
	CCP_CONTACT_RESTITUTION, /* double */
	CCP_CONTACT_RESISTANCE,  /* struct ccp_resistance */
	CCP_CONTACT_ARM,         /* double: the lever arms over the radii */
	CCP_CONTACT_R,           /* vec3, world frame: the r of u = N impulse + r */
	CCP_CONTACT_POST_R,      /* double: the right-hand side for post-stabilisation */
	CCP_CONTACT_BOUND,       /* double: the size of a fixed friction set */
	CCP_CONTACT_ROWS,        /* struct ccp_pair; derived, see ccp_contact_rows */

	CCP_OUTCOME_ITERATIONS, /* int64_t */
	CCP_OUTCOME_RESIDUAL,   /* double */
	CCP_OUTCOME_CONVERGED,  /* int32_t */
	CCP_OUTCOME_OBJECTIVE,  /* double */
	CCP_OUTCOME_SHORTFALL,  /* int32_t: enum ccp_shortfall */
	CCP_OUTCOME_JOINT,      /* int32_t row of joints, with CCP_CONTRADICTED */

	CCP_MATRIX_ROW,    /* int32_t row of contacts, or of problem */
	CCP_MATRIX_COLUMN, /* int32_t, likewise */
	CCP_MATRIX_BLOCK,  /* mat3 */

	/* In each contact's own axes. */
	CCP_PROBLEM_R,        /* vec3 */
	CCP_PROBLEM_FRICTION, /* double */
	CCP_PROBLEM_IMPULSE,  /* vec3 */
	CCP_PROBLEM_VELOCITY, /* vec3: u */
	CCP_PROBLEM_BOUND,    /* double */
	CCP_PROBLEM_W,        /* vec3: the part of r that no force causes */
	CCP_PROBLEM_EQUALITY, /* int32_t: 1 in the last rows, each of which is one equality and no
	                         contact */

	/* Entries of scalar matrices: two int32_t and a double. */
	CCP_M_ROW,
	CCP_M_COLUMN,
	CCP_M_VALUE,
	CCP_H_ROW,
	CCP_H_COLUMN,
	CCP_H_VALUE,
	CCP_F_VALUE, /* double */

	CCP_ABOUT_KEY,  /* text */
	CCP_ABOUT_TEXT, /* text */

	/* frame/shapes.h has the types of these. */
	CCP_SHAPE_PARTS,
	CCP_SHAPE_TRIANGLES,
	CCP_SHAPE_RADIUS,
	CCP_SHAPE_VOLUME,
	CCP_SHAPE_INERTIA,
	CCP_SHAPE_AXES,

	CCP_PART_KIND,
	CCP_PART_SIZE,
	CCP_PART_RADIUS,
	CCP_PART_POSITION,
	CCP_PART_ORIENTATION,
	CCP_PART_VERTICES,
	CCP_PART_FACES,
	CCP_PART_NODE,

	CCP_VERTEX_POSITION,
	CCP_FACE_PLANE,
	CCP_FACE_CORNERS,
	CCP_CORNER_VERTEX,
	CCP_TRIANGLE_VERTICES,
	CCP_TRIANGLE_SHELL,
	CCP_TRIANGLE_NODE,

	/* And frame/joints.h of these. */
	CCP_JOINT_NAME,
	CCP_JOINT_TYPE,
	CCP_JOINT_COLLIDES,
	CCP_JOINT_A,
	CCP_JOINT_B,
	CCP_JOINT_ANCHOR_A,
	CCP_JOINT_ANCHOR_B,
	CCP_JOINT_AXES_A,
	CCP_JOINT_AXES_B,
	CCP_JOINT_FREEDOM,
	CCP_JOINT_MOTOR,
	CCP_JOINT_ANGLE,
	CCP_JOINT_ENDS,

	CCP_JOINT_ROW_JOINT,
	CCP_JOINT_ROW_ROLE,
	CCP_JOINT_ROW_IMPULSE,
	CCP_JOINT_ROW_NORMAL,
	CCP_JOINT_ROW_R,
	CCP_JOINT_ROW_COUPLING,

	CCP_LOAD_FORCE,
	CCP_LOAD_TORQUE,
	CCP_LOAD_POINT,

	CCP_FUNCTION_TEXT,    /* int32_t row of names: an expression in t */
	CCP_FUNCTION_SAMPLES, /* derived, for the step at hand */

	/* And frame/flow.h of these. */
	CCP_INLET_NAME,
	CCP_INLET_MATERIAL,
	CCP_INLET_SHAPE_ROW,
	CCP_INLET_SIZES,
	CCP_INLET_BODY_MASS,
	CCP_INLET_REGION,
	CCP_INLET_ORIENTATION,
	CCP_INLET_VELOCITY,
	CCP_INLET_SPIN,
	CCP_INLET_FEED,
	CCP_INLET_COUNT,
	CCP_INLET_MASS,
	CCP_INLET_MADE,
	CCP_INLET_MADE_MASS,
	CCP_INLET_WAITING,
	CCP_INLET_EDITED,

	CCP_SIZE_BIN,

	CCP_OUTLET_NAME,
	CCP_OUTLET_REGION,
	CCP_OUTLET_TAKES,
	CCP_OUTLET_INLET,
	CCP_OUTLET_COUNT,
	CCP_OUTLET_MASS,
	CCP_OUTLET_RESIDENCE,
	CCP_OUTLET_EDITED,

	CCP_DEPARTURE_SERIAL,
	CCP_DEPARTURE_ID,
	CCP_DEPARTURE_NAME,
	CCP_DEPARTURE_OUTLET,
	CCP_DEPARTURE_TIME,
	CCP_DEPARTURE_ENTRY_TIME,
	CCP_DEPARTURE_ENTRY_POSITION,
	CCP_DEPARTURE_RADIUS,
	CCP_DEPARTURE_MASS,

	CCP_FIELDS
};

/* Why a solve did not converge. The values are stored in frames. */
enum ccp_shortfall {
	CCP_OUT_OF_ITERATIONS,
	CCP_STALLED,
	CCP_DIVERGED,
	CCP_INFEASIBLE,
	CCP_CONTRADICTED
};

/* The values are stored in frames. */
enum ccp_wall_shape { CCP_PLANE, CCP_CONTAINER, CCP_TUBE, CCP_FUNNEL, CCP_SHAPED, CCP_WALL_SHAPES };

/* In the wall's own axes, about its position. Unused values are 0. */
union ccp_wall_size {
	double values[6];
	struct {
		vec3 normal; /* unit */
	} plane;
	struct {
		vec3 min, max;
	} container;
	struct {
		double radius, length; /* along z, centred; a length of 0 is endless */
	} tube;
	struct {
		double bottom_radius, top_radius, height; /* from z = 0 upwards */
	} funnel;
};

/* How two materials meet. Rolling and spinning friction are in radii; cohesion is a force. */
struct ccp_surface {
	double friction, restitution, rolling, spinning, cohesion;
};

/* A contact's greatest torques over its normal force. */
struct ccp_resistance {
	double rolling, spinning;
};

/* A contact's bodies by row. A wall is the number of bodies plus its own row. */
struct ccp_pair {
	uint32_t a, b;
};

/* Rows are numbered in 32 bits within one process. */
#define CCP_MOST_ROWS ((size_t)INT32_MAX)

/* Start from zeros. */
struct ccp_frame {
	enum ccp_stage stage;
	int64_t step;
	double time;
	struct ccp_table tables[CCP_KNOWN_TABLES];
	size_t other_count, other_capacity;
	struct ccp_table *others; /* tables that the library does not know, and passes on */
};

void ccp_frame_free(struct ccp_frame *frame);

/* Every table, known ones first. One with no columns is absent. */
static inline size_t ccp_table_count(const struct ccp_frame *frame)
{
	return CCP_KNOWN_TABLES + frame->other_count;
}

const struct ccp_table *ccp_table_at(const struct ccp_frame *frame, size_t index);

/* Finds or makes the table of that name. */
struct ccp_table *ccp_table_named(struct ccp_frame *frame, const char *name, struct ccp_error *err);

/* Empties a known table and sets its number of rows. */
struct ccp_table *ccp_table_start(struct ccp_frame *frame, enum ccp_table_id table, size_t rows);

static inline size_t ccp_rows(const struct ccp_frame *frame, enum ccp_table_id table)
{
	return frame->tables[table].rows;
}

static inline bool ccp_is_imported(const struct ccp_frame *frame)
{
	return frame->tables[CCP_PROBLEM].count > 0;
}

/* These return NULL for a column that the frame lacks. */
const struct ccp_column *ccp_field_column(const struct ccp_frame *frame, enum ccp_field field);
void *ccp_get(const struct ccp_frame *frame, enum ccp_field field);

/* The rows of an imported problem that come before its equalities. */
static inline size_t ccp_imported_contacts(const struct ccp_frame *frame)
{
	const int32_t *equality = (const int32_t *)ccp_get(frame, CCP_PROBLEM_EQUALITY);
	size_t count = ccp_rows(frame, CCP_PROBLEM);
	while (equality && count > 0 && equality[count - 1])
		count--;
	return count;
}

/* Those that the table `matrix` counts: see backend/kernels/posing.h. */
static inline size_t ccp_problem_rows(const struct ccp_frame *frame)
{
	const size_t per_contact = ccp_get(frame, CCP_CONTACT_RESISTANCE) ? 2 : 1;
	return ccp_is_imported(frame)
	           ? ccp_rows(frame, CCP_PROBLEM)
	           : per_contact * ccp_rows(frame, CCP_CONTACTS) + ccp_rows(frame, CCP_JOINT_ROWS);
}

/* Removes a column and returns its data to be freed. */
void *ccp_release(struct ccp_frame *frame, enum ccp_field field);

/* An uninitialised column, replacing any there was. NULL with `err` set on failure. */
void *ccp_add(struct ccp_frame *frame, enum ccp_field field, struct ccp_error *err);
bool ccp_add_texts(struct ccp_frame *frame, enum ccp_field field, const char *const *texts,
                   struct ccp_error *err);

/* Makes a column of `data` from ccp_alloc, which it takes over even on failure. */
bool ccp_adopt(struct ccp_frame *frame, enum ccp_field field, void *data, struct ccp_error *err);

/* Whether a column is the library's; the rest are users' and are passed on. */
bool ccp_column_is_known(enum ccp_table_id table, const char *name);

/* The text of a row of names. */
const char *ccp_name(const struct ccp_frame *frame, int32_t row);
