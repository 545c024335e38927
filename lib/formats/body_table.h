/* Bodies from a CSV file: the columns that ccp-export writes, and any of the user's own. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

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
	CCP_CSV_MASS,
	CCP_CSV_RADIUS,
	CCP_CSV_DIAMETER,
	CCP_CSV_STEP,
	CCP_CSV_TIME,
	CCP_CSV_ID, /* the first that is not a real number */
	CCP_CSV_NAME,
	CCP_CSV_MATERIAL,
	CCP_CSV_OTHER
};

/* Every cell of a frame's text column is as wide as the longest. */
enum { CCP_LONGEST_TEXT = 1023 };

union ccp_cell {
	double real;      /* NaN if the cell is empty */
	int64_t id;       /* -1 if the cell is empty */
	const char *text; /* of a name, a material or a user's column */
};

struct ccp_csv_column {
	const char *name; /* as typed; empty if the header gives none */
	enum ccp_body_column meaning;
	bool numeric; /* of a user's column: ccp_csv_number takes every cell that is not empty */
};

/* Start from zeros, and free it even if reading fails. */
struct ccp_body_table {
	char *text; /* which names and cells point into */
	size_t rows, width;
	struct ccp_csv_column *columns;
	size_t place[CCP_CSV_OTHER]; /* one more than each meaning's column; 0 if it is absent */
	union ccp_cell *cells;       /* row by row */
	size_t *lines;
};

bool ccp_body_table_read(struct ccp_body_table *table, const char *path, struct ccp_error *err);
void ccp_body_table_free(struct ccp_body_table *table);

/* NULL if the file lacks that column. */
static inline const union ccp_cell *ccp_body_cell(const struct ccp_body_table *table, size_t row,
                                                  enum ccp_body_column meaning)
{
	const size_t place = table->place[meaning];
	return place ? &table->cells[row * table->width + place - 1] : NULL;
}
