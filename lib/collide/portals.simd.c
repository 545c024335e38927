#include "collide/portals.h"

#include "backend/cpu/columns.h"
#include "backend/kernels/sighting.h"

CCP_INLINE void load_cloud(struct cloud *cloud, const struct stone *const stones[LANES])
{
	wide_quad quads[LANES];
	lane v[4];
	struct triple rows[3];
	for (int row = 0; row < 3; row++) {
		CCP_UNROLL
		for (int k = 0; k < LANES; k++)
			quads[k] = load_vec(&stones[k]->stretch.x + row);
		quads_to_lanes(quads, v);
		rows[row] = (struct triple){v[0], v[1], v[2]};
	}
	const vec3 *next[LANES];
	const vec3 *last[LANES];
	uint32_t count = 0;
	for (int k = 0; k < LANES; k++) {
		const struct convex *piece = &stones[k]->piece;
		next[k] = piece->vertex;
		last[k] = piece->vertex + piece->vertices - 1;
		count = piece->vertices > count ? piece->vertices : count;
	}
	cloud->count = count;
	for (uint32_t i = 0; i < count; i++) {
		CCP_UNROLL
		for (int k = 0; k < LANES; k++) {
			quads[k] = load_vec(next[k]);
			next[k] += next[k] != last[k];
		}
		quads_to_lanes(quads, v);
		cloud->vertex[i] = stretched(rows, (struct triple){v[0], v[1], v[2]});
	}
}

/* Spare lanes repeat the last link. */
static void sight_lanes(const struct ccp_touching *k, const size_t *links, size_t count)
{
	const struct stone *a[LANES];
	const struct stone *b[LANES];
	wide_quad apart[LANES];
	wide_quad travel[LANES];
	for (int i = 0; i < LANES; i++) {
		const struct ccp_pair rows = stones_of(&k->v, k->links[links[row_of_lane(i, count)]]);
		a[i] = &k->stones[rows.a];
		b[i] = &k->stones[rows.b];
		const struct stone_pair p = stone_pair_of(&k->v, a[i], b[i]);
		apart[i] = (wide_quad){p.apart.x, p.apart.y, p.apart.z, p.reach};
		travel[i] = (wide_quad){p.travel.x, p.travel.y, p.travel.z, p.inner};
	}
	struct portal_query q;
	lane v[4];
	quads_to_lanes(apart, v);
	q.apart = (struct triple){v[0], v[1], v[2]};
	q.reach = v[3];
	quads_to_lanes(travel, v);
	q.travel = (struct triple){v[0], v[1], v[2]};
	q.inner = v[3];
	load_cloud(&q.a, a);
	load_cloud(&q.b, b);
	struct portal p;
	portal_find(&p, &q);
	for (size_t i = 0; i < count; i++)
		k->sightings[links[i]] = (struct sighting){
			{(uint16_t)p.post[0].name[i], (uint16_t)p.post[1].name[i], (uint16_t)p.post[2].name[i]},
			(uint16_t)p.verdict[i]};
}

void CCP_FOR_ISA(ccp_sight_pairs)(const struct ccp_touching *k, struct ccp_span links)
{
	size_t waiting[LANES] = {0};
	size_t count = 0;
	for (size_t i = links.begin; i < links.end; i++) {
		k->sightings[i].verdict = PORTAL_UNKNOWN;
		waiting[count] = i;
		count += links_stones(k, k->links[i]);
		if (count == LANES || (count > 0 && i + 1 == links.end)) {
			sight_lanes(k, waiting, count);
			count = 0;
		}
	}
}
