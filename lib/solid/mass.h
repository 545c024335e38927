/* Exact mass properties of uniform solids, at a density of one. */
#pragma once

#include "solid/hull.h"
#include "solid/mesh.h"

/* Zeros are the empty solid. */
struct ccp_mass {
	double volume;
	vec3 centre;
	double spread[3][3]; /* the mean of x xᵀ about the centre */
};

/* The integrals of 1, x and x xᵀ about an apex near the solid, so that a distant origin costs no
 * digits. */
struct ccp_moments {
	vec3 apex, first;
	double volume, second[3][3];
};

/* A volume that is spread evenly along a straight line. */
void ccp_moments_add_rod(struct ccp_moments *sum, vec3 middle, vec3 span, double volume);
void ccp_moments_add_mass(struct ccp_moments *sum, const struct ccp_mass *mass, double times);
struct ccp_mass ccp_mass_of_moments(const struct ccp_moments *sum);

/* Of any kind of part but a hull. */
struct ccp_mass ccp_mass_of_primitive(enum ccp_part_kind kind, vec3 size);
struct ccp_mass ccp_mass_of_hull(const struct ccp_hull *hull);

/* The mesh must be closed, and wound anticlockwise as seen from outside. */
struct ccp_mass ccp_mass_of_mesh(const struct ccp_mesh *mesh);

/* Turned about the origin, and then moved. */
struct ccp_mass ccp_mass_moved(const struct ccp_mass *mass, quat turn, vec3 shift);

/* What the two share counts twice. */
void ccp_mass_add(struct ccp_mass *sum, const struct ccp_mass *part);

/* The principal moments over the mass, and what turns their axes into the solid's. */
void ccp_mass_principal(const struct ccp_mass *mass, vec3 *moments, quat *axes);
