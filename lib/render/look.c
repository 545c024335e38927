#include "render/look.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

#define AT(field) offsetof(struct ccp_look, field)

enum { LEAST_SIDE = 16, MOST_SIDE = 4096 };

const struct ccp_option ccp_look_options[] = {
	{"size", 0, CCP_OPTION_TEXT, AT(size), "WxH", "the picture's size in pixels", "960x720"},
	{"colour", 0, CCP_OPTION_TEXT, AT(colour), "BY",
     "speed, spin, size, mass, height, load, name, material or a column of the bodies (default: "
     "name if there are several, else speed)"},
	{"color", 0, CCP_OPTION_TEXT, AT(color), "BY", "the same as --colour"},
	{"range", 0, CCP_OPTION_TEXT, AT(range), "LOW:HIGH",
     "the values at the ends of the colour scale (default: from the frames)"},
	{"cut", 0, CCP_OPTION_TEXT, AT(cut), "AXIS[=AT]",
     "cut across x, y or z, and take the near side away (AT defaults to the bodies' middle)"},
	{"chains", 0, CCP_OPTION_FLAG, AT(chains), NULL,
     "draw contact forces as rods, inside faint bodies"},
	{"view", 0, CCP_OPTION_TEXT, AT(view), "NAME", "corner, front, back, left, right or top",
     "corner"},
	{"azimuth", 0, CCP_OPTION_REAL, AT(azimuth), "DEGREES",
     "the camera's way round from the front, towards the right (default: by --view)", .min = -360,
     .max = 360},
	{"elevation", 0, CCP_OPTION_REAL, AT(elevation), "DEGREES",
     "the camera's angle above the level (default: by --view)", .min = -90, .max = 90},
	{"zoom", 0, CCP_OPTION_REAL, AT(zoom), "FACTOR", "magnify the middle of the picture", "1",
     .min = 1e-3, .max = 1e4},
	{"bare", 0, CCP_OPTION_FLAG, AT(bare), NULL, "leave out the legend and the clock"},
	{0},
};

static bool parse_pair(const char *text, char separator, double *first, double *second)
{
	char head[64];
	const char *split = strchr(text, separator);
	if (!split || split - text >= (ptrdiff_t)sizeof head)
		return false;
	snprintf(head, sizeof head, "%.*s", (int)(split - text), text);
	return ccp_parse_real(head, first) && ccp_parse_real(split + 1, second);
}

static bool is_side(double pixels)
{
	return pixels >= LEAST_SIDE && pixels <= MOST_SIDE && pixels == floor(pixels);
}

static bool settle_view(struct ccp_look *look, struct ccp_error *err)
{
	static const char *const names[] = {"corner", "front", "back", "left", "right", "top", NULL};
	static const double angles[][2] = {{30, 25}, {0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}};
	char list[64];
	const int view = ccp_name_index(names, look->view);
	if (view < 0)
		return CCP_FAIL_USAGE(err, "--view: '%s' is not one of %s", look->view,
		                      ccp_join_names(names, ", ", list, sizeof list));
	look->azimuth = isnan(look->azimuth) ? angles[view][0] : look->azimuth;
	look->elevation = isnan(look->elevation) ? angles[view][1] : look->elevation;
	return true;
}

static bool settle_cut(struct ccp_look *look, struct ccp_error *err)
{
	const char *text = look->cut;
	look->cut_axis = text ? text[0] - 'x' : -1;
	look->cut_at = NAN;
	return !text ||
	       (look->cut_axis >= 0 && look->cut_axis < 3 &&
	        (!text[1] || (text[1] == '=' && ccp_parse_real(text + 2, &look->cut_at)))) ||
	       CCP_FAIL_USAGE(err, "--cut: '%s' is not x, y or z, or such as y=0.05", text);
}

bool ccp_look_settle(struct ccp_look *look, struct ccp_error *err)
{
	double width = 0;
	double height = 0;
	if (!parse_pair(look->size, 'x', &width, &height) || !is_side(width) || !is_side(height))
		return CCP_FAIL_USAGE(err, "--size: '%s' is not WxH, each from %d to %d pixels", look->size,
		                      LEAST_SIDE, MOST_SIDE);
	look->width = (int)width;
	look->height = (int)height;
	if (look->range &&
	    !(parse_pair(look->range, ':', &look->low, &look->high) && look->low < look->high))
		return CCP_FAIL_USAGE(err, "--range: '%s' is not LOW:HIGH, with LOW below HIGH",
		                      look->range);
	look->colour = look->colour ? look->colour : look->color;
	if (look->colour && look->chains)
		return CCP_FAIL_USAGE(err, "--colour does not go with --chains, which colours by force");
	if (look->colour && look->range &&
	    (strcmp(look->colour, "name") == 0 || strcmp(look->colour, "material") == 0))
		return CCP_FAIL_USAGE(err, "--range does not apply to --colour %s", look->colour);
	return settle_view(look, err) && settle_cut(look, err);
}
