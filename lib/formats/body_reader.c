#include "formats/body_formats.h"
#include "formats/gzip.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The end of the whole number that the line starts with, and of the blanks after it; or NULL. */
static const char *after_count(const char *line)
{
	const size_t digits = strspn(line, "0123456789");
	return digits ? line + digits + strspn(line + digits, " \t") : NULL;
}

static bool line_holds(const char *line, const char *word)
{
	for (; *line && *line != '\r' && *line != '\n'; line++)
		if (strncasecmp(line, word, strlen(word)) == 0)
			return true;
	return false;
}

static bool is_count(const char *line)
{
	const char *rest = after_count(line);
	return rest && strchr("\r\n", *rest);
}

static bool starts_dump(char *line)
{
	return strncasecmp(line, "ITEM:", 5) == 0 &&
	       (line_holds(line, "TIME") || line_holds(line, "UNITS") || line_holds(line, "NUMBER"));
}

static bool starts_extended_xyz(char *line)
{
	return is_count(line) && (line_holds(ccp_line_after(line), "Properties") ||
	                          line_holds(ccp_line_after(line), "Lattice"));
}

static bool is_of_data(char *line)
{
	return (line_holds(line, "xlo") && line_holds(line, "xhi")) ||
	       (after_count(line) && line_holds(line, "atom") && line_holds(line, "types"));
}

/* Leaves `csv` where the first frame starts. */
static bool recognise(struct ccp_body_reader *r, enum ccp_body_format format)
{
	struct ccp_csv trial = r->csv;
	r->format = format;
	switch (format) {
	case CCP_FROM_DUMP:
		return ccp_body_find_line(&r->csv, starts_dump);
	case CCP_FROM_DATA:
		return ccp_body_find_line(&trial, is_of_data);
	case CCP_FROM_XYZ:
		return ccp_body_find_line(&r->csv, starts_extended_xyz);
	default:
		return ccp_body_csv_find(r);
	}
}

static char *read_text(struct ccp_source *source, struct ccp_encoding encoding,
                       struct ccp_error *err)
{
	struct ccp_source plain;
	if (!ccp_source_wait(source, err) || !ccp_is_gzip(source))
		return ccp_text_read(source, encoding, err);
	char *text = ccp_gunzip_open(&plain, source, err) ? ccp_text_read(&plain, encoding, err) : NULL;
	ccp_source_close(&plain);
	return text;
}

bool ccp_body_reader_open(struct ccp_body_reader *r, struct ccp_source *source,
                          struct ccp_encoding encoding, int format, int units,
                          struct ccp_error *err)
{
	r->name = source->name;
	r->units_forced = units >= 0;
	r->units = r->units_forced ? units : 0;
	r->text = read_text(source, encoding, err);
	if (!r->text)
		return false;
	const size_t size = strlen(r->text);
	r->unterminated = size > 0 && !strchr(" \t\r\n\x1a", r->text[size - 1]);
	r->csv = (struct ccp_csv){.next = r->text, .line = 1, .next_line = 1, .separator = ' '};
	/* The reader of a format that was asked for can best say what the file lacks. */
	if (format >= 0)
		return recognise(r, (enum ccp_body_format)format) || format != CCP_FROM_CSV ||
		       CCP_FAIL(err, "%s has no header line that names the columns x, y and z", r->name);
	if (recognise(r, CCP_FROM_DUMP) || recognise(r, CCP_FROM_XYZ) || recognise(r, CCP_FROM_DATA) ||
	    recognise(r, CCP_FROM_CSV))
		return true;
	r->format = CCP_FROM_XYZ;
	return is_count(r->text + strspn(r->text, " \t\r\n")) ||
	       CCP_FAIL(err,
	                "%s has no header line that names the columns x, y and z, and is no LAMMPS "
	                "dump, LAMMPS data or XYZ file",
	                r->name);
}

/* LAMMPS counts from 1, and writes rows in any order. */
static bool renumber(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	const size_t place = table->place[CCP_CSV_ID];
	if (!place || table->rows == 0 || !ccp_body_table_sort(table, err))
		return err->status == CCP_OK;
	union ccp_cell *id = &table->cells[place - 1];
	r->ids_from_zero |= id->id <= 0;
	for (size_t row = 1; row < table->rows; row++) {
		if (id[row * table->width].id == id[(row - 1) * table->width].id) {
			r->csv.line = table->lines[row];
			return CCP_FAIL(err, "the id is also that of line %zu", table->lines[row - 1]);
		}
	}
	for (size_t row = 0; !r->ids_from_zero && row < table->rows; row++)
		id[row * table->width].id--;
	return true;
}

/* Of columns that say one thing twice. */
static bool check_columns(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	if (!ccp_body_header_check_twins(table, err)) {
		r->csv.line = r->header_line;
		return false;
	}
	for (size_t row = 0; table->place[CCP_CSV_DIAMETER] && row < table->rows; row++) {
		if (!ccp_body_sizes_agree(table, 2 * ccp_body_real(table, row, CCP_CSV_RADIUS),
		                          ccp_body_real(table, row, CCP_CSV_DIAMETER), 1)) {
			r->csv.line = table->lines[row];
			return CCP_FAIL(err,
			                "the diameter is not twice the radius: keep one of the two columns");
		}
	}
	return true;
}

bool ccp_body_reader_next(struct ccp_body_reader *r, struct ccp_error *err)
{
	static ccp_body_format_reader *const readers[CCP_BODY_FORMATS] = {
		ccp_body_csv_read, ccp_body_dump_read, ccp_body_data_read, ccp_body_xyz_read};
	const bool of_lammps = r->format == CCP_FROM_DUMP || r->format == CCP_FROM_DATA;
	r->table.rows = 0;
	r->table.step = (int64_t)r->frames;
	r->table.time = NAN;
	r->table.box = (struct ccp_file_box){0};
	if (!readers[r->format](r, err) || !ccp_body_rows_finish(r, err) ||
	    !ccp_body_units_convert(r, err) || !check_columns(r, err) ||
	    (of_lammps && !renumber(r, err))) {
		ccp_error_prefix(err, "%s:%zu", r->name, r->csv.line);
		return false;
	}
	r->frames++;
	return true;
}

void ccp_body_reader_free(struct ccp_body_reader *r)
{
	free(r->text);
	free(r->csv.cells);
	free(r->table.columns);
	free(r->table.cells);
	free(r->table.lines);
	*r = (struct ccp_body_reader){0};
}
