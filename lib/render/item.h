/* What is drawn: exact solids and surfaces, in the world's axes. */
#pragma once

#include "frame/views.h"

/* These follow enum ccp_part_kind. A panel is a rectangle that shows only from its own +z. A cone
 * is open, lies along z, and shows only from inside. */
enum { CCP_TRIANGLE = CCP_PART_KINDS, CCP_PANEL, CCP_CONE };

struct ccp_colour {
	float red, green, blue; /* as on the screen, from 0 to 1 */
};

struct ccp_item {
	vec3 centre; /* a triangle's first corner */
	double radius;
	/* Half extents. A cone has its lower and upper radius and half its height, a hull its scale,
	 * and a triangle an edge. */
	vec3 size;
	union {
		quat orientation;
		vec3 edge; /* a triangle's other */
	};
	struct ccp_slice faces, vertices; /* of a hull */
	struct ccp_colour colour;
	uint8_t kind;
	bool endless; /* part of a wall that stops where it meets other such walls */
};

/* Start from zeros. */
struct ccp_items {
	struct ccp_item *at;
	size_t count, capacity;
	bool failed; /* memory ran out */
};

struct ccp_interval {
	double low, high;
};

#define CCP_NOTHING ((struct ccp_interval){INFINITY, -INFINITY})

static inline struct ccp_interval ccp_interval_join(struct ccp_interval a, struct ccp_interval b)
{
	return (struct ccp_interval){real_min(a.low, b.low), real_max(a.high, b.high)};
}

static inline double ccp_interval_length(struct ccp_interval a)
{
	return a.high - a.low;
}

static inline double ccp_interval_middle(struct ccp_interval a)
{
	return (a.low + a.high) / 2;
}

static inline struct ccp_colour ccp_colour_mix(struct ccp_colour a, struct ccp_colour b,
                                               double share)
{
	const float s = (float)share;
	return (struct ccp_colour){a.red + s * (b.red - a.red), a.green + s * (b.green - a.green),
	                           a.blue + s * (b.blue - a.blue)};
}

void ccp_items_add(struct ccp_items *items, struct ccp_item item);
void ccp_items_add_rod(struct ccp_items *items, vec3 from, vec3 to, double radius,
                       struct ccp_colour colour);

/* `pose` gives the place, the orientation and the colour. */
void ccp_items_add_shape(struct ccp_items *items, const struct ccp_shapes *shapes, int32_t shape,
                         double scale, struct ccp_item pose);
void ccp_items_add_body(struct ccp_items *items, const struct ccp_view *view, size_t row,
                        struct ccp_colour colour);

/* The item's shadow on a unit axis. */
struct ccp_interval ccp_item_extent(const struct ccp_item *item, const struct ccp_shapes *shapes,
                                    vec3 axis);

/* The turn that takes z to a unit axis. */
quat ccp_turn_to(vec3 axis);
