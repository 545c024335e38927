#include "render/legend.h"

#include "render/font.h"

enum { LABEL_SIZE = CCP_NAME_SIZE + 16, MOST_TICKS = 8 };

struct tick {
	double share; /* of the way up the bar */
	char label[32];
};

static double text_size(const struct ccp_image *image)
{
	return real_max(8, round(real_min(image->height, image->width) / 52.0 + 2));
}

static const char *title_of(const struct ccp_scale *scale, char title[LABEL_SIZE])
{
	if (!scale->unit)
		return scale->title;
	snprintf(title, LABEL_SIZE, "%s (%s)", scale->title, scale->unit);
	return title;
}

/* Both ends, marked where values lie beyond them, and the round numbers that keep clear of those.
 */
static int ticks_of(const struct ccp_scale *scale, struct tick ticks[MOST_TICKS])
{
	const struct ccp_interval range = scale->range;
	const double length = ccp_interval_length(range);
	if (!(length > 0 && isfinite(length))) {
		ticks[0].share = 0.5;
		snprintf(ticks[0].label, sizeof ticks[0].label, "%.3g", range.low);
		return length == 0;
	}
	const double largest = real_max(fabs(range.low), fabs(range.high));
	const int needed = (int)real_clamp(3 + floor(log10(largest / length)), 3, 15);
	const int whole = largest >= 1e3 && largest < 1e6 ? (int)log10(largest) + 1 : 0;
	const int digits = needed > whole ? needed : whole;
	const double decade = pow(10, floor(log10(length / 2)));
	const double step = decade * (length > 12 * decade ? 5 : 1 + (length > 5 * decade));
	int count = 0;
	for (int k = -2; k < MOST_TICKS - 2; k++) {
		double value = k == -2 ? range.low : range.high;
		const char *mark = k == -2 && scale->seen.low < range.low ? "< " : "";
		if (k == -1 && scale->seen.high > range.high)
			mark = "> ";
		if (k >= 0)
			value = (floor(range.low / step) + k + 1) * step;
		ticks[count].share = (value - range.low) / length;
		snprintf(ticks[count].label, sizeof ticks[count].label, "%s%.*g", mark, digits, value);
		count += k < 0 || (ticks[count].share > 0.12 && ticks[count].share < 0.88);
	}
	return count;
}

static const char *kind_label(const struct ccp_scale *scale, size_t kind)
{
	if (kind == scale->kinds)
		return "others";
	return *scale->kind[kind] ? scale->kind[kind] : "unnamed";
}

int ccp_legend_width(const struct ccp_scale *scale, const struct ccp_image *image)
{
	const double size = text_size(image);
	char title[LABEL_SIZE];
	struct tick ticks[MOST_TICKS];
	double labels = 0;
	if (ccp_scale_has_kinds(scale))
		for (size_t k = 0; k < scale->kinds + scale->has_others; k++)
			labels = real_max(labels, ccp_text_width(size, kind_label(scale, k)));
	else
		for (int k = ticks_of(scale, ticks); k-- > 0;)
			labels = real_max(labels, ccp_text_width(size, ticks[k].label));
	const double heading = real_max(ccp_text_width(size, title_of(scale, title)),
	                                ccp_text_width(size, "t = 0.0000 s"));
	return (int)real_min(real_max(heading, labels + 2.2 * size) + 1.6 * size, image->width / 2.0);
}

static void fill(const struct ccp_image *image, double left, double top, double width,
                 double height, struct ccp_colour colour)
{
	for (int y = (int)top; y < (int)(top + height); y++)
		for (int x = (int)left; x < (int)(left + width); x++)
			ccp_image_blend(image, x, y, colour, 1);
}

static void draw_bar(const struct ccp_scale *scale, const struct ccp_image *image, double left,
                     double top, double size)
{
	const double height = floor(real_min(20 * size, image->height - top - 4 * size));
	struct tick ticks[MOST_TICKS];
	const int count = ticks_of(scale, ticks);
	const double bar = count > 1 ? height : floor(1.4 * size);
	for (int y = 0; count > 0 && y < bar; y++)
		fill(image, left, top + y, 1.4 * size, 1,
		     ccp_scale_colour(scale,
		                      scale->range.high - ccp_interval_length(scale->range) * y / bar));
	for (int k = 0; k < count; k++) {
		const double y = top + (1 - ticks[k].share) * (bar - 1);
		fill(image, left + 1.4 * size, y, 0.4 * size, 1, (struct ccp_colour){0.3F, 0.3F, 0.3F});
		ccp_text_draw(image, left + 2.2 * size, y + size / 2, size, ticks[k].label);
	}
}

void ccp_legend_draw(const struct ccp_scale *scale, double time, const struct ccp_image *image)
{
	const double size = text_size(image);
	const int width = ccp_legend_width(scale, image);
	const double left = image->width - width + floor(0.8 * size);
	char text[LABEL_SIZE];
	fill(image, image->width - width, 0, width, image->height, (struct ccp_colour){1, 1, 1});
	ccp_text_draw(image, left, 3 * size, size, title_of(scale, text));
	if (ccp_scale_has_kinds(scale))
		for (size_t k = 0; k < scale->kinds + scale->has_others; k++) {
			const double top = floor((4.5 + 2 * (double)k) * size);
			fill(image, left, top, 1.4 * size, 1.4 * size, ccp_scale_colour(scale, (double)k));
			ccp_text_draw(image, left + 2.2 * size, top + 1.1 * size, size, kind_label(scale, k));
		}
	else
		draw_bar(scale, image, left, 5 * size, size);
	snprintf(text, sizeof text, "t = %.4g s", time);
	ccp_text_draw(image, left, image->height - 1.5 * size, size, text);
}
