/* From a quantity to colours. */
#pragma once

#include "render/item.h"
#include "render/look.h"

enum ccp_quantity {
	CCP_SHOW_SPEED,
	CCP_SHOW_SPIN,
	CCP_SHOW_SIZE,
	CCP_SHOW_MASS,
	CCP_SHOW_HEIGHT,
	CCP_SHOW_LOAD,
	CCP_SHOW_NAME,
	CCP_SHOW_MATERIAL,
	CCP_SHOW_FORCE, /* of contacts, not of bodies */
	CCP_SHOW_COLUMN,
};

enum { CCP_MOST_KINDS = 12, CCP_KIND_SIZE = 64 };

struct ccp_scale {
	enum ccp_quantity quantity;
	const char *title, *unit;
	vec3 up;
	struct ccp_interval range, seen; /* of numbers; what was seen may go beyond the range */
	size_t kinds;                    /* of names, in the order met */
	char kind[CCP_MOST_KINDS][CCP_KIND_SIZE];
	bool has_others; /* there were more */
};

static inline bool ccp_scale_has_kinds(const struct ccp_scale *scale)
{
	return scale->quantity == CCP_SHOW_NAME || scale->quantity == CCP_SHOW_MATERIAL;
}

void ccp_scale_start(struct ccp_scale *scale, const struct ccp_look *look,
                     const struct ccp_frame *first, vec3 up);

/* Widens the scale to suit one more frame. */
bool ccp_scale_take(struct ccp_scale *scale, const struct ccp_look *look, struct ccp_frame *frame,
                    struct ccp_error *err);

/* One for each body, or each contact, for free(). A name's is the number of its kind. */
double *ccp_scale_values(const struct ccp_scale *scale, struct ccp_frame *frame,
                         struct ccp_error *err);

struct ccp_colour ccp_scale_colour(const struct ccp_scale *scale, double value);

/* Of the finite values, from an even sample: those that have this share below and above them. */
struct ccp_interval ccp_trimmed(const double *values, size_t count, size_t stride, double share);
