/* The kernels of touching.h that look at shapes. */
#pragma once

#include "backend/kernels/stones.h"
#include "physics/material.h"
#include "physics/narrow/stones.h"
#include "physics/narrow/things.h"
#include "physics/passage.h"
#include "physics/path.h"
#include "physics/relative.h"

/* A body's free path as a wall sees it. */
struct passing {
	vec3 travel;
	double stray; /* from that line, as the wall turns */
	double drag;  /* how far the wall's surface may run under the body */
};

CCP_INLINE struct passing passing_of(const struct ccp_view *v, size_t w,
                                     const struct ccp_path *path)
{
	if (!v->walls.drive)
		return (struct passing){path->travel, 0, 0};
	const double h = v->world.time_step;
	const vec3 lever = vec_sub(path->start, v->walls.position[w]);
	const vec3 whole = vec_scale(v->walls.spin[w], h);
	const vec3 turn = vec_scale(moving_spin(v, w), h);
	const vec3 moved = vec_add_scaled(vec_cross(turn, lever), v->walls.velocity[w], h);
	return (struct passing){vec_sub(path->travel, moved),
	                        vec_length(turn) *
	                            (path->radius + vec_length(turn) * vec_length(lever)),
	                        vec_length(vec_add_scaled(vec_cross(vec_sub(whole, turn), lever),
	                                                  v->walls.conveyor[w], h))};
}

/* A wall may stop or carry a body that it meets, and a body's turning may shove its neighbours. */
CCP_KERNEL(seed_shove, ccp_touching)
{
	const struct ccp_path path = path_at(&k->v, i);
	const double rim = rim_at(&k->v, i);
	double shove = sweep_at(&k->v, i);
	bool driven = false;
	for (size_t w = 0; w < k->v.walls.count; w++) {
		const struct passing p = passing_of(&k->v, w, &path);
		const double travel = vec_length(p.travel) + p.stray;
		const double carried = travel + rim + p.drag;
		if (carried > real_max(shove, 2 * path.least_margin) &&
		    wall_is_near(&k->v, w, vec_add_scaled(path.start, p.travel, 0.5),
		                 path.radius + path.least_margin + (travel + p.stray) / 2)) {
			shove = carried;
			driven = !vec_is_zero(vec_sub(p.travel, path.travel));
		}
	}
	k->margin[i] = shove > 2 * path.least_margin ? (float)(driven ? -shove : shove) : 0;
}

/* Whether a joint keeps two bodies from touching. */
CCP_INLINE bool are_joined(const struct ccp_touching *k, struct ccp_pair rows)
{
	const struct ccp_view *v = &k->v;
	const struct ccp_slice members =
		members_of(k->holders, 2 * v->joint_rows.count, smaller_body(v, rows));
	for (uint32_t m = members.first; m < members.first + members.count; m++) {
		const int32_t joint = v->joint_rows.joint[(uint32_t)k->holders[m]];
		const struct ccp_pair ends = v->joints.ends[joint];
		if (!v->joints.collides[joint] &&
		    ccp_link_between(ends.a, ends.b) == ccp_link_between(rows.a, rows.b))
			return true;
	}
	return false;
}

CCP_INLINE void encounter_open(struct encounter *e, const struct ccp_touching *k, size_t item)
{
	e->findings = k->findings;
	e->item = (uint32_t)item;
	e->found = 0;
	e->least_gap = HUGE_VAL;
}

/* The link has passed the test for spheres already. */
CCP_INLINE void report_spheres(struct encounter *e, struct ccp_pair rows, const struct ccp_path *a,
                               const struct ccp_path *b)
{
	const struct geometry g =
		geometry_of(triple_of(a->start), a->radius, triple_of(vec_sub(b->start, a->start)),
	                a->radius + b->radius);
	const uint32_t place = ccp_count_on(e->findings.used, 1);
	if (place < e->findings.room)
		e->findings.list[place] = (struct found_contact){
			e->item, 0, rows, 0, vec_from(g.point), vec_from(g.normal), g.gap};
	e->found = 1;
	e->least_gap = g.gap;
}

/* Which is a must not depend on their rows, or features would change with the order. */
CCP_INLINE struct ccp_pair pair_of(const struct ccp_view *v, uint64_t link)
{
	const uint32_t one = ccp_link_body(link);
	const uint32_t other = ccp_link_other(link);
	const bool first = parts_at(v, one) != parts_at(v, other)
	                       ? parts_at(v, one) > parts_at(v, other)
	                       : v->bodies.id[one] < v->bodies.id[other];
	return (struct ccp_pair){first ? one : other, first ? other : one};
}

/* These two return the sum of the least margins. */
CCP_INLINE double touch_bodies(struct encounter *e, const struct ccp_touching *k,
                               struct ccp_pair rows)
{
	const struct ccp_view *v = &k->v;
	const struct ccp_path a = path_at(v, rows.a);
	struct ccp_path b = path_at(v, rows.b);
	b.start = period_image(&v->world.period, b.start, a.start);
	if (parts_at(v, rows.a) == 0)
		report_spheres(e, rows, &a, &b);
	else
		meet(e, v, rows, vec_sub(b.travel, a.travel), reach_at(k, rows.a) + reach_at(k, rows.b));
	return a.least_margin + b.least_margin;
}

CCP_INLINE double touch_stones(struct encounter *e, const struct ccp_touching *k,
                               struct ccp_pair rows, struct sighting seen)
{
	const struct stone *a = &k->stones[rows.a];
	const struct stone *b = &k->stones[rows.b];
	e->rows = rows;
	meet_stones(e, a, b, period_image(&k->v.world.period, b->position, a->position), seen,
	            real_min(k->v.bodies.radius[rows.a], k->v.bodies.radius[rows.b]));
	return a->least_margin + b->least_margin;
}

/* Two boxes are often flush, which their closed form is made for. */
CCP_KERNEL(touch_pair, ccp_touching)
{
	const unsigned verdict = k->sightings ? k->sightings[i].verdict : (unsigned)PORTAL_UNKNOWN;
	k->start[i] = 0;
	if (verdict == PORTAL_OUT_OF_REACH)
		return;
	const struct ccp_pair rows =
		verdict == PORTAL_UNKNOWN ? pair_of(&k->v, k->links[i]) : stones_of(&k->v, k->links[i]);
	if (k->holders && are_joined(k, rows))
		return;
	struct encounter e;
	encounter_open(&e, k, i);
	const double margins =
		verdict == PORTAL_ON_SURFACE &&
				(k->stones[rows.a].piece.kind != CCP_BOX || k->stones[rows.b].piece.kind != CCP_BOX)
			? touch_stones(&e, k, rows, k->sightings[i])
			: touch_bodies(&e, k, rows);
	k->start[i] = e.found;
	if (e.least_gap < -4 * margins) {
		ccp_count_on(&k->squeezed[rows.a], 1);
		ccp_count_on(&k->squeezed[rows.b], 1);
	}
}

/* In the convex model a sliding body floats at friction × its slip in a step, and must keep its
 * contact up there. Undoing a deep overlap must not take a body through a wall. */
CCP_KERNEL(touch_walls, ccp_touching)
{
	const struct ccp_view *v = &k->v;
	const struct ccp_path path = path_at(v, i);
	const double margin =
		real_max((double)k->margin[i], sweep_at(v, i)) + (k->squeezed[i] ? path.radius : 0);
	struct encounter e;
	encounter_open(&e, k, k->link_count + i);
	for (size_t w = 0; w < v->walls.count && !(k->is_ghost && k->is_ghost[i]); w++) {
		const struct ccp_pair rows = {(uint32_t)(v->bodies.count + w), (uint32_t)i};
		const struct passing p = passing_of(v, w, &path);
		const double slip = vec_length(p.travel) + rim_at(v, i) + p.drag;
		const double floating =
			v->walls.shape[w] == CCP_PLANE ? surface_between(v, rows).friction * slip : 0;
		const double reach = p.stray + real_max(margin, path.least_margin + floating);
		if (wall_may_be_near(v, w, path.start, path.radius + reach + vec_length(p.travel)))
			meet(&e, v, rows, p.travel, reach);
	}
	k->start[k->link_count + i] = e.found;
}
