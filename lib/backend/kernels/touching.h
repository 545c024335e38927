/* From links to contacts, for things of any shape. An item of work is a link, or after those a body
 * with all its walls. Contacts come in the order of their items. */
#pragma once

#include "backend/kernels/members.h"
#include "backend/link.h"
#include "physics/found.h"

struct ccp_touching {
	struct ccp_view v;
	float *margin; /* of each body: first its seeded_shove, then its final margin */
	const uint64_t *links;
	size_t link_count;
	const uint64_t *holders; /* the joints' rows, as struct ccp_membership has them */
	uint32_t *squeezed;      /* of each body: whether it starts deep in another */
	const uint8_t *is_ghost; /* NULL without a team */

	/* NULL if no part is a hull. */
	uint8_t *is_stone;
	struct stone *stones;       /* of each body that is one */
	struct sighting *sightings; /* of each link */
	const vec3 *cube;           /* the vertices of a box of size 1 */

	struct findings findings;
	uint32_t *start; /* of each item's contacts, and their end; at first, how many it has */
	uint32_t *order; /* each contact's place among the findings */

	const uint32_t *new_row;  /* of each body, from the rows that the old contacts know */
	uint32_t *first_link;     /* of each body, and their end */
	uint32_t *first_forebear; /* of each item; 0 if it has none */
	uint64_t *forebears;      /* the old contacts, each below its item, sorted */
	uint32_t *origin;         /* of each contact: the old one that it continues, or UINT32_MAX */
	vec3 *impulse, *moment;
};

CCP_KERNEL(renumber_joint, ccp_touching)
{
	struct ccp_pair *ends = &k->v.joints.ends[i];
	ends->a = ends->a < k->v.bodies.count ? k->new_row[ends->a] : ends->a;
	ends->b = ends->b < k->v.bodies.count ? k->new_row[ends->b] : ends->b;
}

CCP_KERNEL(rescale_joint_row, ccp_touching)
{
	vec3 *impulse = &k->v.joint_rows.impulse[i];
	*impulse = vec_scale(*impulse, k->v.world.time_step / k->v.world.impulse_step);
}

CCP_KERNEL(place_contact, ccp_touching)
{
	const struct found_contact *found = &k->findings.list[i];
	k->order[k->start[found->item] + found->place] = (uint32_t)i;
}

CCP_KERNEL(index_links, ccp_touching)
{
	k->first_link[i] = (uint32_t)ccp_lower_bound(k->links, k->link_count, (uint64_t)i << 32);
}

CCP_KERNEL(key_forebear, ccp_touching)
{
	const struct ccp_pair rows = k->v.contacts.rows[i];
	size_t item = UINT32_MAX;
	if (rows.a < k->v.bodies.count && rows.b != UINT32_MAX) {
		const uint64_t link = ccp_link_between(k->new_row[rows.a], k->new_row[rows.b]);
		const size_t first = k->first_link[ccp_link_body(link)];
		const size_t end = k->first_link[ccp_link_body(link) + 1];
		const size_t at = first + ccp_lower_bound(k->links + first, end - first, link);
		item = at < end && k->links[at] == link ? at : item;
	} else if (rows.a != UINT32_MAX && rows.b != UINT32_MAX) {
		item = k->link_count + k->new_row[rows.b];
	}
	k->forebears[i] = (uint64_t)item << 32 | i;
}

CCP_KERNEL(index_forebears, ccp_touching)
{
	const uint64_t item = k->forebears[i] >> 32;
	if (item != UINT32_MAX && (i == 0 || k->forebears[i - 1] >> 32 != item))
		k->first_forebear[item] = (uint32_t)i;
}

CCP_INLINE struct found_contact *found_at(const struct ccp_touching *k, uint32_t contact)
{
	return &k->findings.list[k->order[contact]];
}

/* Features are hashes, so two of a pair can be the same. */
CCP_INLINE void make_feature_unique(const struct ccp_touching *k, uint32_t first, uint32_t contact)
{
	struct found_contact *own = found_at(k, contact);
	for (uint32_t c = first; c < contact;) {
		const bool taken =
			found_at(k, c)->feature == own->feature && found_at(k, c)->rows.a == own->rows.a;
		own->feature = (int32_t)(((uint32_t)own->feature + taken) & INT32_MAX);
		c = taken ? first : c + 1;
	}
}

/* The contact with the same feature takes an old one's impulse. If that has gone, the nearest that
 * faces the same way takes it, so a pair keeps its load while its points come and go. */
CCP_INLINE void bequeath(const struct ccp_touching *k, size_t item, uint32_t old)
{
	const struct ccp_contacts *was = &k->v.contacts;
	const bool at_wall = item >= k->link_count;
	const uint32_t a = at_wall ? was->rows[old].a : k->new_row[was->rows[old].a];
	uint32_t heir = UINT32_MAX;
	double nearest = HUGE_VAL;
	double sign = 1;
	for (uint32_t c = k->start[item]; c < k->start[item + 1] && nearest >= 0; c++) {
		const struct found_contact *found = found_at(k, c);
		sign = found->rows.a == a ? 1 : -1;
		if ((at_wall && sign < 0) || sign * vec_dot(found->normal, was->normal[old]) < 0.8)
			continue;
		const vec3 apart = period_apart(&k->v.world.period, was->point[old], found->point);
		const double distance = found->feature == was->feature[old] ? -1 : vec_dot(apart, apart);
		heir = distance < nearest ? c : heir;
		nearest = real_min(distance, nearest);
	}
	if (heir == UINT32_MAX)
		return;
	const double factor = (at_wall ? 1 : sign) * k->v.world.time_step / k->v.world.impulse_step;
	k->origin[heir] = nearest < 0 ? old : k->origin[heir];
	k->impulse[heir] = vec_add_scaled(k->impulse[heir], was->impulse[old], factor);
	if (k->moment && was->moment)
		k->moment[heir] = vec_add_scaled(k->moment[heir], was->moment[old], factor);
}

CCP_KERNEL(inherit, ccp_touching)
{
	if (k->start[i] == k->start[i + 1])
		return;
	for (uint32_t c = k->start[i]; c < k->start[i + 1]; c++) {
		make_feature_unique(k, k->start[i], c);
		k->origin[c] = UINT32_MAX;
	}
	const size_t count = k->v.contacts.count;
	for (size_t at = k->first_forebear[i]; at < count && k->forebears[at] >> 32 == i; at++)
		bequeath(k, i, (uint32_t)k->forebears[at]);
}

CCP_KERNEL(publish_contact, ccp_touching)
{
	const struct found_contact *found = found_at(k, (uint32_t)i);
	const struct ccp_contacts *to = &k->v.contacts;
	const struct ccp_bodies *bodies = &k->v.bodies;
	to->rows[i] = found->rows;
	to->a[i] = found->rows.a < bodies->count ? bodies->id[found->rows.a]
	                                         : k->v.walls.id[found->rows.a - bodies->count];
	to->b[i] = bodies->id[found->rows.b];
	to->feature[i] = found->feature;
	to->point[i] = found->point;
	to->normal[i] = found->normal;
	to->gap[i] = found->gap;
	to->impulse[i] = k->impulse[i];
	if (k->moment)
		to->moment[i] = k->moment[i];
}
