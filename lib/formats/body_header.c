#include "formats/body_header.h"

#include "frame/frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 1024 };

static bool names_position(const char *line, char separator)
{
	struct ccp_csv trial;
	char *copy = ccp_csv_peek(&trial, line, separator);
	struct ccp_body_table table = {0};
	struct ccp_error ignored = {0};
	unsigned seen = 0;
	double number = 0;
	char mark = 0;
	if (trial.count >= 3 && !ccp_csv_number(trial.cells[1], &number, &mark)) {
		for (size_t at = 0; at < trial.count; at++)
			ccp_body_header_add(&table, trial.cells[at], CCP_CSV_OTHER, &ignored);
		ccp_headings_interpret(table.columns, table.width);
	}
	for (size_t at = 0; at < table.width; at++)
		seen |= table.columns[at].meaning <= CCP_CSV_Z ? 1U << table.columns[at].meaning : 0;
	free(table.columns);
	free(trial.cells);
	free(copy);
	return seen == 7;
}

static bool find_with(struct ccp_csv *csv, const char *separators)
{
	char *line = csv->next;
	for (size_t number = 1; *line && number <= CCP_MOST_TITLE_LINES; number++) {
		if (*line == '#') /* as NumPy writes a header */
			line++;
		for (const char *separator = separators; *separator; separator++) {
			if (names_position(line, *separator)) {
				*csv = (struct ccp_csv){.next = line, .next_line = number, .separator = *separator};
				return true;
			}
		}
		line = ccp_line_after(line);
	}
	return false;
}

bool ccp_body_header_find(struct ccp_csv *csv)
{
	/* Spaces come last, since a title may well speak of "x y z". */
	return find_with(csv, ",;\t|") || find_with(csv, " ");
}

void ccp_body_header_clear(struct ccp_body_table *table)
{
	table->width = 0;
	memset(table->place, 0, sizeof table->place);
}

bool ccp_body_header_add(struct ccp_body_table *table, const char *name,
                         enum ccp_body_column meaning, struct ccp_error *err)
{
	if (table->width == MOST_COLUMNS)
		return CCP_FAIL(err, "more than %d columns", MOST_COLUMNS);
	if (strlen(name) >= CCP_NAME_SIZE)
		return CCP_FAIL(err, "column '%.40s...' has a name over %d bytes long", name,
		                CCP_NAME_SIZE - 1);
	struct ccp_csv_column *columns =
		reallocarray(table->columns, table->width + 1, sizeof *columns);
	if (!columns)
		return CCP_FAIL_MEMORY(err);
	table->columns = columns;
	columns[table->width] = (struct ccp_csv_column){.meaning = meaning};
	char *copy = memcpy(columns[table->width++].name, name, strlen(name) + 1);
	while ((copy = strpbrk(copy, "\r\n")))
		*copy = ' ';
	return true;
}

bool ccp_body_header_set_unit(struct ccp_csv_column *column, const char *unit,
                              struct ccp_error *err)
{
	struct ccp_unit given;
	if (column->meaning >= CCP_CSV_ID || !unit[0])
		return true;
	if (!ccp_unit_read(unit, &given) ||
	    !ccp_units_are_alike(given, ccp_dimension_of(column->meaning)))
		return CCP_FAIL(err, "column '%s': '%.40s' is not a known unit of %s, such as %s",
		                column->name, unit, ccp_heading_of(column->meaning, CCP_IN_CSV),
		                ccp_si_unit_of(column->meaning));
	const bool is_spin = column->meaning >= CCP_CSV_WX && column->meaning <= CCP_CSV_WZ;
	if (is_spin && (strcasestr(unit, "Hz") ||
	                (ccp_factors_agree(given.factor, 1.0 / 60) && !strcasestr(unit, "rad"))))
		return CCP_FAIL(err,
		                "column '%s': '%.40s' may count turns or radians: write rps, rpm or rad/s",
		                column->name, unit);
	if (column->factor != 0 && !ccp_factors_agree(column->factor, given.factor))
		return CCP_FAIL(err, "column '%s' already has another unit than '%.40s'", column->name,
		                unit);
	column->factor = given.factor;
	return true;
}

static bool finish_column(struct ccp_body_table *table, size_t at, struct ccp_error *err)
{
	struct ccp_csv_column *column = &table->columns[at];
	if (column->meaning == CCP_CSV_OTHER && ccp_column_is_known(CCP_BODIES, column->name))
		return CCP_FAIL(err, "column '%s' has a name that frames reserve: rename it", column->name);
	if (column->meaning == CCP_CSV_OTHER)
		return !column->advice ||
		       CCP_FAIL(
				   err,
				   "column '%s' cannot be used, since %s (or rename it, to keep it as your own)",
				   column->name, column->advice);
	if (!table->place[column->meaning])
		table->place[column->meaning] = at + 1;
	return !column->unit_at ||
	       ccp_body_header_set_unit(column, column->name + column->unit_at, err);
}

bool ccp_body_header_finish(struct ccp_body_table *table, enum ccp_dialect dialect,
                            struct ccp_error *err)
{
	if (!ccp_headings_interpret(table->columns, table->width))
		return CCP_FAIL_MEMORY(err);
	for (size_t at = 0; at < table->width; at++) {
		struct ccp_csv_column *column = &table->columns[at];
		if (dialect != CCP_IN_CSV) {
			if (column->meaning == CCP_CSV_STEP || column->meaning == CCP_CSV_TIME)
				column->meaning = CCP_CSV_OTHER;
			if (strcasecmp(column->name, "type") == 0)
				strcpy(column->name, "type");
		}
		if (!finish_column(table, at, err))
			return false;
	}
	return true;
}

/* The first column that has the same meaning, or the same name if it is the user's. */
static size_t first_twin(const struct ccp_body_table *table, size_t at)
{
	const struct ccp_csv_column *column = &table->columns[at];
	if (column->meaning != CCP_CSV_OTHER)
		return table->place[column->meaning] - 1;
	size_t first = 0;
	while (strcmp(table->columns[first].name, column->name) != 0)
		first++;
	return column->name[0] && table->columns[first].meaning == CCP_CSV_OTHER ? first : at;
}

static bool cells_agree(enum ccp_body_column meaning, union ccp_cell a, union ccp_cell b)
{
	if (meaning < CCP_CSV_ID)
		return (isnan(a.real) && isnan(b.real)) || fabs(a.real - b.real) <= 1e-6 * fabs(a.real);
	return meaning < CCP_CSV_NAME ? a.id == b.id : strcmp(a.text, b.text) == 0;
}

bool ccp_body_header_check_twins(struct ccp_body_table *table, struct ccp_error *err)
{
	for (size_t at = 0; at < table->width; at++) {
		const struct ccp_csv_column *column = &table->columns[at];
		const size_t first = first_twin(table, at);
		for (size_t row = 0; first != at && row < table->rows; row++) {
			const union ccp_cell *cells = &table->cells[row * table->width];
			if (!cells_agree(column->meaning, cells[first], cells[at]))
				return CCP_FAIL(
					err,
					"column '%s' appears twice, as '%s' and '%s', which differ on line %zu: rename "
					"or delete one",
					column->meaning == CCP_CSV_OTHER ? column->name
													 : ccp_heading_of(column->meaning, CCP_IN_CSV),
					table->columns[first].name, column->name, table->lines[row]);
		}
	}
	return true;
}

bool ccp_body_header_repeats(const struct ccp_body_table *table, const struct ccp_csv *csv)
{
	for (size_t at = 0; at < table->width; at++)
		if (at == csv->count || strcmp(ccp_csv_text(csv->cells[at]), table->columns[at].name) != 0)
			return false;
	return true;
}
