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

static bool is_number(const char *cell)
{
	return ccp_csv_number(cell, &(double){0}, &(char){0});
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
	return named != 0 ? named + 1 / (2 + others) : 0;
}

/* Whether the line has a number under a parameter of the best header so far. */
static bool is_case(const struct table *t, const char *line)
{
	struct ccp_csv header;
	struct ccp_csv row;
	char *copies[] = {ccp_csv_peek(&header, t->csv.next, t->csv.separator),
	                  ccp_csv_peek(&row, line, t->csv.separator)};
	bool found = false;
	for (size_t at = 0; at < header.count && at < row.count; at++)
		found |= is_parameter(t, header.cells[at], name_length(header.cells[at])) &&
		         is_number(row.cells[at]);
	free(header.cells);
	free(row.cells);
	free(copies[0]);
	free(copies[1]);
	return found;
}

/* The search ends where the cases start, since a remark may name more parameters than the header.
 */
static bool find_with(struct table *t, char *text, const char *separators, bool in_comment)
{
	double best = 0;
	for (size_t number = 1; *text && number <= MOST_TITLE_LINES; number++) {
		if (best > 0 && is_case(t, text))
			break;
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
	static const char *const words[] = {"unitless", "dimensionless", "n/a", "pcs",
	                                    "ratio",    "number",        "#"};
	static const char marks[] = " ()[]-\u2013\u2014\u2212";
	text += strspn(text, marks);
	for (size_t k = 0; k < CCP_COUNT(words); k++)
		if (strncasecmp(text, words[k], strlen(words[k])) == 0)
			text += strlen(words[k]);
	return !text[strspn(text, marks)];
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
		if (is_number(cell)) {
			if (strcmp(cell, "1") != 0)
				return false;
		} else if (*cell && (is_no_unit(cell) || ccp_unit_read(cell, &(struct ccp_unit){0}))) {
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
	const bool numeric = ccp_csv_number(cell, &value, &mark);
	if (strpbrk(cell, "\r\n"))
		return CCP_FAIL(t->err, "a cell runs over lines: is a quote left open?");
	if (!numeric && has_thousands(cell))
		return CCP_FAIL(t->err, "'%.80s': use one decimal mark, and no thousands separators", cell);
	if (numeric && !ccp_marks_note(&t->marks, &t->csv, cell, mark, t->err))
		return false;
	const bool has_minus_sign = strncmp(cell, "\u2212", 3) == 0;
	char *text = NULL;
	const int length =
		!*cell || column->factor == 1
			? asprintf(&text, "%s%s", has_minus_sign ? "-" : "", cell + 3 * has_minus_sign)
		: numeric ? asprintf(&text, "%.15g", value * column->factor)
				  : asprintf(&text, "(%s) * %.15g", cell, column->factor);
	if (length < 0)
		return CCP_FAIL_MEMORY(t->err);
	if (numeric && strchr(text, ','))
		*strchr(text, ',') = '.';
	ccp_row_text(&t->out, text);
	free(text);
	return true;
}

/* Words beyond the last heading are a remark. A number there, or one before them in a column of
 * remarks, may have been pushed along by a decimal comma. */
static bool check_overflow(struct table *t)
{
	const char *last = t->columns[t->width - 1].parameter ? "" : cell_at(t, t->width - 1);
	size_t at = t->width;
	while (at < t->csv.count && !*cell_at(t, at))
		at++;
	const bool is_pushed = *last ? t->csv.separator == ',' && is_number(last)
	                             : strchr("0123456789+-.(", *cell_at(t, at)) != NULL;
	return at >= t->csv.count || !is_pushed ||
	       CCP_FAIL(t->err, "'%.80s' is under no heading", cell_at(t, at));
}

/* A remark in the last column runs to the end of its line, even with separators and no quotes. */
static bool write_last_remark(struct table *t)
{
	char *text = strdup(cell_at(t, t->width - 1));
	const char gap[] = {t->csv.separator, t->csv.separator == ' ' ? '\0' : ' ', '\0'};
	for (size_t at = t->width; text && at < t->csv.count; at++) {
		char *before = text;
		const char *cell = cell_at(t, at);
		if (asprintf(&text, "%s%s%s", before, *before && *cell ? gap : "", cell) < 0)
			text = NULL;
		free(before);
	}
	if (!text)
		return CCP_FAIL_MEMORY(t->err);
	ccp_row_text(&t->out, text);
	free(text);
	return true;
}

static bool write_case(struct table *t)
{
	if (!check_overflow(t))
		return false;
	for (size_t at = 0; at < t->width; at++) {
		if (!t->columns[at].parameter && at + 1 == t->width)
			return write_last_remark(t) && ccp_row_end(&t->out);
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

/* In a first column of remarks, #1 is a label. */
static bool is_commented_out(const struct table *t)
{
	const char *first = t->csv.cells[0];
	bool has_value = false;
	for (size_t at = 1; at < t->width; at++)
		has_value |= t->columns[at].parameter && is_number(cell_at(t, at));
	return is_comment(first) &&
	       (t->columns[0].parameter || !has_value || !first[1] || first[1] == ' ');
}

static bool read_rows(struct table *t)
{
	for (bool after_header = true; ccp_csv_row(&t->csv, t->err);) {
		if (is_commented_out(t) && !(after_header && uncomment_units(&t->csv)))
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
