#include "collide/geometry.h"

#include "backend/cpu/columns.h"

struct columns {
	const struct ccp_path *path;
	size_t bodies;
	const uint64_t *links;
	vec3 *normal, *point;
	double *gap;
};

CCP_INLINE void measure_lanes(const struct columns *c, size_t first, size_t count)
{
	wide_quad own[LANES];
	wide_quad relative[LANES];
	CCP_UNROLL
	for (int k = 0; k < LANES; k++) {
		const uint64_t link = c->links[first + row_of_lane(k, count)];
		const size_t other = ccp_link_other(link) < c->bodies ? ccp_link_other(link) : 0;
		own[k] = load_quad(&c->path[ccp_link_body(link)]);
		relative[k] = load_quad(&c->path[other]) + (wide_quad){-1, -1, -1, 1} * own[k];
	}
	lane a[4];
	lane v[4];
	quads_to_lanes(own, a);
	quads_to_lanes(relative, v);
	const struct triple apart = {v[0], v[1], v[2]};
	const lane radii = v[3];
	const lane distance = lane_sqrt(triple_dot(apart, apart));

	/* Spheres with one centre are parted upwards. */
	const lane coincide = lane_select(distance > 0, lane_of(0), lane_of(1));
	const struct triple along = {apart.x, apart.y, apart.z + coincide};
	rows_store_reals(c->gap + first, count, distance - radii);
	rows_store_vecs(c->point + first, count, triple_add_scaled((struct triple){a[0], a[1], a[2]}, apart, a[3] / radii));
	rows_store_vecs(c->normal + first, count, triple_scale(along, 1 / (distance + coincide)));
}

void CCP_FOR_ISA(ccp_pair_geometry)(const struct ccp_envelope *envelope, const struct ccp_pairs *links, const struct ccp_contacts *contacts, size_t start)
{
	const struct columns c = {envelope->path, envelope->bodies.count, links->at, contacts->normal + start, contacts->point + start, contacts->gap + start};
	const struct ccp_span all = {0, links->count};
	FOR_LANES_OF(all, measure_lanes, &c);
}
