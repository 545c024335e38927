/* One frame of bodies from a user's file, whatever its format: see body_reader.h. */
#pragma once

#include "base/error.h"
#include "base/vec.h"
#include "formats/headings.h"

#include <stddef.h>
#include <stdint.h>

/* Every cell of a frame's text column is as wide as the longest. */
enum { CCP_LONGEST_TEXT = 1023 };

union ccp_cell {
	double real;      /* NaN if the cell is empty */
	int64_t id;       /* -1 if the cell is empty, or the sphere is in no clump */
	const char *text; /* of a name, a material, a shape or a user's column */
};

struct ccp_file_box {
	bool given;
	unsigned periodic; /* a bit for each edge */
	vec3 origin, edges[3];
	size_t line;
};

/* Its numbers are in SI units, except in users' columns. */
struct ccp_body_table {
	size_t rows, width;
	struct ccp_csv_column *columns;
	size_t place[CCP_CSV_OTHER]; /* one more than each meaning's column; 0 if it is absent */
	union ccp_cell *cells;       /* row by row */
	size_t *lines;
	int64_t step;
	double time; /* NaN if the file gives none */
	struct ccp_file_box box;
	double resolution; /* how far any number may be off, where the format has fixed decimals */
	bool may_be_liggghts;
};

/* One more than the user's column of that name, in any letter case; 0 if it is absent. */
size_t ccp_body_own_place(const struct ccp_body_table *table, const char *name);

/* NaN if the cell is empty or absent. */
double ccp_body_real(const struct ccp_body_table *table, size_t row, enum ccp_body_column meaning);

/* From whichever of the radius and the diameter the row has. */
double ccp_body_radius(const struct ccp_body_table *table, size_t row);

/* The share by which values may differ that were rounded for print. NaN is like any value. */
#define CCP_PRINT_ROUNDING 1e-3
bool ccp_printed_alike(double a, double b);

/* The same for two values that follow from the table's sizes and masses, which may be rounded
 * further. They vary as the size to this power. */
bool ccp_body_sizes_agree(const struct ccp_body_table *table, double a, double b, int power);

/* The column that has a meaning, which the table must have. */
static inline const struct ccp_csv_column *ccp_body_column(const struct ccp_body_table *table,
                                                           enum ccp_body_column meaning)
{
	return &table->columns[table->place[meaning] - 1];
}

/* Puts the rows in the order of their ids, if they have any. */
bool ccp_body_table_sort(struct ccp_body_table *table, struct ccp_error *err);

/* NULL if the file lacks that column. */
static inline const union ccp_cell *ccp_body_cell(const struct ccp_body_table *table, size_t row,
                                                  enum ccp_body_column meaning)
{
	const size_t place = table->place[meaning];
	return place ? &table->cells[row * table->width + place - 1] : NULL;
}
