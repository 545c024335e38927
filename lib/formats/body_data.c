/* The data files of LAMMPS and LIGGGHTS, in the atom style sphere or granular. */
#include "base/memory.h"
#include "base/text.h"
#include "formats/body_formats.h"
#include "physics/sphere.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The words of a line of Atoms, without and with image flags; and the values of a velocity. */
enum { PLAIN = 7, FLAGGED = 10, RATES = 6 };

struct data {
	int64_t atoms;      /* -1 until the header gives it */
	const char *remark; /* what followed a # on the last line */
	bool styled, has_atoms, has_velocities;
	size_t masses_line;
};

static bool next_words(struct ccp_body_reader *r, struct data *data, struct ccp_error *err)
{
	for (char *line = ccp_body_line(r); line; line = ccp_body_line(r)) {
		char *mark = strchr(line, '#');
		data->remark = mark ? mark + 1 + strspn(mark + 1, " \t") : "";
		if (mark)
			*mark = '\0';
		if (!ccp_body_split(r, line, err))
			return false;
		if (r->csv.count > 0)
			return true;
	}
	return false;
}

static bool starts_with_number(const char *text)
{
	text += strspn(text, " \t");
	return *text && strchr("+-.0123456789", *text);
}

/* write_data ends its title with "timestep = 100, units = si". */
static bool read_title(struct ccp_body_reader *r, char *title, struct ccp_error *err)
{
	const char *step = strcasestr(title, "timestep = ");
	if (step)
		r->table.step = (int64_t)fmin(fmax(strtod(step + strlen("timestep = "), NULL), 0), 0x1p53);
	char *style = strcasestr(title, "units = ");
	if (!style)
		return true;
	style += strlen("units = ");
	style[strcspn(style, " \t,")] = '\0';
	return ccp_body_units_set(r, style, err);
}

/* The first line is a title, unless that was left out; so are more that start with no number. */
static bool skip_title(struct ccp_body_reader *r, struct ccp_error *err)
{
	const char *first = r->csv.next + strspn(r->csv.next, "0123456789 \t");
	bool title =
		strncasecmp(first, "atoms", 5) != 0 || !strchr("\r\n", first[5 + strspn(first + 5, " \t")]);
	for (; *r->csv.next && (title || !starts_with_number(r->csv.next)); title = false)
		if (!read_title(r, ccp_body_line(r), err))
			return false;
	return true;
}

static bool read_box_line(struct ccp_body_reader *r, struct ccp_error *err)
{
	static const char *const bounds[] = {"xlo xhi", "ylo yhi", "zlo zhi"};
	static const char *const vectors[] = {"avec", "bvec", "cvec", "abc origin"};
	struct ccp_file_box *box = &r->table.box;
	double *low[] = {&box->origin.x, &box->origin.y, &box->origin.z};
	double *size[] = {&box->edges[0].x, &box->edges[1].y, &box->edges[2].z};
	double v[3] = {0};
	box->given = true;
	box->line = r->csv.line;
	for (size_t axis = 0; axis < 3; axis++) {
		if (ccp_body_says(r, 2, bounds[axis]) && ccp_body_reals(r, 2, v, err)) {
			*low[axis] = v[0];
			*size[axis] = v[1] - v[0];
			return true;
		}
	}
	for (size_t i = 0; i < CCP_COUNT(vectors); i++) {
		if (ccp_body_says(r, 3, vectors[i]) && ccp_body_reals(r, 3, v, err)) {
			*(i < 3 ? &box->edges[i] : &box->origin) = vec_of(v[0], v[1], v[2]);
			return true;
		}
	}
	if (!ccp_body_says(r, 3, "xy xz yz") || !ccp_body_reals(r, 3, v, err))
		return CCP_FAIL(err, "not a line of a data file's header");
	box->edges[1].x = v[0];
	box->edges[2].x = v[1];
	box->edges[2].y = v[2];
	return true;
}

static bool read_header_line(struct ccp_body_reader *r, struct data *data, struct ccp_error *err)
{
	int64_t count = 0;
	if (r->csv.count < 2 || starts_with_number(r->csv.cells[1]))
		return read_box_line(r, err);
	if (!ccp_body_count(r->csv.cells[0], &count, err))
		return false;
	if (ccp_body_says(r, 1, "atoms"))
		data->atoms = count;
	else if (count > 0 && !ccp_body_says(r, 2, "types") && !ccp_body_says(r, 1, "extra"))
		return CCP_FAIL(err, "the file has %.40s, but only free spheres are read", r->csv.cells[1]);
	return true;
}

/* Velocities come later, so their cells start empty. */
static bool add_columns(struct ccp_body_table *table, size_t words, struct ccp_error *err)
{
	static const char *const names[FLAGGED] = {"id", "type", "diameter", "density", "x",
	                                           "y",  "z",    "ix",       "iy",      "iz"};
	static const char *const rates[RATES] = {"vx", "vy", "vz", "wx", "wy", "wz"};
	for (size_t at = 0; at < words + RATES; at++)
		if (!ccp_body_header_add(table, at < words ? names[at] : rates[at - words],
		                         at == 3 ? CCP_CSV_MASS : CCP_CSV_OTHER, err))
			return false;
	return ccp_body_header_finish(table, CCP_IN_DUMP, err);
}

static bool read_atom(struct ccp_body_reader *r, struct ccp_error *err)
{
	static char empty[] = "";
	struct ccp_csv *csv = &r->csv;
	if (csv->count != PLAIN && csv->count != FLAGGED)
		return CCP_FAIL(err,
		                "the row has %zu values, but a sphere has id, type, diameter, density, x, "
		                "y, z and perhaps three image flags",
		                csv->count);
	if (r->table.rows == 0 && !add_columns(&r->table, csv->count, err))
		return false;
	if (csv->count + RATES != r->table.width)
		return CCP_FAIL(err, "only some of the rows have image flags");
	if (!ccp_reserve(&csv->cells, &csv->capacity, r->table.width, sizeof *csv->cells))
		return CCP_FAIL_MEMORY(err);
	while (csv->count < r->table.width)
		csv->cells[csv->count++] = empty;
	double diameter = 0;
	char mark = 0;
	if (ccp_csv_number(csv->cells[2], &diameter, &mark) && diameter == 0)
		csv->cells[2] = empty;
	return ccp_body_row_read(r, err);
}

/* The table is sorted, and its first column is the id. */
static bool read_velocity(struct ccp_body_reader *r, struct ccp_error *err)
{
	const struct ccp_body_table *table = &r->table;
	int64_t id = 0;
	double values[1 + RATES];
	if (r->csv.count != 1 + RATES)
		return CCP_FAIL(
			err, "the row has %zu values, but a sphere's has its id, velocity and angular velocity",
			r->csv.count);
	if (!ccp_body_count(r->csv.cells[0], &id, err) || !ccp_body_reals(r, 1 + RATES, values, err))
		return false;
	size_t row = 0;
	for (size_t end = table->rows; row + 1 < end;) {
		const size_t middle = (row + end) / 2;
		*(table->cells[middle * table->width].id <= id ? &row : &end) = middle;
	}
	union ccp_cell *rates = &table->cells[(row + 1) * table->width - RATES];
	if (table->cells[row * table->width].id != id)
		return CCP_FAIL(err, "no atom has the id %" PRId64, id);
	if (!isnan(rates->real))
		return CCP_FAIL(err, "atom %" PRId64 " has two velocities", id);
	for (size_t at = 0; at < RATES; at++)
		rates[at].real = values[1 + at];
	return true;
}

static bool read_rows(struct ccp_body_reader *r, struct data *data, ccp_body_format_reader *read,
                      struct ccp_error *err)
{
	for (int64_t row = 0; row < data->atoms; row++) {
		if (!next_words(r, data, err) || r->csv.count == 1 || !starts_with_number(r->csv.cells[0]))
			return CCP_FAIL(err, "the section ends after %" PRId64 " of its %" PRId64 " rows", row,
			                data->atoms);
		if (!read(r, err))
			return false;
	}
	return true;
}

/* The column of masses holds densities, except where a body has no size. */
static bool weigh(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	for (size_t row = 0; row < table->rows; row++) {
		const double radius = ccp_body_radius(table, row);
		double *mass = &table->cells[row * table->width + table->place[CCP_CSV_MASS] - 1].real;
		*mass *= radius > 0 ? sphere_volume(radius) : 1;
		if (!isnormal(*mass)) {
			r->csv.line = table->lines[row];
			return CCP_FAIL(err, "column 'density' is out of range");
		}
	}
	return true;
}

static bool read_atoms(struct ccp_body_reader *r, struct data *data, struct ccp_error *err)
{
	const char *style = data->remark;
	data->styled = style[0];
	if (data->styled && strncasecmp(style, "sphere", 6) != 0 &&
	    strncasecmp(style, "granular", 8) != 0)
		return CCP_FAIL(err, "the atom style is '%.40s', but only sphere and granular are read",
		                style);
	if (data->atoms < 0)
		return CCP_FAIL(err, "the header does not give the number of atoms");
	data->has_atoms = true;
	return read_rows(r, data, read_atom, err) && weigh(r, err) &&
	       ccp_body_table_sort(&r->table, err);
}

/* Sets `skip` for a section that says nothing of the bodies. */
static bool read_section(struct ccp_body_reader *r, struct data *data, bool *skip,
                         struct ccp_error *err)
{
	const size_t last = r->csv.count - 1;
	*skip = false;
	if (ccp_body_says(r, 0, "Atoms") && !data->has_atoms)
		return read_atoms(r, data, err);
	if (ccp_body_says(r, 0, "Velocities") && data->has_atoms && !data->has_velocities) {
		data->has_velocities = true;
		return read_rows(r, data, read_velocity, err);
	}
	if (ccp_body_says(r, 0, "Masses"))
		data->masses_line = r->csv.line;
	*skip = ccp_body_says(r, 0, "Masses") || ccp_body_says(r, last, "Coeffs") ||
	        ccp_body_says(r, last, "Labels");
	return *skip ||
	       CCP_FAIL(err,
	                "unexpected section '%.40s': one of Atoms is read, and then one of Velocities",
	                r->csv.cells[0]);
}

bool ccp_body_data_read(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct data data = {.atoms = -1};
	bool skip = false;
	const bool by_program = strncmp(r->csv.next, "LAMMPS data file ", 17) == 0;
	if (!skip_title(r, err))
		return false;
	while (err->status == CCP_OK && next_words(r, &data, err)) {
		if (!starts_with_number(r->csv.cells[0]))
			read_section(r, &data, &skip, err);
		else if (!skip && data.has_atoms)
			return CCP_FAIL(err, "the section has more rows than the header's %" PRId64 " atoms",
			                data.atoms);
		else if (!skip)
			read_header_line(r, &data, err);
	}
	if (err->status != CCP_OK || (by_program && !ccp_body_check_end(r, err)))
		return false;
	if (!data.has_atoms && data.atoms != 0)
		return CCP_FAIL(err, "the file ends before its section Atoms");
	/* Style full, for one, has as many columns. */
	if (data.masses_line && !data.styled) {
		r->csv.line = data.masses_line;
		return CCP_FAIL(
			err, "Masses suggest atoms that are no spheres: if they are, write 'Atoms # sphere'");
	}
	return true;
}
