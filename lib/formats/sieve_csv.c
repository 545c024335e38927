#include "formats/sieve_csv.h"

#include "base/memory.h"
#include "formats/csv_read.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What headings hold, the most telling first. */
static const char *const OPENING[] = {"opening", "aperture", "diameter", "size", "sieve", NULL};
static const char *const PASSING[] = {"passing", "finer", "undersize", NULL};
static const char *const UNITS[] = {"mm",     "cm",      "um",   "µm", "μm",
                                    "micron", "microns", "inch", NULL};

struct table {
	struct ccp_csv csv;
	size_t opening, passing; /* columns */
	struct ccp_marks marks;
};

/* The row's count if there is none. */
static size_t find_heading(const struct ccp_csv *row, const char *const *words, size_t taken)
{
	for (; *words; words++)
		for (size_t at = 0; at < row->count; at++)
			if (at != taken && strcasestr(row->cells[at], *words))
				return at;
	return row->count;
}

static const char *unit_in(const char *heading)
{
	for (const char *const *unit = UNITS; *unit; unit++)
		for (const char *at = heading; (at = strcasestr(at, *unit)); at++)
			if ((at == heading || !isalpha((unsigned char)at[-1])) &&
			    !isalpha((unsigned char)at[strlen(*unit)]))
				return *unit;
	return NULL;
}

static bool is_header(struct table *t, const char *line, size_t length, char separator,
                      const char **unit)
{
	char *copy = strndup(line, length);
	struct ccp_csv row = {.next = copy, .separator = separator};
	struct ccp_error ignored = {0};
	bool found = copy && ccp_csv_row(&row, &ignored);
	if (found) {
		t->passing = find_heading(&row, PASSING, row.count);
		t->opening = find_heading(&row, OPENING, t->passing);
		found = t->passing < row.count && t->opening < row.count;
	}
	if (found)
		*unit = unit_in(row.cells[t->opening]);
	free(row.cells);
	free(copy);
	return found;
}

/* Takes the last line that could be the header, since a title may use the same words. */
static bool find_header(struct table *t, char *text, const char *separators, const char **unit)
{
	struct table trial = {0};
	for (size_t number = 1; *text && !(t->csv.next && isdigit((unsigned char)*text)); number++) {
		text += *text == '#'; /* as NumPy writes a header */
		const size_t length = strcspn(text, "\r\n");
		for (const char *separator = separators; *separator; separator++) {
			if (is_header(&trial, text, length, *separator, unit)) {
				*t = trial;
				t->csv = (struct ccp_csv){text + length, number, *separator};
				break;
			}
		}
		text += length;
		text += *text == '\r';
		text += *text == '\n';
	}
	return t->csv.next;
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
	if (!find_header(&t, text, ",;\t|", &sieves->unit) &&
	    !find_header(&t, text, " ", &sieves->unit))
		ccp_error_set(err, CCP_FAILED,
		              "%s has no header line that names the columns opening and passing", path);
	else if (!read_rows(&t, sieves, err))
		ccp_error_prefix(err, "%s:%zu", path, t.csv.line);
	free(t.csv.cells);
	free(text);
	return err->status == CCP_OK;
}
