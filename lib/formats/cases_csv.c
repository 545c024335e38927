#include "formats/cases_csv.h"

#include "base/memory.h"
#include "formats/csv_read.h"
#include "formats/row.h"
#include "formats/unit.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TITLE_LINES = 1000 };

struct column {
	const char *heading;
	const char *parameter; /* NULL for any other column */
	bool has_unit;
	double factor;
};

struct table {
	const struct ccp_texts *parameters;
	struct ccp_csv csv;
	struct ccp_marks marks;
	struct column *columns;
	size_t width;
	struct ccp_row out;
	struct ccp_error *err;
};

/* The length of a heading or a parameter without the unit in brackets that may end it. */
static int name_length(const char *text)
{
	size_t length = strlen(text);
	if (length == 0 || !strchr(")]", text[length - 1]))
		return (int)length;
	const char *bracket = strrchr(text, text[length - 1] == ')' ? '(' : '[');
	for (length = bracket ? (size_t)(bracket - text) : length; length && text[length - 1] == ' ';)
		length--;
	return (int)length;
}

static const char *unit_of(const char *text)
{
	text += name_length(text);
	return text + strspn(text, " ");
}

/* The parameter that is spelt so; failing that the first in another letter case, with any second
 * in `rival`. */
static const char *find_parameter(const struct table *t, const char *name, int length,
                                  const char **rival)
{
	const char *found = NULL;
	*rival = NULL;
	for (size_t k = 0; k < t->parameters->count; k++) {
		const char *parameter = t->parameters->list[k];
		if (strncasecmp(parameter, name, (size_t)length) != 0 || name_length(parameter) != length)
			continue;
		if (strncmp(parameter, name, (size_t)length) == 0) {
			*rival = NULL;
			return parameter;
		}
		*(found ? rival : &found) = parameter;
	}
	return found;
}

static bool is_parameter(const struct table *t, const char *name, int length)
{
	const char *rival;
	return find_parameter(t, name, length, &rival);
}

/* A spreadsheet's #N/A or #DIV/0! starts no comment. */
static bool is_comment(const char *cell)
{
	const size_t code = strspn(cell + (*cell == '#'), "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
	return *cell == '#' && strcmp(cell, "#N/A") != 0 &&
	       !(code && cell[code + 1] && strchr("!?", cell[code + 1]));
}

/* The more parameters a line names the better, and then the less else it holds. */
static double merit_as_header(const struct table *t, const char *line, char separator)
{
	struct ccp_csv row;
	char *copy = ccp_csv_peek(&row, line, separator);
	double named = 0;
	double others = 0;
	/* A lone # heads the numbers of the rows. */
	if (row.count && !(is_comment(row.cells[0]) && (row.cells[0][1] || separator == ' '))) {
		for (size_t at = 0; at < row.count; at++) {
			const char *cell = ccp_csv_text(row.cells[at]);
			*(is_parameter(t, cell, name_length(cell)) ? &named : &others) += *cell != '\0';
		}
	}
	free(row.cells);
	free(copy);
	return named ? named + 1 / (2 + others) : 0;
}

static bool find_with(struct table *t, char *text, const char *separators, bool in_comment)
{
	double best = 0;
	for (size_t number = 1; *text && number <= MOST_TITLE_LINES; number++) {
		text += in_comment && *text == '#';
		for (const char *separator = separators; *separator; separator++) {
			const double merit = merit_as_header(t, text, *separator);
			if (merit > best)
				t->csv = (struct ccp_csv){text, number, *separator};
			best = fmax(best, merit);
		}
		text = ccp_line_after(text);
	}
	return best > 0;
}

/* Tabs come first, so that a single column may have decimal commas. Spaces come late, since a title
 * may well speak of the parameters, and last a comment, as which NumPy writes a header. */
static bool find_header(struct table *t, char *text)
{
	return find_with(t, text, "\t,;|", false) || find_with(t, text, " ", false) ||
	       find_with(t, text, "\t,;| ", true);
}

static bool is_no_unit(const char *text)
{
	return !text[strspn(text, " ()[]-")];
}

static bool take_unit(struct table *t, struct column *column, const char *text)
{
	const char *name = column->parameter;
	const char *stated = unit_of(name);
	struct ccp_unit given;
	struct ccp_unit wanted;
	if (is_no_unit(text))
		return true;
	if (!ccp_unit_read(text, &given))
		return CCP_FAIL(t->err, "%.*s: the unit '%.40s' is not known", name_length(name), name,
		                text);
	double factor = given.factor;
	if (!is_no_unit(stated) && ccp_unit_read(stated, &wanted) && ccp_units_are_alike(given, wanted))
		factor /= wanted.factor;
	else if (strcmp(stated, "(SI)") != 0 && !ccp_factors_agree(factor, 1))
		return CCP_FAIL(t->err,
		                "%.*s is in %.40s, which the scene may not expect: end the param's line "
		                "there with the unit that it does, as in '# in m'",
		                name_length(name), name, text);
	if (column->has_unit && !ccp_factors_agree(factor, column->factor))
		return CCP_FAIL(t->err, "'%.80s' is given a second unit, %.40s", column->heading, text);
	column->has_unit = true;
	column->factor = ccp_factors_agree(factor, 1) ? 1 : factor;
	return true;
}

static bool read_heading(struct table *t, size_t at)
{
	const char *heading = ccp_csv_text(t->csv.cells[at]);
	const char *rival;
	const char *parameter = find_parameter(t, heading, name_length(heading), &rival);
	const int length = parameter ? name_length(parameter) : 0;
	t->columns[at] = (struct column){heading, parameter, .factor = 1};
	if (!parameter) {
		ccp_row_text(&t->out, heading);
		return true;
	}
	if (rival)
		return CCP_FAIL(t->err, "'%s' could be '%.*s' or '%.*s'", heading, length, parameter,
		                length, rival);
	for (size_t before = 0; before < at; before++)
		if (t->columns[before].parameter == parameter)
			return CCP_FAIL(t->err, "'%.*s' is given twice", length, parameter);
	char *name = strndup(parameter, (size_t)length);
	if (!name)
		return CCP_FAIL_MEMORY(t->err);
	ccp_row_text(&t->out, name);
	free(name);
	return take_unit(t, &t->columns[at], unit_of(heading));
}

static bool read_header(struct table *t)
{
	if (!ccp_csv_row(&t->csv, t->err))
		return false;
	ccp_csv_join_units(&t->csv);
	for (t->width = t->csv.count; !t->csv.cells[t->width - 1][0];)
		t->width--;
	t->columns = calloc(t->width, sizeof *t->columns);
	if (!t->columns)
		return CCP_FAIL_MEMORY(t->err);
	for (size_t at = 0; at < t->width; at++)
		if (!read_heading(t, at))
			return false;
	return ccp_row_end(&t->out);
}

static const char *cell_at(const struct table *t, size_t at)
{
	return at < t->csv.count ? ccp_csv_text(t->csv.cells[at]) : "";
}

/* Only the parameters' cells count, since a remark may be anything. */
static bool holds_units(struct table *t)
{
	const char *doubtful = NULL;
	bool certain = false;
	for (size_t at = 0; at < t->width; at++) {
		const char *cell = t->columns[at].parameter ? cell_at(t, at) : "";
		const char *word = cell + strspn(cell, "(-");
		int length = 0;
		while (isalpha((unsigned char)word[length]))
			length++;
		double value = 0;
		char mark = 0;
		if (ccp_csv_number(cell, &value, &mark)) {
			if (strcmp(cell, "1") != 0)
				return false;
		} else if (*cell && ccp_unit_read(cell, &(struct ccp_unit){0})) {
			if (is_parameter(t, word, length))
				doubtful = cell;
			else
				certain = true;
		}
	}
	return certain || (doubtful && CCP_FAIL(t->err,
	                                        "'%s' may be a unit or a value: write [%s] for the "
	                                        "one, or 0 + %s for the other",
	                                        doubtful, doubtful, doubtful));
}

static bool read_units(struct table *t)
{
	for (size_t at = 0; at < t->width; at++)
		if (t->columns[at].parameter && strcmp(cell_at(t, at), "1") != 0 &&
		    !take_unit(t, &t->columns[at], cell_at(t, at)))
			return false;
	return true;
}

/* As 1.000,5 and 1 000 are. */
static bool has_thousands(const char *cell)
{
	static const char digits[] = "0123456789";
	cell += strspn(cell, "+-");
	const size_t lead = strspn(cell, digits);
	const size_t gap = strcspn(cell + lead, digits);
	return lead >= 1 && lead <= 3 && *cell != '0' &&
	       gap == strspn(cell + lead, ".,' \u00a0\u202f\u2019") &&
	       strspn(cell + lead + gap, digits) == 3;
}

static bool write_value(struct table *t, const struct column *column, const char *cell)
{
	double value = 0;
	char mark = 0;
	const bool is_number = ccp_csv_number(cell, &value, &mark);
	if (strpbrk(cell, "\r\n"))
		return CCP_FAIL(t->err, "a cell runs over lines: is a quote left open?");
	if (!is_number && has_thousands(cell))
		return CCP_FAIL(t->err, "'%.80s': use one decimal mark, and no thousands separators", cell);
	if (is_number && !ccp_marks_note(&t->marks, &t->csv, cell, mark, t->err))
		return false;
	const bool has_minus_sign = strncmp(cell, "\u2212", 3) == 0;
	char *text = NULL;
	const int length =
		!*cell || column->factor == 1
			? asprintf(&text, "%s%s", has_minus_sign ? "-" : "", cell + 3 * has_minus_sign)
		: is_number ? asprintf(&text, "%.15g", value * column->factor)
					: asprintf(&text, "(%s) * %.15g", cell, column->factor);
	if (length < 0)
		return CCP_FAIL_MEMORY(t->err);
	if (is_number && strchr(text, ','))
		*strchr(text, ',') = '.';
	ccp_row_text(&t->out, text);
	free(text);
	return true;
}

static bool write_case(struct table *t)
{
	for (size_t at = t->width; at < t->csv.count; at++)
		if (*cell_at(t, at))
			return CCP_FAIL(t->err, "'%.80s' is under no heading", cell_at(t, at));
	for (size_t at = 0; at < t->width; at++) {
		if (!t->columns[at].parameter)
			ccp_row_text(&t->out, cell_at(t, at));
		else if (!write_value(t, &t->columns[at], cell_at(t, at)))
			return false;
	}
	return ccp_row_end(&t->out);
}

/* As where files were joined. */
static bool repeats_header(const struct table *t)
{
	for (size_t at = 0; at < t->width; at++)
		if (strcmp(cell_at(t, at), t->columns[at].heading) != 0)
			return false;
	return true;
}

/* Takes the mark off a comment that has only units, as may follow a header that is one too. */
static bool uncomment_units(struct ccp_csv *csv)
{
	csv->cells[0] += strspn(csv->cells[0], "# ");
	if (csv->separator == ' ' && !csv->cells[0][0])
		memmove(csv->cells, csv->cells + 1, --csv->count * sizeof *csv->cells);
	for (size_t at = 0; at < csv->count; at++)
		if (!ccp_unit_read(csv->cells[at], &(struct ccp_unit){0}))
			return false;
	return ccp_csv_holds_units(csv);
}

static bool read_rows(struct table *t)
{
	for (bool after_header = true; ccp_csv_row(&t->csv, t->err);) {
		if (is_comment(t->csv.cells[0]) && !(after_header && uncomment_units(&t->csv)))
			continue;
		const bool is_header = repeats_header(t);
		if (!is_header &&
		    !(after_header && holds_units(t) ? read_units(t)
		                                     : t->err->status == CCP_OK && write_case(t)))
			return false;
		after_header = is_header;
	}
	return t->err->status == CCP_OK && ccp_marks_check(&t->marks, &t->csv, t->err);
}

bool ccp_cases_clean(struct ccp_sink *sink, const char *file, char *text,
                     const struct ccp_texts *parameters, struct ccp_error *err)
{
	struct table t = {parameters, .out = {sink, err}, .err = err};
	if (!find_header(&t, text))
		return CCP_FAIL(err, "%s has no header line that names a parameter, such as '%.*s'", file,
		                name_length(parameters->list[0]), parameters->list[0]);
	const bool read = read_header(&t) && read_rows(&t);
	if (!read)
		ccp_error_prefix(err, "%s:%zu", file, t.csv.line);
	free(t.csv.cells);
	free(t.columns);
	return read;
}
