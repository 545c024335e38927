/* Sums over the equal slices of a region. A region as a whole is one bin. */
#pragma once

#include "base/block.h"
#include "measure/inquiry.h"
#include "measure/portion.h"

/* Sums over one or more frames. In bins by radius, `stress` and `drift` are in the radial,
 * tangential and vertical axes. */
struct ccp_bin {
	double volume;
	/* Over the bodies whose centres it holds. */
	double bodies, radius, partners, backbone_bodies, backbone_partners;
	/* Over the parts of bodies that it holds. */
	double solid, mass;
	vec3 momentum, drift;
	mat3 stress; /* times the volume; compression is positive */
	/* The load on the walls, and on those that are steeper than 45 degrees. */
	double wall_normal, wall_shear, side_normal, side_fz;
	vec3 wall_force;
};

struct ccp_bins {
	struct ccp_zone zone;
	unsigned axis;
	size_t count;
	struct ccp_bin *at;
};

/* Where a bin begins. That may be one after the last. */
double ccp_bin_edge(const struct ccp_bins *bins, size_t bin);

/* Adds a frame to the sums. `chosen` is that of ccp_inquiry_choose. */
bool ccp_bins_add(struct ccp_bins *bins, struct ccp_frame *frame, const struct ccp_inquiry *inquiry,
                  const uint8_t *chosen, struct ccp_error *err);

/* A bin's means. man/ccp-stats.1.md defines them. */
struct ccp_bulk {
	double packing_fraction, porosity, coordination, backbone_coordination, rattlers;
	vec3 normal_stress, shear_stress; /* the second is xy, xz, yz */
	double pressure;
};

struct ccp_bulk ccp_bulk_of(const struct ccp_bin *bin);
