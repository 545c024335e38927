#include "formats/sieve_csv.h"

#include "base/memory.h"
#include "formats/csv_read.h"
#include "formats/headings.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct table {
	struct ccp_csv csv;
	size_t opening, passing; /* columns */
	struct ccp_marks marks;
};

/* The column that is named most surely, or the row's count. `rival` gets any that is as sure. */
static size_t find_heading(const struct ccp_csv *row, enum ccp_sieve_column column, size_t taken,
                           size_t *rival)
{
	size_t best = *rival = row->count;
	int most = 0;
	for (size_t at = 0; at < row->count; at++) {
		const int rank = at == taken ? 0 : ccp_sieve_heading_rank(row->cells[at], column);
		if (rank > most) {
			most = rank;
			best = at;
			*rival = row->count;
		} else if (rank > 0 && rank == most) {
			*rival = at;
		}
	}
	return best;
}

static bool is_header(const char *line, char separator)
{
	struct ccp_csv row;
	char *copy = ccp_csv_peek(&row, line, separator);
	size_t rival = 0;
	const size_t passing = find_heading(&row, CCP_SIEVE_PASSING, row.count, &rival);
	const bool found =
		passing < row.count && find_heading(&row, CCP_SIEVE_OPENING, passing, &rival) < row.count;
	free(row.cells);
	free(copy);
	return found;
}

/* Takes the last line that could be the header, since a title may use the same words. */
static bool find_header(struct table *t, char *text, const char *separators)
{
	for (size_t number = 1; *text && !(t->csv.next && isdigit((unsigned char)*text)); number++) {
		text += *text == '#'; /* as NumPy writes a header */
		const char *separator = separators;
		while (*separator && !is_header(text, *separator))
			separator++;
		if (*separator)
			t->csv = (struct ccp_csv){text, number, *separator};
		text = ccp_line_after(text);
	}
	return t->csv.next;
}

static bool choose_column(const struct ccp_csv *row, enum ccp_sieve_column column, size_t taken,
                          size_t *at, struct ccp_error *err)
{
	size_t rival = 0;
	*at = find_heading(row, column, taken, &rival);
	return rival == row->count ||
	       CCP_FAIL(err, "columns '%.60s' and '%.60s' could both give %s: rename or delete one",
	                row->cells[*at], row->cells[rival],
	                column == CCP_SIEVE_OPENING ? "the opening" : "what passes");
}

static bool set_unit(struct ccp_sieves *sieves, const char *text, struct ccp_error *err)
{
	const struct ccp_unit metre = ccp_dimension_of(CCP_CSV_DIAMETER);
	struct ccp_unit unit;
	if (!ccp_unit_read(text, &unit) || !ccp_units_are_alike(unit, metre))
		return CCP_FAIL(err, "'%.40s' is not a known unit of an opening, such as mm", text);
	if (sieves->unit != 0 && !ccp_factors_agree(sieves->unit, unit.factor))
		return CCP_FAIL(err, "the openings already have another unit than '%.40s'", text);
	sieves->unit = unit.factor;
	return true;
}

/* A unit may also stand anywhere among the words, as in "mm sieve size"; but "in" is a word too. */
static bool read_heading_unit(struct ccp_sieves *sieves, char *heading, struct ccp_error *err)
{
	const size_t unit_at = ccp_heading_unit_at(heading);
	struct ccp_unit unit;
	if (unit_at)
		return set_unit(sieves, heading + unit_at, err);
	for (const char *word; (word = strsep(&heading, " \r\n_,-"));)
		if (strcasecmp(word, "in") != 0 && ccp_unit_read(word, &unit) && unit.length &&
		    !set_unit(sieves, word, err))
			return false;
	return true;
}

static bool read_header(struct table *t, struct ccp_sieves *sieves, struct ccp_error *err)
{
	if (!ccp_csv_row(&t->csv, err))
		return false;
	ccp_csv_join_units(&t->csv);
	return choose_column(&t->csv, CCP_SIEVE_PASSING, t->csv.count, &t->passing, err) &&
	       choose_column(&t->csv, CCP_SIEVE_OPENING, t->passing, &t->opening, err) &&
	       (t->opening < t->csv.count || CCP_FAIL(err, "no column gives the opening")) &&
	       read_heading_unit(sieves, t->csv.cells[t->opening], err);
}

static bool read_cell(struct table *t, size_t column, double *value, struct ccp_error *err)
{
	if (column >= t->csv.count || !t->csv.cells[column][0])
		return CCP_FAIL(err, "a sieve needs an opening and what passes it");
	char *cell = t->csv.cells[column];
	char mark = 0;
	if (column == t->passing && cell[strlen(cell) - 1] == '%')
		cell[strlen(cell) - 1] = '\0';
	if (!ccp_csv_number(cell, value, &mark) || !isfinite(*value))
		return CCP_FAIL(err, "'%.80s' is not a finite number", cell);
	return ccp_marks_note(&t->marks, &t->csv, cell, mark, err);
}

static bool is_sieve(const struct table *t)
{
	for (size_t at = 0; at < t->csv.count; at++)
		if (strcasecmp(t->csv.cells[at], "pan") == 0)
			return false;
	/* A sieve's number, as in #200, starts no comment, and nor does a spreadsheet's #N/A. */
	const char *first = t->csv.cells[0];
	return first[0] != '#' || (t->csv.count > 1 && first[1] && first[1] != ' ');
}

static bool read_rows(struct table *t, struct ccp_sieves *sieves, struct ccp_error *err)
{
	while (ccp_csv_row(&t->csv, err)) {
		struct ccp_sieve sieve = {.line = t->csv.line};
		if (sieves->count == 0 && ccp_csv_take_units(&t->csv, t->opening)) {
			if (t->opening < t->csv.count && t->csv.cells[t->opening][0] &&
			    !set_unit(sieves, t->csv.cells[t->opening], err))
				return false;
			continue;
		}
		if (!is_sieve(t))
			continue;
		if (!read_cell(t, t->opening, &sieve.opening, err) ||
		    !read_cell(t, t->passing, &sieve.passing, err))
			return false;
		if (!ccp_reserve(&sieves->list, &sieves->capacity, sieves->count + 1, sizeof sieve))
			return CCP_FAIL_MEMORY(err);
		sieves->list[sieves->count++] = sieve;
	}
	return err->status == CCP_OK && ccp_marks_check(&t->marks, &t->csv, err);
}

bool ccp_sieves_load(struct ccp_sieves *sieves, const char *path, struct ccp_encoding encoding,
                     struct ccp_error *err)
{
	char *text = ccp_text_file_load(path, encoding, err);
	struct table t = {0};
	if (!text)
		return false;
	if (!find_header(&t, text, ",;\t|") && !find_header(&t, text, " "))
		ccp_error_set(err, CCP_FAILED,
		              "%s has no header line that names the columns opening and passing", path);
	else if (!read_header(&t, sieves, err) || !read_rows(&t, sieves, err))
		ccp_error_prefix(err, "%s:%zu", path, t.csv.line);
	free(t.csv.cells);
	free(text);
	return err->status == CCP_OK;
}
