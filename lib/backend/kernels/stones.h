/* The kernels of touching.h that place stones, and find the portals between them. */
#pragma once

/* The portal is written over this lane type. */
#include "physics/one_lane.h"

#include "backend/kernels/reach.h"
#include "backend/kernels/sighting.h"
#include "physics/inertia.h"
#include "physics/path.h"

CCP_KERNEL(place_stone, ccp_touching)
{
	const struct ccp_view *v = &k->v;
	k->is_stone[i] = false;
	if (parts_at(v, i) != 1)
		return;
	const uint32_t part = v->shapes.parts[v->bodies.shape_row[i]].first;
	const bool is_box = v->shapes.part.kind[part] == CCP_BOX;
	if (!is_box && (v->shapes.part.kind[part] != CCP_HULL ||
	                v->shapes.part.vertices[part].count > PORTAL_VERTICES))
		return;
	k->is_stone[i] = true;
	struct stone *s = &k->stones[i];
	const struct pose pose = {{0, 0, 0}, v->bodies.orientation[i], body_scale(v, i)};
	const struct ccp_path path = path_at(v, i);
	convex_of_part(&s->piece, &v->shapes, part, &pose);
	if (is_box)
		s->piece.vertex = k->cube;
	const vec3 size = is_box ? s->piece.size : vec_of(pose.scale, pose.scale, pose.scale);
	s->stretch = mat_multiply(mat_diagonal(size.x, size.y, size.z), s->piece.axes);
	s->position = path.start;
	s->travel = path.travel;
	s->least_margin = path.least_margin;
	s->reach = reach_at(k, i);
	s->inner = inner_radius(&s->piece);
}

CCP_INLINE void cloud_of_stone(struct cloud *cloud, const struct stone *s)
{
	const struct triple rows[3] = {triple_of(s->stretch.x), triple_of(s->stretch.y),
	                               triple_of(s->stretch.z)};
	cloud->count = s->piece.vertices;
	for (uint32_t k = 0; k < cloud->count; k++)
		cloud->vertex[k] = stretched(rows, triple_of(s->piece.vertex[k]));
}

CCP_KERNEL(sight_pair, ccp_touching)
{
	k->sightings[i].verdict = PORTAL_UNKNOWN;
	if (!links_stones(k, k->links[i]))
		return;
	const struct ccp_pair rows = stones_of(&k->v, k->links[i]);
	const struct stone_pair pair = stone_pair_of(&k->v, &k->stones[rows.a], &k->stones[rows.b]);
	struct portal_query q;
	q.apart = triple_of(pair.apart);
	q.travel = triple_of(pair.travel);
	q.reach = pair.reach;
	q.inner = pair.inner;
	cloud_of_stone(&q.a, &k->stones[rows.a]);
	cloud_of_stone(&q.b, &k->stones[rows.b]);
	struct portal p;
	portal_find(&p, &q);
	k->sightings[i] = (struct sighting){
		{(uint16_t)p.post[0].name, (uint16_t)p.post[1].name, (uint16_t)p.post[2].name},
		(uint16_t)p.verdict};
}
