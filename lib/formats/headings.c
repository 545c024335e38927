#include "formats/headings.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
	const char *heading[3]; /* by dialect; where there is none, CSV's */
	const char *unit;       /* where there is none, that of the row before */
	unsigned parts;
} ours[CCP_CSV_OTHER] = {
	[CCP_CSV_X] = {{"x", "x", "pos"}, "m", 3},
	{{"y"}},
	{{"z"}},
	[CCP_CSV_QW] = {{"qw", "quatw", "orientation"}, "-", 4},
	{{"qx", "quati"}},
	{{"qy", "quatj"}},
	{{"qz", "quatk"}},
	[CCP_CSV_VX] = {{"vx", "vx", "velo"}, "m/s", 3},
	{{"vy"}},
	{{"vz"}},
	[CCP_CSV_WX] = {{"wx", "omegax", "omega"}, "rad/s", 3},
	{{"wy", "omegay"}},
	{{"wz", "omegaz"}},
	[CCP_CSV_MOMENTUM_X] = {{"momentum_x", NULL, "momenta"}, "kg m/s", 3},
	{{"momentum_y"}},
	{{"momentum_z"}},
	[CCP_CSV_ANGULAR_MOMENTUM_X] = {{"angmomx"}, "kg m^2/s", 3},
	{{"angmomy"}},
	{{"angmomz"}},
	[CCP_CSV_MASS] = {{"mass"}, "kg"},
	[CCP_CSV_DENSITY] = {{"density"}, "kg/m^3"},
	[CCP_CSV_VOLUME] = {{"volume"}, "m^3"},
	[CCP_CSV_RADIUS] = {{"radius"}, "m"},
	[CCP_CSV_DIAMETER] = {{"diameter"}},
	[CCP_CSV_EXTENT_X] = {{"shapex", "shapex", "aspherical_shape"}, "m", 3},
	{{"shapey"}},
	{{"shapez"}},
	[CCP_CSV_INERTIA_X] = {{"inertiax"}, "kg m^2", 3},
	{{"inertiay"}},
	{{"inertiaz"}},
	[CCP_CSV_STEP] = {{"step"}, "-"},
	[CCP_CSV_TIME] = {{"time"}, "s"},
	[CCP_CSV_ID] = {{"id"}, "-"},
	[CCP_CSV_CLUMP] = {{"clump"}},
	[CCP_CSV_NAME] = {{"name"}},
	[CCP_CSV_MATERIAL] = {{"material"}},
	[CCP_CSV_SHAPE] = {{"shape"}},
};

/* Beside the traits of a column. A weak name is the user's own where another column has its
 * meaning, the parts of a whole one count only together, and an open one may have any ending. */
enum { WEAK = 16, WHOLE = 32, SAME_CASE = 64, OPEN = 128, COLOUR = 256 };

static const char ANY_AXES[] = "xyz 012 123";
static const char EXTENT_AXES[] = "xyz 012 123 abc";
static const char UNKNOWN_ENDING[] = "the rest of its name is neither an axis nor a known unit";
static const char GIVE_QUATERNION[] = "an orientation is read only as a quaternion qw, qx, qy, qz";

/* Names are compared without their blanks and punctuation, and in any letter case. A vector's name
 * is followed by a character of one of its `axes`; a long one may also follow x, y or z. The empty
 * name is "-". Weak rows come last. */
static const struct spelling {
	enum ccp_body_column meaning;
	const char *names, *axes;
	unsigned traits;
	const char *advice;
} spellings[] = {
	{CCP_CSV_X, "-", "xyz"},
	{CCP_CSV_X,
     "pos position positions point points centre center centroid com coord coords coordinate "
     "coordinates location",
     ANY_AXES},
	{CCP_CSV_QW, "q quat quaternion orientation", "wxyz wijk 0123"},
	{CCP_CSV_QW, "quat", "1234"}, /* LIGGGHTS */
	{CCP_CSV_QW, "e", "0123"},    /* Chrono */
	{CCP_CSV_VX,
     "v vel velo velocity velocities linvel linearvelocity translationalvelocity "
     "velocitytranslational",
     ANY_AXES},
	{CCP_CSV_WX,
     "w ω omega omg spin avel angvel angularvel angvelocity angularvelocity rotationalvelocity "
     "velocityrotational",
     ANY_AXES},
	{CCP_CSV_MOMENTUM_X, "mom momenta momentum linearmomentum", ANY_AXES},
	{CCP_CSV_ANGULAR_MOMENTUM_X, "angmom angmomentum angularmomentum angularmomenta", ANY_AXES},
	{CCP_CSV_MASS, "mass m rmass " CCP_ASE_MASSES},
	{CCP_CSV_DENSITY, "density densities dens rho ρ massdensity soliddensity materialdensity"},
	{CCP_CSV_VOLUME, "volume volumes vol"},
	{CCP_CSV_RADIUS, "radius radii r rad rp"},
	{CCP_CSV_DIAMETER, "diameter diameters d dia diam dp Ø ø ⌀"},
	{CCP_CSV_EXTENT_X, "shape cshape asphericalshape extent extents axes caxes", EXTENT_AXES},
	{CCP_CSV_EXTENT_X, "size length diameter cdiameter", EXTENT_AXES, CCP_FULL_EXTENT},
	{CCP_CSV_EXTENT_X,
     "halfextent halfextents halfsize halflength radius radii cradius semiaxis semiaxes halfaxis",
     EXTENT_AXES, CCP_HALF_EXTENT},
	{CCP_CSV_EXTENT_X, "r", "xyz abc", CCP_HALF_EXTENT},
	{CCP_CSV_EXTENT_X, "length majoraxis", NULL, CCP_FULL_EXTENT},
	{CCP_CSV_EXTENT_Y, "width", NULL, CCP_FULL_EXTENT},
	{CCP_CSV_EXTENT_Z, "height thickness minoraxis", NULL, CCP_FULL_EXTENT},
	{CCP_CSV_EXTENT_X, "halflength semimajoraxis", NULL, CCP_HALF_EXTENT},
	{CCP_CSV_EXTENT_Z, "semiminoraxis", NULL, CCP_HALF_EXTENT},
	{CCP_CSV_INERTIA_X, "inertia moi momentofinertia", ANY_AXES},
	{CCP_CSV_INERTIA_X, "inertia moi momentofinertia ixx inertiaxx"},
	{CCP_CSV_INERTIA_Y, "iyy inertiayy"},
	{CCP_CSV_INERTIA_Z, "izz inertiazz"},
	{CCP_CSV_INERTIA_X, "I", "xyz 123", SAME_CASE}, /* ix is an image flag */
	{CCP_CSV_STEP, "step timestep stepnumber"},
	{CCP_CSV_TIME, "time simtime simulationtime"},
	{CCP_CSV_ID, "id particleidentifier"},
	{CCP_CSV_CLUMP, "mol imol molid molecule moleculeid moleculeidentifier idmultisphere", NULL,
     CCP_FROM_ONE},
	{CCP_CSV_CLUMP, "clump clumpid clumpnumber"},
	{CCP_CSV_NAME, "name"},
	{CCP_CSV_MATERIAL, "material"},
	{CCP_CSV_SHAPE, "shape shapetype geometry"},
	{CCP_CSV_SHAPE, "clumptype", NULL, CCP_IN_OWN_AXES}, /* DEM-Engine */
	{CCP_CSV_SHAPE, "aspectratio blockiness blockiness1 blockiness2", NULL, 0,
     "a shape is given beside 'file' in a scene"},

	{CCP_CSV_X, "p", "xyz", WEAK}, /* Lethe */
	{CCP_CSV_X, "c", "xyz", WEAK | WHOLE},
	{CCP_CSV_VX, "dot initialv initialvelocity v0", "xyz", WEAK},
	{CCP_CSV_WX, "initialw initialomega initialangularvelocity", "xyz", WEAK},
	{CCP_CSV_MASS, "mp", NULL, WEAK | SAME_CASE},
	{CCP_CSV_DENSITY, "truedensity skeletaldensity rhop rhos ρp ρs", NULL, WEAK},
	{CCP_CSV_VX, "-", "uvw", WEAK | WHOLE},
	{CCP_CSV_VX, "u", "xyz 012", WEAK | WHOLE},
	{CCP_CSV_STEP, "frame iter iteration", NULL, WEAK},
	{CCP_CSV_TIME, "t", NULL, WEAK | SAME_CASE}, /* T is a temperature */
	{CCP_CSV_QW, "q corient cq orientation", "1234", WEAK,
     "it does not say which part is w: name them qw, qx, qy, qz"},
	{CCP_CSV_QW, "roll pitch yaw angle rotation", NULL, WEAK, GIVE_QUATERNION},
	{CCP_CSV_QW, "euler eulerangle eulerangles angle angles rot rotation ori orientation", ANY_AXES,
     WEAK, GIVE_QUATERNION},
	{CCP_CSV_VX, "vel velo velocity velocities", NULL, WEAK,
     "it has no direction: give vx, vy, vz"},
	{CCP_CSV_WX, "omega spin angularvelocity angmom angularmomentum", NULL, WEAK,
     "it has no direction: give wx, wy, wz"},
	{CCP_CSV_VX, "p", "xyz", WEAK, "it could be a position or a momentum: name it as momentum_x"},
	{CCP_CSV_WX, "l", "xyz", WEAK,
     "it could be an edge or an angular momentum: name it as shapex or as angmomx"},
	{CCP_CSV_MASS, "weight", NULL, WEAK, "it could be a mass or a force: name it mass"},
	{CCP_CSV_MASS, "specificgravity specificdensity Gs", NULL, WEAK,
     "it is no density: name one as density (g/cm3)"},
	{CCP_CSV_RADIUS,
     "equivalentdiameter equivdiameter eqdiameter deq equivalentradius equivradius eqradius", NULL,
     WEAK,
     "it is the size of a sphere that stands for the body: name it radius or diameter to take "
     "that"},
	{CCP_CSV_RADIUS, "size sizes", NULL, WEAK, "it could be a radius or a diameter: name it so"},
	{CCP_CSV_RADIUS, "-", "abc", WEAK | WHOLE, "it could be a semi-axis: name it as shapex"},
	{CCP_CSV_QW, "orientation quat", NULL, WEAK | OPEN, GIVE_QUATERNION},
	{CCP_CSV_VX, "vx vy vz velo momentum", NULL, WEAK | OPEN, UNKNOWN_ENDING},
	{CCP_CSV_WX, "wx wy wz omega angularvelocity angmom angularmomentum", NULL, WEAK | OPEN,
     UNKNOWN_ENDING},
	{CCP_CSV_MASS, "mass density", NULL, WEAK | OPEN, UNKNOWN_ENDING},
	{CCP_CSV_RADIUS, "radius diameter", NULL, WEAK | OPEN, UNKNOWN_ENDING},
	/* What a compute, a fix or a variable of LAMMPS holds is up to the script. */
	{CCP_CSV_MASS, "cmass fmass vmass dmass cdensity fdensity vdensity ddensity", NULL, WEAK,
     "it need not be the body's own: name it mass or density"},
	{CCP_CSV_RADIUS, "cradius fradius vradius dradius cdiameter fdiameter vdiameter ddiameter",
     NULL, WEAK, "it need not be the body's own: name it radius or diameter"},
};

/* What LAMMPS, OVITO, ASE or our VTKHDF give a meaning that is not in the table. */
static const char *const foreign[] = {"type",
                                      "xs",
                                      "ys",
                                      "zs",
                                      "xu",
                                      "yu",
                                      "zu",
                                      "xsu",
                                      "ysu",
                                      "zsu",
                                      "ix",
                                      "iy",
                                      "iz",
                                      "element",
                                      "species",
                                      "symbols",
                                      "numbers",
                                      "c_shape",
                                      "bounding_radius"};

const char *ccp_heading_of(enum ccp_body_column meaning, enum ccp_dialect dialect)
{
	const char *const *heading = ours[meaning].heading;
	return heading[dialect] ? heading[dialect] : heading[CCP_IN_CSV];
}

unsigned ccp_parts_of(enum ccp_body_column first)
{
	return first < CCP_CSV_OTHER && ours[first].parts ? ours[first].parts : 1;
}

const char *ccp_si_unit_of(enum ccp_body_column meaning)
{
	while (!ours[meaning].unit)
		meaning--;
	return ours[meaning].unit;
}

struct ccp_unit ccp_dimension_of(enum ccp_body_column meaning)
{
	struct ccp_unit unit;
	ccp_unit_read(ccp_si_unit_of(meaning), &unit);
	return unit;
}

/* As in velocity[0] or position(x). */
static bool is_index(const char *bracket)
{
	const size_t digits = strspn(bracket + 1, "0123456789");
	const size_t length = digits ? digits : bracket[1] && strchr("xyzXYZ", bracket[1]);
	return length && strchr(")]", bracket[1 + length]);
}

static bool is_bracket(const char *text)
{
	return *text == '(' || *text == '[' || strncmp(text, "（", strlen("（")) == 0;
}

size_t ccp_heading_unit_at(const char *heading)
{
	for (const char *at = heading; *at; at++)
		if (is_bracket(at) && !is_index(at))
			return (size_t)(at - heading);
	struct ccp_unit unit;
	for (const char *at = heading; (at = strpbrk(at, " _/,"));) {
		at += strspn(at, " _/,");
		if (ccp_unit_read(at, &unit) && (unit.length || unit.mass || unit.time))
			return (size_t)(at - heading);
	}
	return 0;
}

/* A heading as names are compared with it. */
struct key {
	char text[CCP_NAME_SIZE];
	size_t length, unit_at;
	size_t whole;  /* the length with a unit that has no brackets, which may be a subscript */
	size_t prefix; /* the length of a word such as "particle" at its start */
};

static void make_key(const char *heading, struct key *key)
{
	static const char *const prefixes[] = {"particle", "grain", "body", "sphere"};
	key->unit_at = ccp_heading_unit_at(heading);
	key->length = key->whole = key->prefix = 0;
	for (size_t at = 0; heading[at]; at++) {
		const bool in_unit = key->unit_at && at >= key->unit_at;
		if (in_unit && is_bracket(heading + key->unit_at))
			break;
		if (!strchr(" _.,:/-()[]", heading[at]) || (at == 0 && heading[at] == '-'))
			key->text[key->whole++] = heading[at];
		key->length = in_unit ? key->length : key->whole;
	}
	key->text[key->whole] = '\0';
	for (size_t i = 0; i < CCP_COUNT(prefixes); i++)
		if (strncasecmp(key->text, prefixes[i], strlen(prefixes[i])) == 0)
			key->prefix = strlen(prefixes[i]);
}

/* One word of a row's names, with one word of its axes. */
struct name {
	const struct spelling *row;
	const char *stem, *axes;
	size_t length, parts; /* no parts for a scalar */
};

static int part_at(const struct name *name, char letter)
{
	const char *axis = memchr(name->axes, tolower((unsigned char)letter), name->parts);
	return axis ? (int)(axis - name->axes) : -1;
}

/* As in mass_fraction or Velocity Magnitude. */
static bool names_other_quantity(const struct key *key)
{
	static const char *const endings[] = {"magnitude", "mag",  "norm", "fraction", "ratio",
	                                      "flow",      "rate", "loss", "class",    "error"};
	for (size_t i = 0; i < CCP_COUNT(endings); i++) {
		const size_t length = strlen(endings[i]);
		if (key->length > length &&
		    strncasecmp(key->text + key->length - length, endings[i], length) == 0)
			return true;
	}
	return false;
}

/* Which part of the name the first `length` characters of the key spell; -1 if none. */
static int part_spelt(const struct name *name, const struct key *key, size_t length)
{
	/* An id or a name with such a word before it is often one of several. */
	const enum ccp_body_column meaning = name->row->meaning;
	const size_t skip = meaning < CCP_CSV_ID || meaning == CCP_CSV_SHAPE ? key->prefix : 0;
	const char *text = key->text + skip;
	if (name->row->traits & OPEN ? names_other_quantity(key)
	                             : length - skip != name->length + (name->parts > 0))
		return -1;
	if ((name->row->traits & SAME_CASE ? strncmp : strncasecmp)(text, name->stem, name->length) ==
	    0)
		return name->parts ? part_at(name, text[name->length]) : 0;
	const bool may_lead = name->parts && name->length >= 3 && name->axes[0] == 'x';
	return may_lead && strncasecmp(text + 1, name->stem, name->length) == 0 ? part_at(name, text[0])
	                                                                        : -1;
}

/* Without brackets an ending is a unit only if it suits: d_min is no diameter in minutes. */
static int part_of(const struct name *name, const struct ccp_csv_column *column,
                   const struct key *key)
{
	if (column->meaning != CCP_CSV_OTHER || column->advice || column->traits & COLOUR)
		return -1;
	int part = part_spelt(name, key, key->whole);
	if (part >= 0 || key->length == key->whole)
		return part;
	part = part_spelt(name, key, key->length);
	struct ccp_unit unit;
	return part >= 0 && ccp_unit_read(column->name + key->unit_at, &unit) &&
	               ccp_units_are_alike(unit, ccp_dimension_of(name->row->meaning))
	           ? part
	           : -1;
}

struct header {
	struct ccp_csv_column *columns;
	const struct key *keys;
	size_t count;
};

static void give_meaning(const struct name *name, const struct header *h)
{
	unsigned found = 0;
	for (size_t at = 0; at < h->count; at++) {
		const int part = part_of(name, &h->columns[at], &h->keys[at]);
		found |= part < 0 ? 0 : 1U << part;
	}
	/* Only all the numbers together show whether they count from 0 or from 1. */
	const bool whole = name->row->traits & WHOLE || (name->parts && name->axes[0] <= '9');
	if (!found || (whole && found != (1U << name->parts) - 1))
		return;
	for (size_t at = 0; at < h->count; at++) {
		struct ccp_csv_column *column = &h->columns[at];
		const int part = part_of(name, column, &h->keys[at]);
		if (part < 0)
			continue;
		column->advice = name->row->advice;
		if (!column->advice)
			column->meaning = name->row->meaning + (unsigned)part;
		column->traits = name->row->traits;
		const struct key *key = &h->keys[at];
		const bool is_subscript =
			key->length < key->whole && part_spelt(name, key, key->whole) >= 0;
		column->unit_at = is_subscript ? 0 : key->unit_at;
	}
}

/* Meanings that make the same thing of a body have the same result. */
static enum ccp_body_column result_of(enum ccp_body_column meaning)
{
	if (meaning >= CCP_CSV_MOMENTUM_X && meaning <= CCP_CSV_ANGULAR_MOMENTUM_Z)
		return meaning - CCP_CSV_MOMENTUM_X + CCP_CSV_VX;
	if (meaning == CCP_CSV_DIAMETER || meaning == CCP_CSV_VOLUME)
		return CCP_CSV_RADIUS;
	return meaning == CCP_CSV_DENSITY ? CCP_CSV_MASS : meaning;
}

static bool is_given(const struct header *h, enum ccp_body_column meaning)
{
	for (size_t at = 0; at < h->count; at++)
		if (result_of(h->columns[at].meaning) - result_of(meaning) < ccp_parts_of(meaning))
			return true;
	return false;
}

static const char *next_word(const char *word)
{
	word += strcspn(word, " ");
	return word + (*word == ' ');
}

static struct ccp_csv_column *last_named(const struct header *h, char letter)
{
	for (size_t at = h->count; at-- > 0;)
		if (h->keys[at].text[0] == letter && h->keys[at].whole == 1)
			return &h->columns[at];
	return NULL;
}

/* Beside g and b, r is no radius. */
static void find_red(const struct header *h, const char *letters)
{
	struct ccp_csv_column *red = last_named(h, letters[0]);
	if (red && last_named(h, letters[1]) && last_named(h, letters[2]))
		red->traits |= COLOUR;
}

static void interpret(const struct header *h)
{
	find_red(h, "rgb");
	find_red(h, "RGB");
	for (const struct spelling *row = spellings; row < spellings + CCP_COUNT(spellings); row++) {
		if (row->traits & WEAK && is_given(h, row->meaning))
			continue;
		for (const char *stem = row->names; *stem; stem = next_word(stem)) {
			struct name name = {row, stem, row->axes ? row->axes : "", strcspn(stem, " -")};
			do {
				name.parts = strcspn(name.axes, " ");
				give_meaning(&name, h);
			} while (*(name.axes = next_word(name.axes)));
		}
	}
}

bool ccp_headings_interpret(struct ccp_csv_column *columns, size_t count)
{
	struct key *keys = ccp_alloc(count, sizeof *keys);
	if (!keys)
		return false;
	for (size_t at = 0; at < count; at++)
		make_key(columns[at].name, &keys[at]);
	interpret(&(struct header){columns, keys, count});
	free(keys);
	return true;
}

/* Of the first of a vector's columns, as name[0], name[1] and so on. */
static struct ccp_csv_column first_column(const char *name, size_t width)
{
	enum { MOST_PARTS = 5 };
	struct ccp_csv_column columns[MOST_PARTS] = {0};
	struct key keys[MOST_PARTS];
	const size_t count = width < MOST_PARTS ? width : MOST_PARTS;
	for (size_t at = 0; at < count; at++) {
		columns[at].meaning = CCP_CSV_OTHER;
		snprintf(columns[at].name, CCP_NAME_SIZE, width > 1 ? "%s[%zu]" : "%s", name, at);
		make_key(columns[at].name, &keys[at]);
	}
	interpret(&(struct header){columns, keys, count});
	return columns[0];
}

enum ccp_body_column ccp_meaning_of(const char *heading)
{
	return first_column(heading, 1).meaning;
}

bool ccp_heading_is_taken(const char *name, size_t width, enum ccp_dialect dialect)
{
	for (size_t i = 0; dialect != CCP_IN_CSV && i < CCP_COUNT(foreign); i++)
		if (strcasecmp(name, foreign[i]) == 0)
			return true;
	/* XYZ knows a vector by its name, whatever its width. */
	const struct ccp_csv_column column = first_column(name, width);
	const bool is_vector = dialect != CCP_IN_CSV && (width > 1 || strlen(name) >= 3) &&
	                       (first_column(name, 3).meaning != CCP_CSV_OTHER ||
	                        first_column(name, 4).meaning != CCP_CSV_OTHER);
	/* A weak name is harmless beside the columns that we write. */
	return is_vector ||
	       ((column.meaning != CCP_CSV_OTHER || column.advice) && !(column.traits & WEAK));
}

int ccp_sieve_heading_rank(const char *heading, enum ccp_sieve_column column)
{
	static const char *const words[][5] = {
		[CCP_SIEVE_OPENING] = {"opening", "aperture", "diameter", "size"},
		[CCP_SIEVE_PASSING] = {"passing", "finer", "undersize"},
	};
	/* A sieve may as well be named by its number, and what passes be weighed in grams. */
	int rank = column == CCP_SIEVE_OPENING && strcasestr(heading, "sieve");
	for (const char *const *word = words[column]; *word; word++)
		rank = strcasestr(heading, *word) ? 2 : rank;
	const bool has_unit = column == CCP_SIEVE_OPENING
	                          ? ccp_heading_unit_at(heading) > 0
	                          : strchr(heading, '%') || strcasestr(heading, "percent");
	return rank ? rank + 2 * has_unit : 0;
}
