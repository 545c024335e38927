/* Lines of words, as in the files of LAMMPS and in XYZ. */
#include "base/text.h"
#include "formats/body_formats.h"

#include <inttypes.h>
#include <string.h>

char *ccp_body_line(struct ccp_body_reader *r)
{
	char *line = r->csv.next;
	if (!*line)
		return NULL;
	char *end = line + strcspn(line, "\r\n");
	r->csv.next = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
	r->csv.line = r->csv.next_line++;
	*end = '\0';
	return line;
}

bool ccp_body_find_line(struct ccp_csv *csv, bool (*test)(char *line))
{
	char *line = csv->next;
	for (size_t number = 1; *line && number <= CCP_MOST_TITLE_LINES; number++) {
		if (test(line + strspn(line, " \t"))) {
			csv->next = line;
			csv->next_line = number;
			return true;
		}
		line = ccp_line_after(line);
	}
	return false;
}

bool ccp_body_split(struct ccp_body_reader *r, char *line, struct ccp_error *err)
{
	struct ccp_csv *csv = &r->csv;
	struct ccp_csv words = {.separator = ' ', .cells = csv->cells, .capacity = csv->capacity};
	words.next = line;
	/* Text pasted from a web page has no-break spaces. */
	for (char *gap = strstr(line, "\xc2\xa0"); gap; gap = strstr(gap, "\xc2\xa0"))
		memset(gap, ' ', 2);
	ccp_csv_row(&words, err);
	/* Blanks at the end of the line leave an empty word, which began where the line ends. */
	r->blank_ended = words.count > 0 && words.cells[words.count - 1] == words.next;
	words.count -= r->blank_ended;
	csv->cells = words.cells;
	csv->capacity = words.capacity;
	csv->count = words.count;
	return err->status == CCP_OK;
}

bool ccp_body_words(struct ccp_body_reader *r, struct ccp_error *err)
{
	for (char *line = ccp_body_line(r); line; line = ccp_body_line(r)) {
		if (line[strspn(line, " \t")] == '#')
			continue;
		if (!ccp_body_split(r, line, err))
			return false;
		if (r->csv.count > 0)
			return true;
	}
	return false;
}

bool ccp_body_text_remains(const struct ccp_body_reader *r)
{
	for (const char *next = r->csv.next;; next += strcspn(next, "\r\n")) {
		next += strspn(next, " \t\r\n\x1a");
		if (*next != '#')
			return *next != '\0';
	}
}

bool ccp_body_check_end(const struct ccp_body_reader *r, struct ccp_error *err)
{
	return !r->unterminated || *r->csv.next ||
	       CCP_FAIL(err, "the file is cut short within this line (if it is whole, end it with a "
	                     "line break)");
}

bool ccp_body_says(const struct ccp_body_reader *r, size_t first, const char *phrase)
{
	for (size_t at = first; *phrase; at++) {
		const size_t length = strcspn(phrase, " ");
		if (at >= r->csv.count || strncasecmp(r->csv.cells[at], phrase, length) != 0 ||
		    r->csv.cells[at][length])
			return false;
		phrase += length + (phrase[length] == ' ');
	}
	return true;
}

bool ccp_body_reals(struct ccp_body_reader *r, size_t count, double *values, struct ccp_error *err)
{
	if (r->csv.count < count)
		return CCP_FAIL(err, "expected %zu numbers, not %zu", count, r->csv.count);
	for (size_t at = 0; at < count; at++)
		if (!ccp_body_real_read(r, CCP_CSV_X, r->csv.cells[at], &values[at], err))
			return false;
	return true;
}

bool ccp_body_count(const char *word, int64_t *count, struct ccp_error *err)
{
	return (!ccp_csv_may_be_grouped(word) && ccp_parse_integer(word, count) && *count >= 0) ||
	       CCP_FAIL(err, "'%.80s' is not a whole number from 0", word);
}

bool ccp_body_rows_read(struct ccp_body_reader *r, int64_t count, struct ccp_error *err)
{
	for (int64_t row = 0; row < count; row++) {
		if (!ccp_body_words(r, err) || ccp_body_says(r, 0, "ITEM:"))
			return CCP_FAIL(err, "the frame ends after %" PRId64 " of its %" PRId64 " bodies", row,
			                count);
		if (!ccp_body_row_read(r, err))
			return false;
	}
	return true;
}
