/* What the columns of a table of bodies are called, and their units. Every reader and writer takes
 * its headings from here, so that what one writes the others know. */
#pragma once

#include "formats/unit.h"
#include "frame/table.h"

/* What a column means. The components of a vector are consecutive. */
enum ccp_body_column {
	CCP_CSV_X,
	CCP_CSV_Y,
	CCP_CSV_Z,
	CCP_CSV_QW,
	CCP_CSV_QX,
	CCP_CSV_QY,
	CCP_CSV_QZ,
	CCP_CSV_VX,
	CCP_CSV_VY,
	CCP_CSV_VZ,
	CCP_CSV_WX,
	CCP_CSV_WY,
	CCP_CSV_WZ,
	CCP_CSV_MOMENTUM_X,
	CCP_CSV_MOMENTUM_Y,
	CCP_CSV_MOMENTUM_Z,
	CCP_CSV_ANGULAR_MOMENTUM_X,
	CCP_CSV_ANGULAR_MOMENTUM_Y,
	CCP_CSV_ANGULAR_MOMENTUM_Z,
	CCP_CSV_MASS, /* the first that must be positive */
	CCP_CSV_DENSITY,
	CCP_CSV_VOLUME,
	CCP_CSV_RADIUS,
	CCP_CSV_DIAMETER, /* the last */
	CCP_CSV_EXTENT_X, /* these and the moments of inertia are checked against the body's shape */
	CCP_CSV_EXTENT_Y,
	CCP_CSV_EXTENT_Z,
	CCP_CSV_INERTIA_X,
	CCP_CSV_INERTIA_Y,
	CCP_CSV_INERTIA_Z,
	CCP_CSV_STEP,
	CCP_CSV_TIME,
	CCP_CSV_ID, /* the first that is not a real number */
	CCP_CSV_CLUMP,
	CCP_CSV_NAME, /* the first that is text */
	CCP_CSV_MATERIAL,
	CCP_CSV_SHAPE,
	CCP_CSV_OTHER
};

enum ccp_dialect { CCP_IN_CSV, CCP_IN_DUMP, CCP_IN_XYZ };

/* The heading that we write. In XYZ it is that of a whole vector, and only its first part has it.
 */
const char *ccp_heading_of(enum ccp_body_column meaning, enum ccp_dialect dialect);

#define CCP_ASE_MASSES "masses"

/* How many columns make the vector that starts at this meaning; 1 for any other. */
unsigned ccp_parts_of(enum ccp_body_column first);

const char *ccp_si_unit_of(enum ccp_body_column meaning);
struct ccp_unit ccp_dimension_of(enum ccp_body_column meaning);

enum ccp_heading_trait {
	CCP_FROM_ONE = 1,    /* clumps count from 1, and 0 is none */
	CCP_IN_OWN_AXES = 2, /* the file's angular velocities are in each body's axes */
	CCP_HALF_EXTENT = 4, /* with neither of these, an extent may be either */
	CCP_FULL_EXTENT = 8,
};

struct ccp_csv_column {
	char name[CCP_NAME_SIZE]; /* as typed; empty if the header gives none */
	enum ccp_body_column meaning;
	unsigned traits;
	size_t unit_at;     /* where the name's unit starts; 0 if it has none */
	const char *advice; /* set if the column describes the bodies in a way that cannot be used */
	double factor;      /* to SI, by the column's own unit; 0 if it has none */
	double rounding;    /* of a size or a mass: the share by which its printed digits may be off */
	bool numeric;       /* of a user's column: ccp_csv_number takes every cell that is not empty */
};

/* Gives a meaning to those of a header's columns that have none yet. False if memory is short. */
bool ccp_headings_interpret(struct ccp_csv_column *columns, size_t count);

/* The meaning of a heading that stands alone. */
enum ccp_body_column ccp_meaning_of(const char *heading);

/* Whether a reader of that dialect, ours or another program's, would take a user's column of this
 * name and width for something else. */
bool ccp_heading_is_taken(const char *name, size_t width, enum ccp_dialect dialect);

/* Where a heading's unit starts: in brackets, or at its end as in radius_mm. 0 if it has none. */
size_t ccp_heading_unit_at(const char *heading);

enum ccp_sieve_column { CCP_SIEVE_OPENING, CCP_SIEVE_PASSING };

/* How surely a sieve table's heading names that column; 0 if it does not. */
int ccp_sieve_heading_rank(const char *heading, enum ccp_sieve_column column);
