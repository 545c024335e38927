#include "collide/cylinders.h"

#include "backend/cpu/sort.h"
#include "collide/walls.h"
#include "physics/shape.h"

#include <inttypes.h>
#include <stdlib.h>

enum { RIM_POINTS = 64 };

/* In the world's axes, with a ball of that centre and radius. */
static struct touch touch_of(const struct ccp_bodies *b, size_t cylinder, vec3 centre,
                             double radius)
{
	const quat turn = b->orientation[cylinder];
	const vec3 own = quat_rotate(quat_inverse(turn), vec_sub(centre, b->position[cylinder]));
	struct touch touch = cylinder_touch(b->size[cylinder], own, radius);
	touch.normal = quat_rotate(turn, touch.normal);
	return touch;
}

/* The farthest that any point of it may go in the step. */
static double stray_of(const struct ccp_envelope *e, size_t body)
{
	const double turn = ccp_is_sphere(&e->bodies, body) ? 0 : vec_length(e->bodies.spin[body]);
	return (double)e->travel[body] + (double)e->margin[body] +
	       turn * e->bodies.radius[body] * e->time_step;
}

static vec3 rim_point(const struct ccp_bodies *b, size_t cylinder, int k)
{
	const double angle = 2 * CCP_PI * k / RIM_POINTS;
	const vec3 size = b->size[cylinder];
	const vec3 own = vec_of(size.x * cos(angle), size.x * sin(angle), (k % 2 - 0.5) * size.y);
	return vec_add(b->position[cylinder], quat_rotate(b->orientation[cylinder], own));
}

static bool refuse_pair(const struct ccp_frame *frame, size_t cylinder, const char *other,
                        struct ccp_error *err)
{
	return CCP_FAIL(err,
	                "step %" PRId64 ": cylinder %" PRId64
	                " meets %s, but in this version a cylinder "
	                "can touch only spheres",
	                frame->step + 1, ccp_bodies_of(frame).id[cylinder], other);
}

/* By its rims and its inner sphere. */
static bool check_walls(const struct ccp_frame *frame, const struct ccp_envelope *e,
                        size_t cylinder, struct ccp_error *err)
{
	const struct ccp_walls walls = ccp_walls_of(frame);
	for (size_t w = 0; w < walls.count; w++) {
		const struct wall wall = ccp_wall_at(&walls, w);
		for (int k = 0; k <= RIM_POINTS; k++) {
			const bool on_rim = k < RIM_POINTS;
			const vec3 point =
				on_rim ? rim_point(&e->bodies, cylinder, k) : e->path[cylinder].start;
			const vec3 own =
				quat_rotate(quat_inverse(wall.orientation), vec_sub(point, wall.position));
			if (wall_gap(wall.shape, wall.size, own, on_rim ? 0 : e->path[cylinder].radius) <
			    stray_of(e, cylinder))
				return refuse_pair(frame, cylinder, "a wall", err);
		}
	}
	return true;
}

/* By projections, from each to the other, which close in on their nearest points. */
static double cylinders_gap(const struct ccp_bodies *b, size_t one, size_t other)
{
	enum { ROUNDS = 64 };
	vec3 point = b->position[other];
	double gap = 0;
	for (int k = 0; k < ROUNDS; k++) {
		const struct touch touch = touch_of(b, k % 2 ? other : one, point, 0);
		gap = real_max(touch.gap, 0);
		point = vec_add_scaled(point, touch.normal, -gap);
	}
	return gap;
}

static bool link_cylinder(const struct ccp_frame *frame, const struct ccp_envelope *e,
                          uint32_t cylinder, struct ccp_pairs *links, struct ccp_error *err)
{
	const struct ccp_bodies *b = &e->bodies;
	const double stray = stray_of(e, cylinder);
	for (uint32_t i = 0; i < b->count; i++) {
		const double reach = stray + stray_of(e, i);
		if (i == cylinder || touch_of(b, cylinder, b->position[i], b->radius[i]).gap >= reach)
			continue;
		if (!ccp_is_sphere(b, i)) {
			if (cylinders_gap(b, cylinder, i) < reach)
				return refuse_pair(frame, cylinder, "another", err);
			continue;
		}
		if (!ccp_reserve(&links->at, &links->capacity, links->count + 1, sizeof *links->at))
			return CCP_FAIL_MEMORY(err);
		links->at[links->count++] = ccp_link_between(cylinder, i);
	}
	return true;
}

/* Drops the links that the inner spheres made. */
static void drop_links(struct ccp_pairs *links, const struct ccp_bodies *bodies)
{
	size_t kept = 0;
	for (size_t k = 0; k < links->count; k++)
		if (ccp_is_sphere(bodies, ccp_link_body(links->at[k])) &&
		    ccp_is_sphere(bodies, ccp_link_other(links->at[k])))
			links->at[kept++] = links->at[k];
	links->count = kept;
}

bool ccp_cylinders_link(const struct ccp_frame *frame, const struct ccp_envelope *envelope,
                        struct ccp_bins *bins, struct ccp_error *err)
{
	const struct ccp_bodies *bodies = &envelope->bodies;
	struct ccp_pairs links = {0};
	bool ok = true;
	for (uint32_t i = 0; ok && bodies->shape && i < bodies->count; i++)
		ok = ccp_is_sphere(bodies, i) || (check_walls(frame, envelope, i, err) &&
		                                  link_cylinder(frame, envelope, i, &links, err));
	if (ok && links.count)
		ok = ccp_sort(links.at, links.count, 0, 64) || CCP_FAIL_MEMORY(err);
	for (size_t k = 0; ok && bodies->shape && k < bins->count; k++) {
		drop_links(&bins->at[k].links, bodies);
		ok = ccp_bin_take(&bins->at[k], &links) || CCP_FAIL_MEMORY(err);
	}
	free(links.at);
	return ok;
}

void ccp_cylinders_touch(const struct ccp_frame *frame)
{
	const struct ccp_bodies bodies = ccp_bodies_of(frame);
	const struct ccp_contacts contacts = ccp_contacts_of(frame);
	const struct ccp_pair *rows = ccp_get(frame, CCP_CONTACT_ROWS);
	for (size_t c = 0; bodies.shape && c < contacts.count; c++) {
		const bool is_a = !ccp_is_sphere(&bodies, rows[c].a);
		if (!is_a && ccp_is_sphere(&bodies, rows[c].b))
			continue;
		const uint32_t ball = is_a ? rows[c].b : rows[c].a;
		const struct touch touch = touch_of(&bodies, is_a ? rows[c].a : rows[c].b,
		                                    bodies.position[ball], bodies.radius[ball]);
		contacts.gap[c] = touch.gap;
		contacts.normal[c] = vec_scale(touch.normal, is_a ? 1 : -1);
		contacts.point[c] =
			vec_add_scaled(bodies.position[ball], touch.normal, -bodies.radius[ball]);
	}
}
