#include "formats/unit.h"

#include "base/memory.h"
#include "base/vec.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST = 64 };

static const struct {
	const char *names;
	struct ccp_unit unit;
} symbols[] = {
	{"1 rad radian radians", {1}},
	{"% percent", {1e-2}},
	{"deg degree degrees", {CCP_PI / 180}},
	{"rev", {2 * CCP_PI}},
	{"m metre metres meter meters", {1, 1}},
	{"km", {1e3, 1}},
	{"dm", {1e-1, 1}},
	{"cm centimetre centimetres centimeter centimeters", {1e-2, 1}},
	{"mm millimetre millimetres millimeter millimeters", {1e-3, 1}},
	{"um micron microns micrometre micrometres micrometer micrometers", {1e-6, 1}},
	{"nm", {1e-9, 1}},
	{"in inch inches", {0.0254, 1}},
	{"ft foot feet", {0.3048, 1}},
	{"l litre litres liter liters", {1e-3, 3}},
	{"ml cc", {1e-6, 3}},
	{"kg kilogram kilograms", {1, 0, 1}},
	{"g gram grams", {1e-3, 0, 1}},
	{"mg", {1e-6, 0, 1}},
	{"ug", {1e-9, 0, 1}},
	{"t Mg tonne tonnes", {1e3, 0, 1}},
	{"lb", {0.45359237, 0, 1}},
	{"s sec second seconds", {1, 0, 0, 1}},
	{"ms", {1e-3, 0, 0, 1}},
	{"us", {1e-6, 0, 0, 1}},
	{"ns", {1e-9, 0, 0, 1}},
	{"min", {60, 0, 0, 1}},
	{"h", {3600, 0, 0, 1}},
	{"mps", {1, 1, 0, -1}},
	{"rpm", {CCP_PI / 30, 0, 0, -1}},
	{"rps", {2 * CCP_PI, 0, 0, -1}},
	{"Hz", {1, 0, 0, -1}},
	{"N", {1, 1, 1, -2}},
	{"kN", {1e3, 1, 1, -2}},
	{"J", {1, 2, 1, -2}},
	{"Pa", {1, -1, 1, -2}},
	{"kPa", {1e3, -1, 1, -2}},
	{"MPa", {1e6, -1, 1, -2}},
	{"GPa", {1e9, -1, 1, -2}},
};

/* Copies up to a closing bracket, in ASCII. False if the text is too long to be a unit. */
static bool spell_plainly(const char *text, char plain[LONGEST])
{
	static const char *const signs[][2] = {
		{"µ", "u"}, {"μ", "u"},      {"Μ", "u"}, {"¹", "1"}, {"²", "2"},        {"³", "3"},
		{"⁻", "-"}, {"−", "-"},      {"·", " "}, {"⋅", " "}, {"°", "deg"},      {"**", ""},
		{"^", ""},  {"\u00a0", " "}, {"（", ""}, {"）", ""}, {"kgm3", "kg/m3"}, {"gcm3", "g/cm3"}};
	size_t length = 0;
	while (*text && !strchr(")]", *text)) {
		size_t k = 0;
		while (k < CCP_COUNT(signs) && strncmp(text, signs[k][0], strlen(signs[k][0])) != 0)
			k++;
		const bool is_sign = k < CCP_COUNT(signs);
		const size_t added = is_sign ? strlen(signs[k][1]) : 1;
		if (length + added >= LONGEST)
			return false;
		memcpy(plain + length, is_sign ? signs[k][1] : text, added);
		length += added;
		text += is_sign ? strlen(signs[k][0]) : 1;
	}
	plain[length] = '\0';
	return true;
}

static const struct ccp_unit *find_symbol(const char *word, size_t length,
                                          int (*compare)(const char *, const char *, size_t))
{
	for (size_t i = 0; i < CCP_COUNT(symbols); i++)
		for (const char *name = symbols[i].names; *name; name += strspn(name, " ")) {
			const size_t own = strcspn(name, " ");
			if (own == length && compare(name, word, length) == 0)
				return &symbols[i].unit;
			name += own;
		}
	return NULL;
}

/* Multiplies by one symbol and its power. Returns what follows them, or NULL. */
static const char *read_term(const char *text, int sign, struct ccp_unit *unit)
{
	size_t length = *text == '1' || *text == '%';
	while (isalpha((unsigned char)text[0]) && isalpha((unsigned char)text[length]))
		length++;
	/* Letter case tells Mg from mg, but a whole header may be in capitals. */
	const struct ccp_unit *symbol = find_symbol(text, length, strncmp);
	symbol = symbol ? symbol : find_symbol(text, length, strncasecmp);
	if (!symbol)
		return NULL;
	const bool has_power = *text != '1';
	text += length;
	const bool negative = text[0] == '-' && isdigit((unsigned char)text[1]);
	text += negative;
	int power = has_power && isdigit((unsigned char)*text) ? *text++ - '0' : 1;
	power *= negative ? -sign : sign;
	*unit = (struct ccp_unit){unit->factor * pow(symbol->factor, power),
	                          unit->length + power * symbol->length,
	                          unit->mass + power * symbol->mass, unit->time + power * symbol->time};
	return isdigit((unsigned char)*text) ? NULL : text;
}

bool ccp_unit_read(const char *text, struct ccp_unit *unit)
{
	char plain[LONGEST] = "";
	*unit = (struct ccp_unit){1};
	if (!spell_plainly(text + strspn(text, " (["), plain))
		return false;
	const char *next = plain + (strncasecmp(plain, "in ", 3) == 0 && plain[3] ? 3 : 0);
	/* An underscore divides, as in the heading density_kg_m3. */
	for (int sign = 1; next && *next;) {
		const size_t per = strncasecmp(next, "per", 3) == 0 && strspn(next + 3, " _") ? 3 : 0;
		if (per || strchr("/_", *next)) {
			sign = -1;
			next += per + 1;
		} else if (strchr(" *.-", *next)) {
			next++;
		} else {
			next = read_term(next, sign, unit);
			sign = 1;
		}
	}
	return next && isnormal(unit->factor);
}

bool ccp_factors_agree(double a, double b)
{
	return fabs(a - b) <= 1e-9 * b;
}
