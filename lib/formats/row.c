#include "formats/row.h"

#include "formats/number.h"
#include "formats/text_file.h"

#include <stdio.h>
#include <string.h>

static void put(const struct ccp_row *row, const char *bytes, size_t size)
{
	if (row->err->status == CCP_OK)
		ccp_sink_write(row->sink, bytes, size, row->err);
}

static void put_text(const struct ccp_row *row, const char *text)
{
	put(row, text, strlen(text));
}

/* JSON is UTF-8, and a stored name need not be: a byte that is not is spelt out, as \xe9. */
static void put_json_text(const struct ccp_row *row, const char *text)
{
	put_text(row, "\"");
	for (size_t length; *text; text += length ? length : 1) {
		const unsigned char *at = (const unsigned char *)text;
		for (length = 0; at[length] >= 0x80;)
			length++;
		length = length ? ccp_utf8_span(text, length) : *at >= ' ' && !strchr("\"\\\x7f", *at);
		char escape[8];
		if (length)
			put(row, text, length);
		else
			put(row, escape,
			    (size_t)snprintf(escape, sizeof escape, *at < 0x80 ? "\\u%04x" : "\\\\x%02x", *at));
	}
	put_text(row, "\"");
}

static void start_cell(struct ccp_row *row)
{
	if (row->keys) {
		put_text(row, row->cells ? "," : "{");
		put_json_text(row, row->keys[row->cells]);
		put_text(row, ":");
	} else if (row->cells) {
		put_text(row, ",");
	}
	row->cells++;
}

void ccp_row_integer(struct ccp_row *row, int64_t value)
{
	char text[CCP_NUMBER_SIZE];
	start_cell(row);
	put(row, text, ccp_format_integer(value, text));
}

void ccp_row_real(struct ccp_row *row, double value)
{
	char text[CCP_NUMBER_SIZE];
	start_cell(row);
	if (row->keys && !isfinite(value))
		put_text(row, "null");
	else
		put(row, text, ccp_format_real(value, text));
}

void ccp_row_vector(struct ccp_row *row, vec3 value)
{
	ccp_row_real(row, value.x);
	ccp_row_real(row, value.y);
	ccp_row_real(row, value.z);
}

/* Some spreadsheets split at semicolons and tabs too, and some readers trim spaces. */
static bool needs_quotes(const char *text)
{
	return *text && (strpbrk(text, ",;\t\"\r\n") || *text == ' ' || text[strlen(text) - 1] == ' ');
}

void ccp_row_text(struct ccp_row *row, const char *text)
{
	const char *quote = needs_quotes(text) ? "\"" : "";
	start_cell(row);
	if (row->keys) {
		put_json_text(row, text);
		return;
	}
	put_text(row, quote);
	if (*text && strchr("=+-@\t\r'", *text))
		put_text(row, "'");
	for (const char *inner; (inner = strchr(text, '"')); text = inner + 1) {
		put(row, text, (size_t)(inner - text));
		put_text(row, "\"\"");
	}
	put_text(row, text);
	put_text(row, quote);
}

void ccp_row_texts(struct ccp_row *row, const char *const *texts)
{
	for (; *texts; texts++)
		ccp_row_text(row, *texts);
}

bool ccp_row_end(struct ccp_row *row)
{
	put_text(row, row->keys ? "}\n" : "\n");
	row->cells = 0;
	return row->err->status == CCP_OK;
}
