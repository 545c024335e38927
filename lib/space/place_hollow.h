/* What a fill's meshes and solids enclose, found on a grid of cubes. */
#pragma once

#include "space/place.h"

/* A closed surface is a thick wall if its cavities come to this share of its own volume. A smaller
 * one is a dent in a vessel. */
#define PLACE_LEAST_CAVITY 0.1

/* Start from zeros, and free it even if building fails. */
struct place_hollow {
	const struct ccp_view *view;
	const struct ccp_fill *fill;
	struct place_map {
		quat axes;
		vec3 origin; /* the middle of the first cell, in those axes */
		double edge;
		size_t cells[3];
		uint8_t *marks;
	} maps[2]; /* in the axes of the walls, and in the world's */
	size_t map_count;
	bool is_sealed; /* whether it is the inside of a closed surface that counts */
	bool is_empty;
};

/* False if memory is short. */
bool place_hollow_build(struct place_hollow *hollow, const struct ccp_view *v,
                        const struct ccp_fill *fill);
void place_hollow_free(struct place_hollow *hollow);

bool place_hollow_holds(const struct place_hollow *hollow, vec3 point);
