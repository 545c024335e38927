/* Places spheres without overlap, in time and memory linear in their number. A body of another
 * shape is placed as the sphere around it. man/ccp-granular.7.md gives the rules. */
#pragma once

#include "frame/flow.h"
#include "frame/views.h"
#include "space/peers.h"

enum ccp_packing { CCP_RANDOM, CCP_DENSE, CCP_CUBIC, CCP_HEXAGONAL, CCP_FCC, CCP_BCC };
#define CCP_PACKING_NAMES "random", "dense", "cubic", "hexagonal", "fcc", "bcc"

#define CCP_ALL_THAT_FIT SIZE_MAX

struct ccp_fill {
	struct ccp_zone zone; /* an open side is at CCP_NEVER, or minus that */
	double top;
	uint32_t *inside; /* rows of walls */
	size_t inside_count;
	enum ccp_packing packing;
	double spacing, jitter; /* of a lattice, in largest diameters */
	const struct ccp_size_bin *sizes;
	size_t size_count;
	size_t wanted;

	struct ccp_box box;     /* around the region */
	struct ccp_ball *balls; /* the result, to be freed */
	size_t count;
	/* Every process has the first `common` balls. Of the others, `before` are on lower ranks. */
	size_t common, before, total;

	/* A closed mesh that holds most of the region but not all, and is not named. Or one that is
	 * named, and whose small cavity may be meant as a solid. */
	struct ccp_doubt {
		bool any, is_vessel, is_cavity;
		size_t wall;
	} doubt;

	bool at_fault;       /* set on the fill that an error is about */
	const char *refusal; /* if that is a lack of room: the reason */
};

/* Sets the box. False if nothing closes one of its sides. */
bool ccp_fill_bound(const struct ccp_view *v, struct ccp_fill *fill, struct ccp_error *err);

/* Makes negative the numbers of the shells that the frame's inlets take for vessels. That is
 * settled once, so a blade stays solid when it passes over an inlet. Sets `doubt` if any has one.
 */
bool ccp_mark_vessels(struct ccp_frame *frame, struct ccp_doubt *doubt, struct ccp_error *err);

/* Finds the balls of fills that have their boxes, clear of the frame's walls and bodies and of one
 * another. The frame's shapes must have their trees and shells, and its periodic sides be two
 * diameters long. `base`, unless NULL, has more bodies, whose shapes are the frame's. The result
 * depends on the frame's seed, and scales with the scene. With `peers`, each finds its share, and
 * the first two balls of a fill at least are common. */
bool ccp_place(const struct ccp_frame *frame, const struct ccp_frame *base,
               struct ccp_fill *const *fills, size_t count, const struct ccp_peers *peers,
               struct ccp_error *err);
