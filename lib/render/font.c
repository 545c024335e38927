#include "render/font.h"

enum { BASELINE = 2, CAPITAL = 7 };

/* Lines through points of two digits, x and y, with a space where the pen lifts. Small letters
 * stand between y = 2 and 7, and capitals reach 9. */
static const char *const glyphs[128] = {
	['0'] = "120308193948433212",
	['1'] = "172922 1242",
	['2'] = "08193948460242",
	['3'] = "08193948473626 364543321203",
	['4'] = "32390444",
	['5'] = "490906364543321203",
	['6'] = "3929070312324345361605",
	['7'] = "094912",
	['8'] = "16070819394847361605031232434536",
	['9'] = "1222444839190806153546",
	['a'] = "17374642 451504031232 3243",
	['b'] = "0902 0617374643321203",
	['c'] = "4637170603123243",
	['d'] = "4942 4637170603123243",
	['e'] = "054546371706031242",
	['f'] = "39291812 0737",
	['g'] = "47413010 4637170604133344",
	['h'] = "0902 0617374642",
	['i'] = "0207 0909",
	['j'] = "171100 1919",
	['k'] = "0902 3704 1532",
	['l'] = "090312",
	['m'] = "0702 0617273632 3647576662",
	['n'] = "0702 0617374642",
	['o'] = "120306173746433212",
	['p'] = "0700 0617374643321203",
	['q'] = "4740 4637170603123243",
	['r'] = "0702 052737",
	['s'] = "46371706153443321203",
	['t'] = "19132232 0737",
	['u'] = "0703123243 4742",
	['v'] = "072247",
	['w'] = "0712365267",
	['x'] = "0742 0247",
	['y'] = "0722 471000",
	['z'] = "07470242",
	['A'] = "022942 1434",
	['B'] = "02093948473606 3645433202",
	['C'] = "4839190803123243",
	['D'] = "02092947442202",
	['E'] = "49090242 0636",
	['F'] = "490902 0636",
	['G'] = "48391908031232434525",
	['H'] = "0902 4942 0646",
	['I'] = "1912 0929 0222",
	['J'] = "3933221203",
	['K'] = "0902 4905 1642",
	['L'] = "090242",
	['M'] = "0209346962",
	['N'] = "02094249",
	['O'] = "220407293957543222",
	['P'] = "02093948463505",
	['Q'] = "220407293957543222 3451",
	['R'] = "02093948463505 2542",
	['S'] = "483919080716354443321203",
	['T'] = "0949 2922",
	['U'] = "090312324349",
	['V'] = "092249",
	['W'] = "0912375269",
	['X'] = "0942 0249",
	['Y'] = "092549 2522",
	['Z'] = "09490242",
	['.'] = "0202",
	[','] = "1201",
	['-'] = "0535",
	['+'] = "0545 2327",
	['='] = "0444 0747",
	['/'] = "0139",
	['('] = "29070321",
	[')'] = "09272301",
	['<'] = "480542",
	['>'] = "084502",
	['_'] = "0141",
	[':'] = "0202 0606",
	['?'] = "08193948472524 2222",
	[' '] = "",
};

static const char *glyph_of(char letter)
{
	const unsigned char code = (unsigned char)letter;
	return code < 128 && glyphs[code] ? glyphs[code] : glyphs['?'];
}

static int advance(const char *glyph)
{
	int widest = *glyph ? 0 : 1;
	for (; *glyph; glyph += *glyph == ' ' ? 1 : 2)
		widest = *glyph - '0' > widest ? *glyph - '0' : widest;
	return widest + 2;
}

static double distance_to(const char *glyph, vec3 point)
{
	double least = INFINITY;
	for (; *glyph; glyph += *glyph == ' ' ? 1 : 2) {
		if (*glyph == ' ' || glyph[2] < '0')
			continue;
		const vec3 from = vec_sub(point, vec_of(glyph[0] - '0', glyph[1] - '0', 0));
		const vec3 line = {glyph[2] - glyph[0], glyph[3] - glyph[1], 0};
		const double along =
			real_clamp(vec_dot(from, line) / real_max(vec_dot(line, line), 1), 0, 1);
		least = real_min(least, vec_length(vec_add_scaled(from, line, -along)));
	}
	return least;
}

double ccp_text_width(double size, const char *text)
{
	int units = 0;
	for (; *text; text++)
		units += advance(glyph_of(*text));
	return units * size / CAPITAL;
}

void ccp_text_draw(const struct ccp_image *image, double x, double y, double size, const char *text)
{
	const struct ccp_colour ink = {0.13F, 0.14F, 0.17F};
	const double unit = size / CAPITAL;
	const double half_stroke = real_max(0.45 * unit, 0.6);
	for (; *text && x < image->width; text++) {
		const char *glyph = glyph_of(*text);
		const double origin = floor(x) + 0.5; /* upright strokes are sharpest on a pixel */
		for (int row = (int)(y - 9 * unit); row < y + 4 * unit; row++)
			for (int column = (int)(x - 2 * unit); column < x + 8 * unit; column++) {
				const vec3 point = {(column + 0.5 - origin) / unit,
				                    (floor(y) - row) / unit + BASELINE, 0};
				const double cover = half_stroke + 0.5 - unit * distance_to(glyph, point);
				ccp_image_blend(image, column, row, ink, real_clamp(cover, 0, 1));
			}
		x += advance(glyph) * unit;
	}
}
