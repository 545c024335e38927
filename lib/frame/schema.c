#include "frame/schema.h"

const char *const ccp_table_names[] = {
	[CCP_WORLD] = "world",         [CCP_SETTINGS] = "settings", [CCP_NAMES] = "names",
	[CCP_MATERIALS] = "materials", [CCP_WALLS] = "walls",       [CCP_BODIES] = "bodies",
	[CCP_CONTACTS] = "contacts",   [CCP_OUTCOME] = "outcome",   [CCP_MATRIX] = "matrix",
	[CCP_PROBLEM] = "problem",     [CCP_GLOBAL_M] = "global_m", [CCP_GLOBAL_H] = "global_h",
	[CCP_GLOBAL_F] = "global_f",   [CCP_ABOUT] = "about",       [CCP_KNOWN_TABLES] = NULL,
};

const char *const ccp_stage_names[] = {"start", "collided", "assembled", "solved", NULL};

const struct ccp_field_info ccp_fields[] = {
	[CCP_WORLD_TIME_STEP] = {CCP_WORLD, "time_step", CCP_F64, 1},
	[CCP_WORLD_GRAVITY] = {CCP_WORLD, "gravity", CCP_F64, 3},
	[CCP_WORLD_SEED] = {CCP_WORLD, "seed", CCP_I64, 1},
	[CCP_WORLD_IMPULSE_STEP] = {CCP_WORLD, "impulse_step", CCP_F64, 1},

	[CCP_SETTING_KEY] = {CCP_SETTINGS, "key", CCP_TEXT, 0},
	[CCP_SETTING_VALUE] = {CCP_SETTINGS, "value", CCP_TEXT, 0},

	[CCP_NAME_TEXT] = {CCP_NAMES, "text", CCP_TEXT, 0},

	[CCP_MATERIAL_NAME] = {CCP_MATERIALS, "name", CCP_I32, 1},
	[CCP_MATERIAL_DENSITY] = {CCP_MATERIALS, "density", CCP_F64, 1},
	[CCP_MATERIAL_FRICTION] = {CCP_MATERIALS, "friction", CCP_F64, 1},

	[CCP_WALL_ID] = {CCP_WALLS, "id", CCP_I64, 1},
	[CCP_WALL_NAME] = {CCP_WALLS, "name", CCP_I32, 1},
	[CCP_WALL_MATERIAL] = {CCP_WALLS, "material", CCP_I32, 1},
	[CCP_WALL_SHAPE] = {CCP_WALLS, "shape", CCP_I32, 1},
	[CCP_WALL_SIZE] = {CCP_WALLS, "size", CCP_F64, 6},
	[CCP_WALL_POSITION] = {CCP_WALLS, "position", CCP_F64, 3},
	[CCP_WALL_ORIENTATION] = {CCP_WALLS, "orientation", CCP_F64, 4},

	[CCP_BODY_ID] = {CCP_BODIES, "id", CCP_I64, 1},
	[CCP_BODY_NAME] = {CCP_BODIES, "name", CCP_I32, 1},
	[CCP_BODY_MATERIAL] = {CCP_BODIES, "material", CCP_I32, 1},
	[CCP_BODY_RADIUS] = {CCP_BODIES, "radius", CCP_F64, 1},
	[CCP_BODY_MASS] = {CCP_BODIES, "mass", CCP_F64, 1},
	[CCP_BODY_POSITION] = {CCP_BODIES, "position", CCP_F64, 3},
	[CCP_BODY_ORIENTATION] = {CCP_BODIES, "orientation", CCP_F64, 4},
	[CCP_BODY_VELOCITY] = {CCP_BODIES, "velocity", CCP_F64, 3},
	[CCP_BODY_SPIN] = {CCP_BODIES, "angular_velocity", CCP_F64, 3},
	[CCP_BODY_SHAPE] = {CCP_BODIES, "shape_kind", CCP_I32, 1, .optional = true},
	[CCP_BODY_SIZE] = {CCP_BODIES, "shape_size", CCP_F64, 3, .optional = true},
	[CCP_BODY_START_VELOCITY] = {CCP_BODIES, "start_velocity", CCP_F64, 3, CCP_SOLVED},
	[CCP_BODY_START_SPIN] = {CCP_BODIES, "start_angular_velocity", CCP_F64, 3, CCP_SOLVED},
	[CCP_BODY_CORRECTION] = {CCP_BODIES, "correction", CCP_F64, 3, CCP_SOLVED, .optional = true},

	[CCP_CONTACT_A] = {CCP_CONTACTS, "a", CCP_I64, 1},
	[CCP_CONTACT_B] = {CCP_CONTACTS, "b", CCP_I64, 1},
	[CCP_CONTACT_FEATURE] = {CCP_CONTACTS, "feature", CCP_I32, 1},
	[CCP_CONTACT_POINT] = {CCP_CONTACTS, "point", CCP_F64, 3},
	[CCP_CONTACT_NORMAL] = {CCP_CONTACTS, "normal", CCP_F64, 3},
	[CCP_CONTACT_GAP] = {CCP_CONTACTS, "gap", CCP_F64, 1},
	[CCP_CONTACT_IMPULSE] = {CCP_CONTACTS, "impulse", CCP_F64, 3},
	[CCP_CONTACT_FRICTION] = {CCP_CONTACTS, "friction", CCP_F64, 1, CCP_ASSEMBLED},
	[CCP_CONTACT_ARM] = {CCP_CONTACTS, "arm", CCP_F64, 1, CCP_ASSEMBLED},
	[CCP_CONTACT_R] = {CCP_CONTACTS, "r", CCP_F64, 3, CCP_ASSEMBLED},
	[CCP_CONTACT_POST_R] = {CCP_CONTACTS, "post_r", CCP_F64, 1, CCP_ASSEMBLED, .optional = true},
	[CCP_CONTACT_BOUND] = {CCP_CONTACTS, "bound", CCP_F64, 1, CCP_SOLVED, .optional = true},
	/* The empty name cannot be stored, so it cannot clash with a user's column. */
	[CCP_CONTACT_ROWS] = {CCP_CONTACTS, "", CCP_I32, 2, .optional = true, .derived = true},

	[CCP_OUTCOME_ITERATIONS] = {CCP_OUTCOME, "iterations", CCP_I64, 1},
	[CCP_OUTCOME_RESIDUAL] = {CCP_OUTCOME, "residual", CCP_F64, 1},
	[CCP_OUTCOME_CONVERGED] = {CCP_OUTCOME, "converged", CCP_I32, 1},
	[CCP_OUTCOME_OBJECTIVE] = {CCP_OUTCOME, "objective", CCP_F64, 1},
	[CCP_OUTCOME_SHORTFALL] = {CCP_OUTCOME, "shortfall", CCP_I32, 1, .optional = true},

	[CCP_MATRIX_ROW] = {CCP_MATRIX, "row", CCP_I32, 1, CCP_ASSEMBLED},
	[CCP_MATRIX_COLUMN] = {CCP_MATRIX, "column", CCP_I32, 1, CCP_ASSEMBLED},
	[CCP_MATRIX_BLOCK] = {CCP_MATRIX, "block", CCP_F64, 9, CCP_ASSEMBLED},

	[CCP_PROBLEM_R] = {CCP_PROBLEM, "r", CCP_F64, 3},
	[CCP_PROBLEM_FRICTION] = {CCP_PROBLEM, "friction", CCP_F64, 1},
	[CCP_PROBLEM_IMPULSE] = {CCP_PROBLEM, "impulse", CCP_F64, 3},
	[CCP_PROBLEM_VELOCITY] = {CCP_PROBLEM, "velocity", CCP_F64, 3, CCP_SOLVED, .optional = true},
	[CCP_PROBLEM_BOUND] = {CCP_PROBLEM, "bound", CCP_F64, 1, CCP_SOLVED, .optional = true},
	[CCP_PROBLEM_W] = {CCP_PROBLEM, "w", CCP_F64, 3, .optional = true},

	[CCP_M_ROW] = {CCP_GLOBAL_M, "row", CCP_I32, 1},
	[CCP_M_COLUMN] = {CCP_GLOBAL_M, "column", CCP_I32, 1},
	[CCP_M_VALUE] = {CCP_GLOBAL_M, "value", CCP_F64, 1},
	[CCP_H_ROW] = {CCP_GLOBAL_H, "row", CCP_I32, 1},
	[CCP_H_COLUMN] = {CCP_GLOBAL_H, "column", CCP_I32, 1},
	[CCP_H_VALUE] = {CCP_GLOBAL_H, "value", CCP_F64, 1},
	[CCP_F_VALUE] = {CCP_GLOBAL_F, "value", CCP_F64, 1},

	[CCP_ABOUT_KEY] = {CCP_ABOUT, "key", CCP_TEXT, 0},
	[CCP_ABOUT_TEXT] = {CCP_ABOUT, "text", CCP_TEXT, 0},
};
