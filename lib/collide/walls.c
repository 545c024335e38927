#include "collide/walls.h"

#include "physics/material.h"

#include <stdlib.h>

/* A body as a wall sees it. */
struct approach {
	enum ccp_wall_shape shape;
	const union ccp_wall_size *size;
	vec3 centre, travel;
	double radius;
};

CCP_INLINE bool is_turned(quat q)
{
	return q.x != 0 || q.y != 0 || q.z != 0;
}

CCP_INLINE struct approach approach_of(const struct ccp_walls *walls, size_t wall,
                                       const struct ccp_envelope *e, size_t body)
{
	struct approach a = {(enum ccp_wall_shape)walls->shape[wall], &walls->size[wall],
	                     vec_sub(e->bodies.position[body], walls->position[wall]), e->travel[body],
	                     e->bodies.radius[body]};
	if (is_turned(walls->orientation[wall])) {
		a.centre = quat_rotate(quat_inverse(walls->orientation[wall]), a.centre);
		a.travel = quat_rotate(quat_inverse(walls->orientation[wall]), a.travel);
	}
	return a;
}

/* An upper bound that needs no root. */
CCP_INLINE double rough_length(vec3 v)
{
	return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

/* A bit for each of the faces `near` that the body comes within `margin` of. */
static unsigned approached(const struct approach *a, unsigned near, double margin)
{
	unsigned features = 0;
	for (; near; near &= near - 1) {
		const int face = __builtin_ctz(near);
		if (wall_is_approached(a->shape, a->size, face, a->centre, a->radius, a->travel, margin))
			features |= 1U << face;
	}
	if (a->shape == CCP_TUBE &&
	    wall_tube_curves_into(a->size, a->centre, a->radius, a->travel, 1e-3 * a->radius))
		features |= 1U << TUBE_AHEAD;
	return features;
}

static void push_body(const struct ccp_walls *walls, struct ccp_envelope *e, size_t body)
{
	const double margin = ccp_envelope_least_margin(e, body);
	for (size_t wall = 0; wall < walls->count; wall++) {
		const struct approach a = approach_of(walls, wall, e, body);
		const unsigned near =
			wall_near_faces(a.shape, a.size, a.centre, a.radius + margin + rough_length(a.travel));
		if (near && approached(&a, near, margin)) {
			const double push = vec_length(a.travel) + ccp_envelope_spin_travel(e, body);
			if (push > margin)
				ccp_envelope_push(e, body, push, INFINITY);
			return;
		}
	}
}

void ccp_walls_push(const struct ccp_frame *frame, struct ccp_envelope *envelope)
{
	const struct ccp_walls walls = ccp_walls_of(frame);
	const size_t bodies = walls.count ? envelope->bodies.count : 0;
	CCP_PARALLEL_FOR(bodies)
	for (size_t body = 0; body < bodies; body++)
		push_body(&walls, envelope, body);
}

/* In the convex model a sliding body floats at friction × its slip in a step, and must keep its
 * contact up there. Only flat faces count: elsewhere a wide layer would turn misses into hits. */
static unsigned floated_on(const struct approach *a, unsigned near, double layer)
{
	unsigned features = 0;
	for (; near; near &= near - 1) {
		const int face = __builtin_ctz(near);
		const struct touch start = wall_touch(a->shape, a->size, face, a->centre, a->radius);
		if (start.gap + vec_dot(start.normal, a->travel) >= layer)
			continue;
		const vec3 end = vec_add(a->centre, a->travel);
		const struct touch later = wall_touch(a->shape, a->size, face, end, a->radius);
		if (vec_is_zero(vec_sub(start.normal, later.normal)))
			features |= 1U << face;
	}
	return features;
}

struct linker {
	struct ccp_walls walls;
	const double *friction;
	const struct ccp_envelope *envelope;
};

static unsigned features_within(const struct linker *l, size_t wall, size_t body)
{
	const struct ccp_envelope *e = l->envelope;
	const struct approach a = approach_of(&l->walls, wall, e, body);
	const double margin = ccp_envelope_wall_margin(e, body);
	const double travel = rough_length(a.travel);
	const double friction =
		mixed_friction(l->friction[l->walls.material[wall]], l->friction[e->bodies.material[body]]);
	const double slip = travel + e->time_step * a.radius * rough_length(e->bodies.spin[body]);
	const double layer = margin + friction * slip;
	const unsigned near = wall_near_faces(a.shape, a.size, a.centre, a.radius + layer + travel);
	if (!near)
		return 0;
	const unsigned features = approached(&a, near, margin);
	return features | floated_on(&a, near & ~features, layer);
}

static bool link_bin(const struct linker *l, struct ccp_bin *bin)
{
	struct ccp_link_list more = {0};
	bool ok = true;
	for (size_t body = bin->bodies.begin; ok && body < bin->bodies.end; body++) {
		for (size_t wall = 0; ok && wall < l->walls.count; wall++) {
			unsigned features = features_within(l, wall, body);
			ok = !features ||
			     ccp_reserve(&more.at, &more.capacity, more.count + WALL_FEATURES, sizeof *more.at);
			for (; ok && features; features &= features - 1)
				more.at[more.count++] = (struct ccp_link){
					(uint32_t)body,
					ccp_wall_partner(l->envelope->bodies.count, wall, __builtin_ctz(features))};
		}
	}
	ok = ok && ccp_link_list_merge(&bin->links, &more);
	free(more.at);
	return ok;
}

bool ccp_walls_link(const struct ccp_frame *frame, const struct ccp_envelope *envelope,
                    struct ccp_links *links)
{
	const struct linker linker = {ccp_walls_of(frame), ccp_get(frame, CCP_MATERIAL_FRICTION),
	                              envelope};
	size_t failures = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failures) if (links->count > 1)
	for (size_t i = 0; i < links->count; i++)
		failures += !link_bin(&linker, &links->bins[i]);
	return failures == 0;
}

struct touch ccp_wall_contact(const struct ccp_walls *walls, size_t wall, int feature,
                              const struct ccp_envelope *envelope, size_t body)
{
	const struct approach a = approach_of(walls, wall, envelope, body);
	struct touch touch = a.shape == CCP_TUBE && feature == TUBE_AHEAD
	                         ? wall_tube_ahead(a.size, a.centre, a.radius, a.travel)
	                         : wall_touch(a.shape, a.size, feature, a.centre, a.radius);
	if (is_turned(walls->orientation[wall]))
		touch.normal = quat_rotate(walls->orientation[wall], touch.normal);
	return touch;
}
