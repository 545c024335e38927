#include "formats/csv_read.h"

#include "base/memory.h"
#include "formats/unit.h"

#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";
static const char NO_BREAK_SPACE[] = "\xc2\xa0";
static const char MINUS_SIGN[] = "\xe2\x88\x92";

static bool is_blank(const struct ccp_csv *csv, char c)
{
	return c == ' ' || (c == '\t' && csv->separator != '\t');
}

static bool ends_row(char c)
{
	return c == '\n' || c == '\r' || c == '\0';
}

static bool ends_cell(const struct ccp_csv *csv, char c)
{
	return c == csv->separator || ends_row(c) || (csv->separator == ' ' && c == '\t');
}

static void skip_blanks(struct ccp_csv *csv)
{
	for (;;) {
		if (is_blank(csv, *csv->next))
			csv->next++;
		else if (strncmp(csv->next, NO_BREAK_SPACE, 2) == 0)
			csv->next += 2;
		else
			return;
	}
}

/* These two return the end of the cell's text, and stop on the character that follows the cell. */
static char *scan_plain(struct ccp_csv *csv)
{
	const char *begin = csv->next;
	while (!ends_cell(csv, *csv->next))
		csv->next++;
	for (char *end = csv->next;;) {
		if (end > begin && is_blank(csv, end[-1]))
			end--;
		else if (end > begin + 1 && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0)
			end -= 2;
		else
			return end;
	}
}

static char *scan_quoted(struct ccp_csv *csv, struct ccp_error *err)
{
	char *end = csv->next++;
	while (csv->next[0] != '"' || csv->next[1] == '"') {
		const char c = *csv->next;
		if (c == '\0') {
			ccp_error_set(err, CCP_FAILED, "a quote is never closed");
			return NULL;
		}
		csv->next_line += c == '\n' || (c == '\r' && csv->next[1] != '\n');
		csv->next += c == '"' ? 2 : 1;
		*end++ = c;
	}
	csv->next++;
	if (csv->separator != ' ')
		skip_blanks(csv);
	if (ends_cell(csv, *csv->next))
		return end;
	ccp_error_set(err, CCP_FAILED,
	              "text follows a closing quote (write a quote within quotes twice)");
	return NULL;
}

static bool split_row(struct ccp_csv *csv, struct ccp_error *err)
{
	csv->line = csv->next_line;
	csv->count = 0;
	for (;;) {
		skip_blanks(csv);
		if (!ccp_reserve(&csv->cells, &csv->capacity, csv->count + 1, sizeof *csv->cells))
			return CCP_FAIL_MEMORY(err);
		csv->cells[csv->count++] = csv->next;
		char *end = *csv->next == '"' ? scan_quoted(csv, err) : scan_plain(csv);
		if (!end)
			return false;
		const char stop = *csv->next;
		if (stop != '\0')
			csv->next += stop == '\r' && csv->next[1] == '\n' ? 2 : 1;
		*end = '\0';
		if (ends_row(stop)) {
			csv->next_line++;
			return true;
		}
	}
}

bool ccp_csv_row(struct ccp_csv *csv, struct ccp_error *err)
{
	while (*csv->next && split_row(csv, err))
		for (size_t i = 0; i < csv->count; i++)
			if (csv->cells[i][0])
				return true;
	return false;
}

char *ccp_csv_peek(struct ccp_csv *row, const char *line, char separator)
{
	/* A spreadsheet's heading may be wrapped, within quotes, onto further lines. */
	enum { MOST_WRAPPED = 8192 };
	const size_t length = strcspn(line, "\r\n");
	char *copy = strndup(line, length + (memchr(line, '"', length) ? MOST_WRAPPED : 0));
	struct ccp_error ignored = {0};
	*row = (struct ccp_csv){.next = copy, .separator = separator};
	if (!copy || !ccp_csv_row(row, &ignored))
		row->count = 0;
	return copy;
}

char *ccp_line_after(char *line)
{
	line += strcspn(line, "\r\n");
	line += *line == '\r';
	return line + (*line == '\n');
}

bool ccp_csv_holds_units(const struct ccp_csv *csv)
{
	bool any = false;
	for (size_t at = 0; at < csv->count; at++) {
		const char *cell = ccp_csv_text(csv->cells[at]);
		struct ccp_unit unit;
		double value = 0;
		char mark = 0;
		if (ccp_csv_number(cell, &value, &mark))
			return false;
		any |= cell[0] && (strchr("([", cell[0]) || ccp_unit_read(cell, &unit));
	}
	return any;
}

bool ccp_csv_take_units(struct ccp_csv *csv, size_t length_at)
{
	if (csv->cells[0][0] != '#')
		return ccp_csv_holds_units(csv);
	/* A remark may mention a unit too, but has other words. */
	const size_t skipped = csv->separator == ' ' && !csv->cells[0][1];
	for (size_t at = skipped; at < csv->count; at++) {
		struct ccp_unit unit;
		if (!ccp_unit_read(csv->cells[at] + strspn(csv->cells[at], "#"), &unit) ||
		    (at - skipped == length_at && unit.length != 1))
			return false;
	}
	if (csv->count - skipped <= length_at)
		return false;
	csv->count -= skipped;
	memmove(csv->cells, csv->cells + skipped, csv->count * sizeof *csv->cells);
	csv->cells[0] += strspn(csv->cells[0], "# ");
	return true;
}

void ccp_csv_join_units(struct ccp_csv *csv)
{
	size_t count = 0;
	for (size_t at = 0; at < csv->count; at++) {
		const char *cell = csv->cells[at];
		char *end = count ? strchr(csv->cells[count - 1], '\0') : NULL;
		if (csv->separator == ' ' && end && cell[0] && strchr("([", cell[0]) &&
		    !strpbrk(csv->cells[count - 1], "(["))
			memmove(end, cell, strlen(cell) + 1);
		else
			csv->cells[count++] = csv->cells[at];
	}
	csv->count = count;
}

bool ccp_csv_number(const char *cell, double *value, char *mark)
{
	char plain[128];
	size_t length = 0;
	if (strncmp(cell, MINUS_SIGN, 3) == 0) {
		plain[length++] = '-';
		cell += 3;
	}
	*mark = 0;
	for (; *cell; cell++) {
		/* strtod would also take hexadecimal, and nan(anything). */
		if (length + 1 == sizeof plain || *cell == 'x' || *cell == 'X' || *cell == '(')
			return false;
		if (*cell == '.' || *cell == ',')
			*mark = *cell;
		plain[length++] = (char)(*cell == ',' ? '.' : *cell);
	}
	plain[length] = '\0';
	char *end = NULL;
	*value = strtod(plain, &end);
	return end != plain && end[strspn(end, " ")] == '\0';
}

bool ccp_csv_may_be_grouped(const char *cell)
{
	cell += strcspn(cell, DIGITS);
	const size_t lead = strspn(cell, DIGITS);
	return lead >= 1 && lead <= 3 && cell[0] != '0' && (cell[lead] == ',' || cell[lead] == '.') &&
	       strspn(cell + lead + 1, DIGITS) == 3 && cell[lead + 4] == '\0';
}

bool ccp_marks_note(struct ccp_marks *marks, const struct ccp_csv *csv, const char *cell, char mark,
                    struct ccp_error *err)
{
	struct ccp_sighting *own = mark == '.' ? &marks->point : &marks->comma;
	const struct ccp_sighting *other = mark == '.' ? &marks->comma : &marks->point;
	if (!mark)
		return true;
	if (other->cell)
		return CCP_FAIL(err,
		                "'%s' and '%s' on line %zu have different decimal marks: use one, and "
		                "no thousands separators",
		                cell, other->cell, other->line);
	if (!own->cell)
		*own = (struct ccp_sighting){cell, csv->line};
	if (mark == ',' && !ccp_csv_may_be_grouped(cell))
		marks->comma_is_decimal = true;
	return true;
}

bool ccp_marks_check(struct ccp_marks *marks, struct ccp_csv *csv, struct ccp_error *err)
{
	/* Semicolons are what spreadsheets write where the comma is the decimal mark. */
	marks->comma_is_decimal |= csv->separator == ';' && !marks->point.cell;
	if (!marks->comma.cell || marks->comma_is_decimal)
		return true;
	csv->line = marks->comma.line;
	return CCP_FAIL(err,
	                "the comma in '%s' may mark decimals or thousands: write a decimal point, "
	                "or no mark",
	                marks->comma.cell);
}

const char *ccp_csv_text(const char *cell)
{
	return cell + (cell[0] == '\'' && cell[1] && strchr("=+-@\t\r'", cell[1]));
}
