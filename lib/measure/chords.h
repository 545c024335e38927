/* A shape as bundles of parallel chords, by Cavalieri's principle. A chord is clipped exactly by
 * any portion of space, so only the sum across a bundle is approximate. Its lines stand in Vogel's
 * spiral, and run across the faces that cut them, which keeps that sum smooth. A part's bundle in
 * each of a few directions is laid when first needed, and serves all bodies of that shape. */
#pragma once

#include "physics/narrow/convex.h"

/* From the centre of a cube to its faces, edges and corners, without the opposite ones. */
enum { CCP_BUNDLE_DIRECTIONS = 13 };

/* In the shape's axes. A chord is the points (x, y, z) + t `along`, for t from 0 to its length. */
struct ccp_bundle {
	vec3 along;
	double weight; /* the volume that a length of 1 stands for; 0 until it is laid */
	double total;  /* of the lengths */
	size_t count;
	double *x, *y, *z, *length;
};

struct ccp_chorded_part {
	struct convex convex;
	/* What makes the part of a solid that is about as thick one way as another. Lines are laid
	 * through that one, so that a needle or a flake gets as many, as long, as a ball. */
	mat3 stretch;
	size_t lines;
	struct ccp_bundle bundle[CCP_BUNDLE_DIRECTIONS];
};

/* Start from zeros, and free it in any case. */
struct ccp_chords {
	size_t parts;
	struct ccp_chorded_part *part;
	bool failed; /* memory ran out */
};

void ccp_chords_open(struct ccp_chords *chords, const struct ccp_shapes *shapes, int32_t row);

/* The part's bundle that best crosses faces with these normals. It leaves out what is inside an
 * earlier part. */
const struct ccp_bundle *ccp_chords_across(struct ccp_chords *chords, size_t part,
                                           const vec3 *normals, unsigned count);

void ccp_chords_free(struct ccp_chords *chords);
