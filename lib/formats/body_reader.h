/* The frames of a file of bodies, one after another. man/ccp-scene.5.md describes the formats. */
#pragma once

#include "formats/body_table.h"
#include "formats/csv_read.h"
#include "formats/text_file.h"

enum ccp_body_format { CCP_FROM_CSV, CCP_FROM_DUMP, CCP_FROM_DATA, CCP_FROM_XYZ, CCP_BODY_FORMATS };
#define CCP_BODY_FORMAT_NAMES "csv", "lammps", "lammps-data", "xyz"

#define CCP_PERIODIC_WARNING "the box is periodic, but bodies wrap around only with "

/* Those of LAMMPS that can be converted. Ends with NULL. */
extern const char *const ccp_unit_styles[];

/* Start from zeros, and free it even if reading fails. */
struct ccp_body_reader {
	struct ccp_body_table table; /* the frame last read */
	size_t frames;               /* how many have been read */
	bool more;                   /* whether another follows */
	const char *name;            /* the source's */
	enum ccp_body_format format;

	/* These may be set before opening. */
	bool is_template; /* a table with no header is x, y, z and radius */
	double scale;     /* the unit of length, in metres, in place of the style's */

	/* The rest is private to the readers. */
	char *text; /* which the table's cells point into */
	struct ccp_csv csv;
	size_t cell_capacity, line_capacity;
	struct ccp_marks marks;
	size_t header_line;
	const char *implied_header; /* of a table that has none: names with _ between them */
	const char *above_header;   /* the line, if there is one */
	int units;
	bool units_forced, ids_from_zero;
	bool blank_ended;  /* of the last line of words */
	bool unterminated; /* the text ends within a word */
};

/* Takes in the whole source, which may be gzipped. `format` and `units` are -1 to go by what the
 * file holds. */
bool ccp_body_reader_open(struct ccp_body_reader *r, struct ccp_source *source,
                          struct ccp_encoding encoding, int format, int units,
                          struct ccp_error *err);

/* Replaces the table. Call it once, and again while `more` is set. */
bool ccp_body_reader_next(struct ccp_body_reader *r, struct ccp_error *err);

void ccp_body_reader_free(struct ccp_body_reader *r);
