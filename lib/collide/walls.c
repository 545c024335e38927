#include "collide/walls.h"

#include "physics/material.h"
#include "physics/sphere.h"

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
                                       const struct ccp_path *path)
{
	struct approach a = {(enum ccp_wall_shape)walls->shape[wall], &walls->size[wall],
	                     vec_sub(path->start, walls->position[wall]), path->travel, path->radius};
	if (is_turned(walls->orientation[wall])) {
		a.centre = quat_rotate(quat_inverse(walls->orientation[wall]), a.centre);
		a.travel = quat_rotate(quat_inverse(walls->orientation[wall]), a.travel);
	}
	return a;
}

/* How far the body's surface turns in the step, or a little more. */
CCP_INLINE double rim_travel(const struct ccp_envelope *e, size_t body)
{
	const vec3 spin = e->bodies.spin[body];
	return e->time_step * e->path[body].radius * (fabs(spin.x) + fabs(spin.y) + fabs(spin.z));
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

static bool meets_wall(const struct ccp_walls *walls, const struct ccp_path *path, double reach)
{
	for (size_t wall = 0; wall < walls->count; wall++) {
		const struct approach a = approach_of(walls, wall, path);
		const unsigned near = wall_near_faces(a.shape, a.size, a.centre, a.radius + reach);
		if (near && approached(&a, near, path->least_margin))
			return true;
	}
	return false;
}

static void measure_clearances(const struct ccp_walls *walls, const struct ccp_envelope *e,
                               struct ccp_span bodies)
{
	for (size_t i = bodies.begin; i < bodies.end; i++)
		e->wall_clearance[i] = INFINITY;
	for (size_t wall = 0; wall < walls->count; wall++) {
		const enum ccp_wall_shape shape = (enum ccp_wall_shape)walls->shape[wall];
		const union ccp_wall_size size = walls->size[wall];
		const vec3 origin = walls->position[wall];
		const quat back = quat_inverse(walls->orientation[wall]);
		const bool turned = is_turned(back);
		for (size_t i = bodies.begin; i < bodies.end; i++) {
			const vec3 offset = vec_sub(e->path[i].start, origin);
			const double distance =
				wall_least_distance(shape, &size, turned ? quat_rotate(back, offset) : offset);
			e->wall_clearance[i] =
				(float)real_min(distance - e->path[i].radius, (double)e->wall_clearance[i]);
		}
	}
}

static void push_bodies(const struct ccp_walls *walls, const struct ccp_envelope *e,
                        struct ccp_span bodies)
{
	/* A spinning body that is gripped starts to roll at this share of its rim speed. */
	const double rolling_share = SPHERE_INERTIA / (1 + SPHERE_INERTIA);
	measure_clearances(walls, e, bodies);
	for (size_t i = bodies.begin; i < bodies.end; i++) {
		const float reach = e->travel[i] + e->margin[i];
		const float push = e->travel[i] + (float)(rolling_share * rim_travel(e, i));
		if (((e->wall_clearance[i] < reach) & (push > 2 * e->margin[i])) &&
		    meets_wall(walls, &e->path[i], (double)reach))
			e->shove[i] = (union ccp_shove){.mass = (float)e->bodies.mass[i], .margin = push};
	}
}

void ccp_walls_push(const struct ccp_frame *frame, struct ccp_envelope *envelope)
{
	enum { SPAN = 256 };
	const struct ccp_walls walls = ccp_walls_of(frame);
	const size_t bodies = envelope->bodies.count;
	CCP_PARALLEL_FOR(bodies)
	for (size_t i = 0; i < ccp_span_count(bodies, SPAN); i++)
		push_bodies(&walls, envelope, ccp_span_at(i, bodies, SPAN));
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

/* Undoing a deep overlap can move a body by its diameter, which must not take it through a wall. */
CCP_INLINE double wall_margin(const struct ccp_envelope *e, size_t body)
{
	return (double)e->margin[body] + e->squeezed[body] * 2 * e->bodies.radius[body];
}

/* No contact has more friction than its body. */
CCP_INLINE bool may_reach_a_wall(const struct linker *l, size_t body)
{
	const struct ccp_envelope *e = l->envelope;
	const double slip = (double)e->travel[body] + rim_travel(e, body);
	return (double)(e->wall_clearance[body] - e->travel[body]) - wall_margin(e, body) <=
	       l->friction[e->bodies.material[body]] * slip;
}

static unsigned features_within(const struct linker *l, size_t wall, size_t body)
{
	const struct ccp_envelope *e = l->envelope;
	const struct approach a = approach_of(&l->walls, wall, &e->path[body]);
	const double margin = wall_margin(e, body);
	const double travel = (double)e->travel[body];
	const double friction =
		mixed_friction(l->friction[l->walls.material[wall]], l->friction[e->bodies.material[body]]);
	const double layer = margin + friction * (travel + rim_travel(e, body));
	const unsigned near = wall_near_faces(a.shape, a.size, a.centre, a.radius + layer + travel);
	if (!near)
		return 0;
	const unsigned features = approached(&a, near, margin);
	return features | floated_on(&a, near & ~features, layer);
}

static bool link_body(const struct linker *l, size_t body, struct ccp_pairs *links)
{
	for (size_t wall = 0; wall < l->walls.count; wall++) {
		if (links->count + WALL_FEATURES > links->capacity &&
		    !ccp_reserve(&links->at, &links->capacity, 2 * links->count + 256, sizeof *links->at))
			return false;
		for (unsigned features = features_within(l, wall, body); features; features &= features - 1)
			links->at[links->count++] =
				body << 32 |
				ccp_wall_partner(l->envelope->bodies.count, wall, __builtin_ctz(features));
	}
	return true;
}

static bool link_bin(const struct linker *l, struct ccp_bin *bin)
{
	struct ccp_pairs links = {0};
	bool ok = true;
	for (size_t body = bin->bodies.begin; ok && body < bin->bodies.end; body++)
		ok = !may_reach_a_wall(l, body) || link_body(l, body, &links);
	ok = ok && ccp_bin_merge(bin, links.at, links.count);
	free(links.at);
	return ok;
}

bool ccp_walls_link(const struct ccp_frame *frame, const struct ccp_envelope *envelope,
                    struct ccp_bins *bins)
{
	const struct linker linker = {ccp_walls_of(frame), ccp_get(frame, CCP_MATERIAL_FRICTION),
	                              envelope};
	size_t failures = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failures) if (bins->count > 1)
	for (size_t i = 0; i < bins->count; i++)
		failures += !link_bin(&linker, &bins->at[i]);
	return failures == 0;
}

struct touch ccp_wall_contact(const struct ccp_walls *walls, size_t wall, int feature,
                              const struct ccp_envelope *envelope, size_t body)
{
	const struct approach a = approach_of(walls, wall, &envelope->path[body]);
	struct touch touch = a.shape == CCP_TUBE && feature == TUBE_AHEAD
	                         ? wall_tube_ahead(a.size, a.centre, a.radius, a.travel)
	                         : wall_touch(a.shape, a.size, feature, a.centre, a.radius);
	if (is_turned(walls->orientation[wall]))
		touch.normal = quat_rotate(walls->orientation[wall], touch.normal);
	return touch;
}
