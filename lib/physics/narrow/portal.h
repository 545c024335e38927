/* The face of a − b that the line through two polytopes' centres leaves by, over the lane type of
 * triple.h. It is the simplex method on a triangle that the line passes through, as in Snethen's
 * portal refinement. A step has no branch, and is the same whether the pair overlaps or not. */
#pragma once

#include "physics/narrow/stone.h"
#include "physics/triple.h"

enum { PORTAL_STEPS = 24 };

/* About its own centre. Repeating a vertex changes nothing. */
struct cloud {
	struct triple vertex[PORTAL_VERTICES];
	uint32_t count;
};

struct portal_query {
	struct cloud a, b;
	struct triple apart, travel; /* b's, less a's */
	lane reach;
	lane inner; /* the radius of a ball in a − b */
};

/* A vertex of a less one of b. `name` is the first one's number times PORTAL_VERTICES, plus the
 * second's. */
struct post {
	struct triple at;
	lane name;
};

/* Anticlockwise about the line. */
struct portal {
	struct post post[3];
	lane verdict;
};

CCP_INLINE struct post post_select(lane_mask chosen, struct post yes, struct post no)
{
	return (struct post){{lane_select(chosen, yes.at.x, no.at.x),
	                      lane_select(chosen, yes.at.y, no.at.y),
	                      lane_select(chosen, yes.at.z, no.at.z)},
	                     lane_select(chosen, yes.name, no.name)};
}

CCP_INLINE struct post cloud_support(const struct cloud *c, struct triple direction)
{
	struct post best = {c->vertex[0], lane_of(0)};
	lane most = triple_dot(c->vertex[0], direction);
	lane name = lane_of(0);
	for (uint32_t k = 1; k < c->count; k++) {
		name += 1;
		const lane along = triple_dot(c->vertex[k], direction);
		best = post_select(along > most, (struct post){c->vertex[k], name}, best);
		most = lane_max(along, most);
	}
	return best;
}

/* The first triangle lies across the line, inside the ball. */
CCP_INLINE void portal_open(struct portal *p, const struct portal_query *q)
{
	const struct triple line = q->apart;
	const lane_mask flat = line.x * line.x > line.z * line.z;
	const struct triple first = {lane_select(flat, -line.y, lane_of(0)),
	                             lane_select(flat, line.x, -line.z),
	                             lane_select(flat, lane_of(0), line.y)};
	const struct triple second = triple_cross(line, first);
	const lane size = (real)0.6 * q->inner;
	const struct triple x =
		triple_scale(first, size / lane_sqrt(triple_dot(first, first) + LANE_TINY));
	const struct triple y =
		triple_scale(second, size / lane_sqrt(triple_dot(second, second) + LANE_TINY));
	p->post[0] = (struct post){x, lane_of(0)};
	p->post[1] = (struct post){triple_add_scaled(y, x, lane_of(-0.5)), lane_of(0)};
	p->post[2] = (struct post){triple_scale(triple_add(x, p->post[1].at), lane_of(-1)), lane_of(0)};
	p->verdict = lane_of(PORTAL_UNKNOWN);
}

/* The new post takes the place that keeps the line within the triangle. */
CCP_INLINE void portal_pivot(struct portal *p, struct post next, struct triple line,
                             lane_mask moves)
{
	const struct triple side = triple_cross(line, next.at);
	const lane_mask ahead[3] = {triple_dot(side, p->post[0].at) > 0,
	                            triple_dot(side, p->post[1].at) > 0,
	                            triple_dot(side, p->post[2].at) > 0};
	for (int k = 0; k < 3; k++)
		p->post[k] = post_select(moves & ahead[(k + 1) % 3] & lane_not(ahead[(k + 2) % 3]), next,
		                         p->post[k]);
}

/* Any plane that the pair stays clear of all through the step puts it out of reach. A lane that has
 * its verdict changes no more, so it does not depend on its neighbours. */
CCP_INLINE void portal_step(struct portal *p, const struct portal_query *q)
{
	const struct triple base = p->post[0].at;
	const struct triple normal =
		triple_cross(triple_sub(p->post[1].at, base), triple_sub(p->post[2].at, base));
	const lane length = lane_sqrt(triple_dot(normal, normal));
	const struct post of_a = cloud_support(&q->a, normal);
	const struct post of_b = cloud_support(&q->b, triple_scale(normal, lane_of(-1)));
	const struct post next = {triple_sub(of_a.at, of_b.at),
	                          of_a.name * (real)PORTAL_VERTICES + of_b.name};
	const lane room = triple_dot(triple_sub(q->apart, next.at), normal) +
	                  lane_min(triple_dot(q->travel, normal), lane_of(0));
	const lane rise = triple_dot(triple_sub(next.at, base), normal);
	const lane noise = (real)1e-13 * q->inner;
	const lane verdict = lane_select(
		room > (q->reach + noise) * length, lane_of(PORTAL_OUT_OF_REACH),
		lane_select(rise < noise * length, lane_of(PORTAL_ON_SURFACE), lane_of(PORTAL_UNKNOWN)));
	p->verdict = lane_select(p->verdict > 0, p->verdict, verdict);
	portal_pivot(p, next, q->apart, p->verdict < 1);
}

CCP_INLINE void portal_find(struct portal *p, const struct portal_query *q)
{
	portal_open(p, q);
	for (int step = 0; step < PORTAL_STEPS && lane_any(p->verdict < 1); step++)
		portal_step(p, q);
}
