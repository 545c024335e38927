/* Extended XYZ, as OVITO and ASE write it, and plain XYZ. */
#include "base/memory.h"
#include "base/text.h"
#include "formats/body_formats.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* ASE prints eight decimals, however small a number is. */
static const double RESOLUTION = 1e-8;

struct keys {
	char *properties, *lattice, *origin, *pbc, *time, *step, *timestep;
};

/* Makes words of a list such as [[1, 0], [0, 1]], and returns its last bracket. */
static char *flatten(char *list)
{
	for (int depth = 0; *list; list++) {
		depth += (*list == '[') - (*list == ']');
		if (depth == 0)
			break;
		if (strchr("[],", *list))
			*list = ' ';
	}
	return list;
}

/* Cuts off the value that starts at `*next`, which may be in quotes or brackets. */
static char *take_value(char **next)
{
	char *value = *next + strspn(*next, " \t");
	const char *ends = *value == '"' ? "\"" : *value == '\'' ? "'" : *value == '{' ? "}" : " \t";
	const bool is_list = *value == '[';
	value += ends[0] != ' ';
	char *end = is_list ? flatten(value) : value;
	while (!is_list && *end && !strchr(ends, *end))
		end += end[0] == '\\' && end[1] ? 2 : 1;
	*next = end + (*end != '\0');
	*end = '\0';
	if (*value == '[') /* a list within quotes */
		*flatten(value) = '\0';
	return value;
}

static struct keys find_keys(char *line)
{
	static const char *const names[] = {"Properties", "Lattice", "Origin",  "pbc",
	                                    "Time",       "Step",    "Timestep"};
	struct keys keys = {0};
	char **values[] = {&keys.properties, &keys.lattice, &keys.origin,  &keys.pbc,
	                   &keys.time,       &keys.step,    &keys.timestep};
	/* Plain XYZ from LAMMPS has "Atoms. Timestep: 100". */
	const char sign = strncasecmp(line + strspn(line, " \t"), "Atoms.", 6) == 0 ? ':' : '=';
	while (*line) {
		const char *key = line + strspn(line, " \t");
		const size_t length = strcspn(key, (const char[]){' ', '\t', sign, '\0'});
		line += key + length - line;
		line += strspn(line, " \t");
		if (*line != sign)
			continue;
		line++;
		char *value = take_value(&line);
		for (size_t i = 0; i < CCP_COUNT(names); i++)
			if (strlen(names[i]) == length && strncasecmp(key, names[i], length) == 0)
				*values[i] = value;
	}
	return keys;
}

/* The first meaning of the vector that has this name; CCP_CSV_OTHER if there is none. */
static enum ccp_body_column vector_named(const char *name, int64_t width)
{
	char heading[CCP_NAME_SIZE];
	snprintf(heading, sizeof heading, "%.100s.x", name);
	if (strcasecmp(name, ccp_heading_of(CCP_CSV_QW, CCP_IN_XYZ)) == 0)
		return CCP_CSV_QW;
	const enum ccp_body_column first = width > 1 ? ccp_meaning_of(heading) : CCP_CSV_OTHER;
	return ccp_parts_of(first) == 3 ? first : CCP_CSV_OTHER;
}

static bool add_property(struct ccp_body_table *table, const char *name, int64_t width,
                         struct ccp_error *err)
{
	const enum ccp_body_column first = vector_named(name, width);
	if (first != CCP_CSV_OTHER && width != ccp_parts_of(first))
		return CCP_FAIL(err, "property '%s' must have %u columns", name, ccp_parts_of(first));
	for (int64_t part = 0; part < width; part++) {
		char heading[2 * CCP_NAME_SIZE];
		snprintf(heading, sizeof heading, width > 1 && first == CCP_CSV_OTHER ? "%s[%d]" : "%s",
		         name, (int)part);
		/* A quaternion's w comes last. */
		const unsigned place = (unsigned)(first == CCP_CSV_QW ? (part + 1) % 4 : part);
		if (!ccp_body_header_add(table, heading, first == CCP_CSV_OTHER ? first : first + place,
		                         err))
			return false;
	}
	return true;
}

static bool read_properties(struct ccp_body_table *table, char *list, struct ccp_error *err)
{
	ccp_body_header_clear(table);
	while (list) {
		const char *name = strsep(&list, ":");
		const char *type = strsep(&list, ":");
		const char *count = strsep(&list, ":");
		int64_t width = 0;
		if (!count || strlen(type) != 1 || !strchr("SRILsril", type[0]) ||
		    !ccp_parse_integer(count, &width) || width < 1)
			return CCP_FAIL(err, "property '%.40s' needs a type and a count, as in pos:R:3", name);
		if (!add_property(table, name, width, err))
			return false;
	}
	if (!ccp_body_header_finish(table, CCP_IN_XYZ, err))
		return false;
	if (table->place[CCP_CSV_MOMENTUM_X] && !table->place[CCP_CSV_VX] &&
	    !table->place[CCP_CSV_MASS] && !table->place[CCP_CSV_DENSITY])
		return CCP_FAIL(err, "momenta need masses, since ASE has used those of chemical elements");
	const size_t species = ccp_body_own_place(table, "species");
	if (species && !table->place[CCP_CSV_NAME]) {
		table->columns[species - 1].meaning = CCP_CSV_NAME;
		table->place[CCP_CSV_NAME] = species;
	}
	return (table->place[CCP_CSV_X] && table->place[CCP_CSV_Y] && table->place[CCP_CSV_Z]) ||
	       CCP_FAIL(err, "Properties lacks pos:R:3");
}

static bool read_numbers(struct ccp_body_reader *r, const char *key, char *text, size_t count,
                         double *values, struct ccp_error *err)
{
	if (!text || (ccp_body_split(r, text, err) && r->csv.count == count &&
	              ccp_body_reals(r, count, values, err)))
		return true;
	ccp_error_set(err, CCP_FAILED, "expected %zu numbers, not %zu", count, r->csv.count);
	ccp_error_prefix(err, "%s", key);
	return false;
}

/* From "T T F" and the like. One word stands for all three. */
static bool read_periodic(const char *pbc, unsigned *edges, struct ccp_error *err)
{
	unsigned count = 0;
	const char *word = pbc + strspn(pbc, " \t,");
	for (*edges = 0; *word && strchr("Tt1Ff0", *word) && count < 3; word += strspn(word, " \t,")) {
		*edges |= (strchr("Tt1", *word) ? 1U : 0U) << count++;
		word += strcspn(word, " \t,");
	}
	*edges *= count == 1 ? 7 : 1;
	return (!*word && count % 2 == 1) ||
	       CCP_FAIL(err, "pbc: expected three of T and F, not '%.40s'", pbc);
}

static bool read_step(const struct keys *keys, int64_t *step, struct ccp_error *err)
{
	if (keys->step && keys->timestep && strcmp(keys->step, keys->timestep) != 0)
		return CCP_FAIL(err, "Step and Timestep differ: keep one of them");
	const char *word = keys->step ? keys->step : keys->timestep;
	return !word || ccp_body_count(word, step, err);
}

static bool read_keys(struct ccp_body_reader *r, const struct keys *keys, struct ccp_error *err)
{
	struct ccp_body_table *table = &r->table;
	char plain[] = "species:S:1:pos:R:3";
	double v[12] = {0};
	unsigned periodic = 0;
	r->header_line = r->csv.line;
	table->resolution = r->units == 0 ? RESOLUTION : 0;
	if (!read_properties(table, keys->properties ? keys->properties : plain, err) ||
	    !read_numbers(r, "Lattice", keys->lattice, 9, v, err) ||
	    !read_numbers(r, "Origin", keys->origin, 3, v + 9, err) ||
	    !read_numbers(r, "Time", keys->time, 1, &table->time, err) ||
	    !read_step(keys, &table->step, err) ||
	    (keys->lattice && !read_periodic(keys->pbc ? keys->pbc : "T", &periodic, err)))
		return false;
	table->box = (struct ccp_file_box){
		.given = keys->lattice != NULL,
		.periodic = periodic,
		.origin = {v[9], v[10], v[11]},
		.edges = {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}},
		.line = r->csv.line,
	};
	return true;
}

/* Of plain XYZ, where rows of x, y, z and radius have as many words. Types count from 1. */
static bool check_species(struct ccp_body_reader *r, struct ccp_error *err)
{
	const struct ccp_body_table *table = &r->table;
	for (size_t row = 0; row < table->rows; row++) {
		const char *species = table->cells[row * table->width].text;
		double number = 0;
		char mark = 0;
		if (ccp_csv_number(species, &number, &mark) &&
		    (mark || number < 1 || number != floor(number))) {
			r->csv.line = table->lines[row];
			return CCP_FAIL(err,
			                "'%.40s' is no species: name the columns on the second line, as in "
			                "Properties=pos:R:3:radius:R:1",
			                species);
		}
	}
	return true;
}

/* Beside names, X stands in for the element that ASE requires. A column with no name is skipped. */
static void drop_blank_species(struct ccp_body_table *table)
{
	const size_t place = ccp_body_own_place(table, "species");
	for (size_t row = 0; place && row < table->rows; row++)
		if (strcmp(table->cells[row * table->width + place - 1].text, "X") != 0)
			return;
	if (place)
		table->columns[place - 1].name[0] = '\0';
}

bool ccp_body_xyz_read(struct ccp_body_reader *r, struct ccp_error *err)
{
	int64_t count = 0;
	if (!ccp_body_words(r, err) || r->csv.count != 1)
		return CCP_FAIL(err, "expected the number of bodies, alone on its line");
	if (!ccp_body_count(r->csv.cells[0], &count, err))
		return false;
	char *line = ccp_body_line(r);
	if (!line)
		return CCP_FAIL(err, "the file ends after the number of bodies");
	const struct keys keys = find_keys(line);
	const bool by_program = keys.step || keys.timestep || r->frames > 0;
	if (!read_keys(r, &keys, err) || !ccp_body_rows_read(r, count, err) ||
	    (by_program && !ccp_body_check_end(r, err)) || (!keys.properties && !check_species(r, err)))
		return false;
	drop_blank_species(&r->table);
	r->more = ccp_body_text_remains(r);
	return true;
}
