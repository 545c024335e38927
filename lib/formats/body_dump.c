/* The text dumps of LAMMPS and LIGGGHTS. */
#include "base/memory.h"
#include "formats/body_formats.h"

#include <math.h>
#include <string.h>

/* In order of preference. The odd ones are shares of the box's edges. */
static const char *const positions[][3] = {
	{"x", "y", "z"}, {"xs", "ys", "zs"}, {"xu", "yu", "zu"}, {"xsu", "ysu", "zsu"}};

struct layout {
	size_t position[3]; /* each axis's row of `positions` */
};

static bool has_heading(const struct ccp_body_reader *r, const char *name)
{
	for (size_t at = 2; at < r->csv.count; at++)
		if (ccp_body_says(r, at, name))
			return true;
	return false;
}

static bool add_column(struct ccp_body_table *table, const char *name, const struct layout *layout,
                       struct ccp_error *err)
{
	for (enum ccp_body_column axis = CCP_CSV_X; axis <= CCP_CSV_Z; axis++)
		if (strcasecmp(name, positions[layout->position[axis]][axis]) == 0)
			return ccp_body_header_add(table, name, axis, err);
	return ccp_body_header_add(table, name, CCP_CSV_OTHER, err);
}

static bool read_headings(struct ccp_body_reader *r, struct layout *layout, struct ccp_error *err)
{
	for (size_t axis = 0; axis < 3; axis++) {
		size_t *kind = &layout->position[axis];
		while (*kind < CCP_COUNT(positions) && !has_heading(r, positions[*kind][axis]))
			++*kind;
		if (*kind == CCP_COUNT(positions))
			return CCP_FAIL(err, "no column gives %s", positions[0][axis]);
		if (*kind % 2 != layout->position[0] % 2)
			return CCP_FAIL(err, "some of the coordinates are scaled, and some are not");
	}
	if (layout->position[0] % 2 && !r->table.box.given)
		return CCP_FAIL(err, "scaled coordinates need ITEM: BOX BOUNDS");
	/* LAMMPS once did as LIGGGHTS does, and ended this line with a blank. */
	r->table.may_be_liggghts = r->blank_ended;
	r->header_line = r->csv.line;
	ccp_body_header_clear(&r->table);
	for (size_t at = 2; at < r->csv.count; at++)
		if (!add_column(&r->table, r->csv.cells[at], layout, err))
			return false;
	return ccp_body_header_finish(&r->table, CCP_IN_DUMP, err);
}

static void unscale(struct ccp_body_table *table)
{
	for (size_t row = 0; row < table->rows; row++) {
		double *part[3];
		vec3 position = table->box.origin;
		for (size_t axis = 0; axis < 3; axis++) {
			part[axis] = &table->cells[row * table->width + table->place[axis] - 1].real;
			position = vec_add(position, vec_scale(table->box.edges[axis], *part[axis]));
		}
		*part[0] = position.x;
		*part[1] = position.y;
		*part[2] = position.z;
	}
}

static bool read_atoms(struct ccp_body_reader *r, int64_t count, struct ccp_error *err)
{
	struct layout layout = {0};
	if (count < 0)
		return CCP_FAIL(err, "ITEM: NUMBER OF ATOMS must come before the atoms");
	if (!ccp_body_check_end(r, err) || !read_headings(r, &layout, err) ||
	    !ccp_body_rows_read(r, count, err) || !ccp_body_check_end(r, err))
		return false;
	if (layout.position[0] % 2)
		unscale(&r->table);
	r->more = ccp_body_text_remains(r);
	return true;
}

static bool read_values(struct ccp_body_reader *r, size_t count, struct ccp_error *err)
{
	if (!ccp_body_words(r, err))
		return CCP_FAIL(err, "the file ends within an item");
	return r->csv.count == count ||
	       CCP_FAIL(err, "the line has %zu values but its item takes %zu", r->csv.count, count);
}

static bool read_box(struct ccp_body_reader *r, struct ccp_error *err)
{
	struct ccp_file_box *box = &r->table.box;
	const bool general = has_heading(r, "abc");
	const size_t count = general ? 4 : has_heading(r, "xy") ? 3 : 2;
	double v[3][4] = {{0}};
	*box = (struct ccp_file_box){.given = true, .line = r->csv.line};
	for (unsigned edge = 0; edge < 3 && r->csv.count >= 3; edge++)
		box->periodic |= ccp_body_says(r, r->csv.count - 3 + edge, "pp") ? 1U << edge : 0;
	for (int axis = 0; axis < 3; axis++)
		if (!read_values(r, count, err) || !ccp_body_reals(r, count, v[axis], err))
			return false;
	if (general) {
		box->origin = vec_of(v[0][3], v[1][3], v[2][3]);
		for (int axis = 0; axis < 3; axis++)
			box->edges[axis] = vec_of(v[axis][0], v[axis][1], v[axis][2]);
		return true;
	}
	/* The bounds are those of the upright box around the skewed one. */
	const double xy = v[0][2];
	const double xz = v[1][2];
	const double yz = v[2][2];
	box->origin = vec_of(v[0][0] - fmin(xy, 0) - fmin(xz, 0), v[1][0] - fmin(yz, 0), v[2][0]);
	box->edges[0] = vec_of(v[0][1] - v[0][0] - fabs(xy) - fabs(xz), 0, 0);
	box->edges[1] = vec_of(xy, v[1][1] - v[1][0] - fabs(yz), 0);
	box->edges[2] = vec_of(xz, yz, v[2][1] - v[2][0]);
	return true;
}

static bool read_item(struct ccp_body_reader *r, int64_t *count, struct ccp_error *err)
{
	if (!ccp_body_says(r, 0, "ITEM:"))
		return CCP_FAIL(err, "expected ITEM:, not '%.40s' (is NUMBER OF ATOMS right?)",
		                r->csv.cells[0]);
	if (ccp_body_says(r, 1, "TIMESTEP"))
		return read_values(r, 1, err) && ccp_body_count(r->csv.cells[0], &r->table.step, err);
	if (ccp_body_says(r, 1, "NUMBER OF ATOMS"))
		return read_values(r, 1, err) && ccp_body_count(r->csv.cells[0], count, err);
	if (ccp_body_says(r, 1, "TIME"))
		return read_values(r, 1, err) && ccp_body_reals(r, 1, &r->table.time, err);
	if (ccp_body_says(r, 1, "UNITS"))
		return read_values(r, 1, err) && ccp_body_units_set(r, r->csv.cells[0], err);
	if (ccp_body_says(r, 1, "BOX BOUNDS"))
		return read_box(r, err);
	if (ccp_body_says(r, 1, "LABEL")) {
		if (strncasecmp(r->csv.next, "ITEM:", 5) != 0)
			ccp_body_line(r);
		return true;
	}
	if (ccp_body_says(r, 1, "NUMBER OF ENTRIES"))
		return CCP_FAIL(err, "this is a local dump, which holds no bodies");
	return CCP_FAIL(err, "unknown item '%.40s'", r->csv.cells[r->csv.count > 1]);
}

bool ccp_body_dump_read(struct ccp_body_reader *r, struct ccp_error *err)
{
	int64_t count = -1;
	while (ccp_body_words(r, err)) {
		if (ccp_body_says(r, 0, "ITEM: ATOMS"))
			return read_atoms(r, count, err);
		if (!read_item(r, &count, err))
			return false;
	}
	return CCP_FAIL(err, "the file ends before ITEM: ATOMS");
}
