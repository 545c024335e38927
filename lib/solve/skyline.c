#include "solve/skyline.h"

#include "physics/joint.h"

/* Multiplications an unknown, on average: as much as a few thousand sweeps would cost. */
static const double MOST_EFFORT = 2e4;

#define NONE UINT32_MAX

/* Rows that have unknowns, in the lists of their two bodies. A place is twice the row, plus 1 for
 * b. */
struct planner {
	struct ccp_skyline *to;
	struct ccp_view v;
	size_t first_row;
	uint8_t *axes; /* of each row: a bit for each unknown */
	uint32_t *head, *next;
	uint32_t *seen;     /* by the last walk that reached each body */
	uint32_t *queue;    /* of bodies */
	uint32_t *earliest; /* the first unknown that holds each body */
};

static unsigned axes_of(const struct ccp_view *v, size_t row, bool *is_whole)
{
	const size_t j = (size_t)v->joint_rows.joint[row];
	const int coordinate = v->joint_rows.role[row] % CCP_COORDINATES;
	const int motor = v->joints.motor[j][coordinate].kind;
	if (v->joint_rows.role[row] / CCP_COORDINATES != CCP_HOLDING) {
		*is_whole = false;
		return 0;
	}
	const bool drives = motor == CCP_BY_POSITION || motor == CCP_BY_SPEED;
	const bool along = is_held_along(&v->joints, j, coordinate) ||
	                   (drives && v->joints.freedom[j][coordinate].most_effort >= CCP_BOUNDLESS);
	*is_whole &= along || !drives;
	return (along ? 1U : 0) | (is_held_across(v->joints.type[j], coordinate) ? 6U : 0);
}

static uint32_t body_at(const struct planner *p, uint32_t place)
{
	const struct ccp_pair ends = p->v.joints.ends[p->v.joint_rows.joint[place / 2]];
	const uint32_t body = place % 2 ? ends.b : ends.a;
	return body < p->v.bodies.count ? body : NONE;
}

/* Lists a mechanism's bodies breadth first, and returns how many there are. */
static size_t walk(struct planner *p, uint32_t start, uint32_t mark)
{
	size_t count = 0;
	p->queue[count++] = start;
	p->seen[start] = mark;
	for (size_t k = 0; k < count; k++) {
		for (uint32_t place = p->head[p->queue[k]]; place; place = p->next[place - 1]) {
			const uint32_t other = body_at(p, (place - 1) ^ 1);
			if (other != NONE && p->seen[other] != mark) {
				p->seen[other] = mark;
				p->queue[count++] = other;
			}
		}
	}
	return count;
}

/* Returns the multiplications that its unknowns will cost. */
static double add_row(struct planner *p, uint32_t row)
{
	struct ccp_skyline *s = p->to;
	uint32_t first = (uint32_t)s->unknowns;
	for (uint32_t side = 0; side < 2; side++) {
		const uint32_t body = body_at(p, 2 * row + side);
		if (body != NONE && !p->earliest[body])
			p->earliest[body] = (uint32_t)s->unknowns + 1;
		if (body != NONE && p->earliest[body] - 1 < first)
			first = p->earliest[body] - 1;
	}
	double effort = 0;
	for (; p->axes[row]; p->axes[row] &= (uint8_t)(p->axes[row] - 1)) {
		const size_t width = s->unknowns - first;
		s->entries += width + 1;
		s->unknown[s->unknowns++] =
			(struct ccp_unknown){(uint32_t)p->first_row + row, (uint32_t)lowest_bit(p->axes[row]),
		                         first, s->entries - 1};
		effort += (double)width * (double)width / 2;
	}
	return effort;
}

/* A joint's rows are added one after the other, and lose their axes as they are. */
static bool is_new_joint(const struct planner *p, uint32_t row)
{
	const struct ccp_skyline *s = p->to;
	const int32_t *joint = p->v.joint_rows.joint;
	return p->axes[row] &&
	       !(s->unknowns && joint[s->unknown[s->unknowns - 1].row - p->first_row] == joint[row]);
}

/* Reverse Cuthill and McKee, from one of the mechanism's far ends. */
static void add_mechanism(struct planner *p, uint32_t body)
{
	struct ccp_skyline *s = p->to;
	const size_t unknowns = s->unknowns;
	const size_t entries = s->entries;
	const size_t count = walk(p, body, 1);
	walk(p, p->queue[count - 1], 2);
	double effort = 0;
	size_t joints = 0;
	size_t grounded = 0;
	for (size_t k = count; k-- > 0;) {
		for (uint32_t place = p->head[p->queue[k]]; place; place = p->next[place - 1]) {
			joints += is_new_joint(p, (place - 1) / 2);
			grounded |= body_at(p, (place - 1) ^ 1) == NONE;
			effort += add_row(p, (place - 1) / 2);
		}
	}
	if (effort <= MOST_EFFORT * (double)(s->unknowns - unknowns)) {
		s->mechanism[s->mechanisms++] = (struct ccp_mechanism){
			{(uint32_t)unknowns, (uint32_t)(s->unknowns - unknowns)}, joints >= count + grounded};
		return;
	}
	s->unknowns = unknowns;
	s->entries = entries;
	s->is_whole = false;
}

bool ccp_skyline_make(struct ccp_skyline *s, const struct ccp_frame *frame, size_t first_row)
{
	*s = (struct ccp_skyline){.is_whole = true};
	struct planner p = {s, ccp_view_of(frame), first_row};
	const uint32_t rows = (uint32_t)p.v.joint_rows.count;
	s->mechanism = ccp_pool_take(&s->pool, rows, sizeof *s->mechanism);
	s->unknown = ccp_pool_take(&s->pool, 3 * (size_t)rows, sizeof *s->unknown);
	p.axes = ccp_pool_take(&s->pool, rows, sizeof *p.axes);
	p.next = ccp_pool_take(&s->pool, 2 * (size_t)rows, sizeof *p.next);
	p.queue = ccp_pool_take(&s->pool, 2 * (size_t)rows, sizeof *p.queue);
	p.head = ccp_pool_take_zeroed(&s->pool, p.v.bodies.count, sizeof *p.head);
	p.seen = ccp_pool_take_zeroed(&s->pool, p.v.bodies.count, sizeof *p.seen);
	p.earliest = ccp_pool_take_zeroed(&s->pool, p.v.bodies.count, sizeof *p.earliest);
	if (s->pool.failed)
		return false;
	for (uint32_t place = 2 * rows; place-- > 0;) {
		const uint32_t body = body_at(&p, place);
		p.axes[place / 2] = (uint8_t)axes_of(&p.v, place / 2, &s->is_whole);
		if (body != NONE && p.axes[place / 2]) {
			p.next[place] = p.head[body];
			p.head[body] = place + 1;
		}
	}
	for (uint32_t place = 0; place < 2 * rows; place++)
		if (p.axes[place / 2] && body_at(&p, place) != NONE)
			add_mechanism(&p, body_at(&p, place));
	return true;
}
