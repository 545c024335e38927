/* Pushes overlapping spheres apart, as damped soft springs would. All move at once, so the result
 * varies smoothly with the input and not with the order of the pairs: a scaled scene stays so. */
#include "base/memory.h"
#include "space/place_images.h"
#include "space/place_state.h"

#include <stdlib.h>
#include <string.h>

static const double GAIN = 0.6;
static const double MOMENTUM = 0.85;
static const double LONGEST_STEP = 0.3; /* of the radius */
static const double SKIN = 0.3; /* of the radius: how far a sphere moves before a new search */

/* The spheres are jammed if this many sweeps leave more than this share of the strain. */
enum { SWEEPS_A_CHECK = 50 };
static const double STALLED = 0.8;

/* A few spheres jam by bad luck, so they are shaken loose until this many moves have been made.
 * A dense fill has another remedy. */
enum { MOVES_WITH_SHAKING = 500000, MOVES_BEFORE_EVICTING = 50000 };

struct near_wall {
	const struct place_region *region;
	uint32_t row, wall;
};

struct relaxer {
	struct place_state *state;
	vec3 *push, *step, *searched_at; /* by row */
	struct ccp_pair *pairs;          /* a fixed b counts on from the last of the balls */
	size_t pair_count, pair_capacity;
	struct near_wall *near;
	size_t near_count, near_capacity;
	double strain; /* the sum of the squared overlaps, in radii */
	bool overlapping;
	bool blaming; /* whether the strain is also summed for each sphere */
};

struct pair_search {
	struct relaxer *relaxer;
	uint32_t row;
	int level;
	size_t first_pair;
	bool may_repeat; /* in a short periodic cell, two images of one sphere may be near */
};

static bool note_pair(const struct pair_search *s, uint32_t other)
{
	struct relaxer *x = s->relaxer;
	for (size_t i = s->first_pair; s->may_repeat && i < x->pair_count; i++)
		if (x->pairs[i].b == other)
			return true;
	if (!ccp_reserve(&x->pairs, &x->pair_capacity, x->pair_count + 1, sizeof *x->pairs))
		return false;
	x->pairs[x->pair_count++] = (struct ccp_pair){s->row, other};
	return true;
}

static bool note_fixed(void *context, uint32_t place)
{
	const struct pair_search *s = context;
	return note_pair(s, (uint32_t)s->relaxer->state->ball_count + place);
}

/* A pair is noted by its sphere of the lower level, or else of the lower row. */
static bool note_pair_once(void *context, const struct place_item *item, int level)
{
	const struct pair_search *s = context;
	return (level == s->level && item->row <= s->row) || note_pair(s, item->row);
}

static bool find_pairs(struct relaxer *x)
{
	const struct place_grid *moving = &x->state->moving;
	const vec3 inverse = moving->period.inverse;
	const double largest = real_max(x->state->jobs[0].radius, x->state->fixed.largest);
	const bool is_short = 8 * largest * real_max(inverse.x, real_max(inverse.y, inverse.z)) > 1;
	place_index(x->state, 1 + 2 * PLACE_MARGIN + SKIN);
	x->pair_count = 0;
	for (size_t i = 0; i < moving->count; i++) {
		const struct place_item *item = &moving->items[i];
		struct pair_search s = {x, item->row, place_grid_level(moving, item->radius), x->pair_count,
		                        is_short};
		x->searched_at[item->row] = item->centre;
		if (!place_grid_search(moving, item->centre, item->radius, s.level, note_pair_once, &s) ||
		    !place_fixed_search(&x->state->fixed, item->centre, item->radius, note_fixed, &s))
			return false;
	}
	return true;
}

/* A sphere that is about to cross a periodic side may come out beside any wall. */
static bool find_walls(struct relaxer *x, const struct place_job *job)
{
	const struct ccp_view *v = x->state->view;
	for (size_t row = job->first; row < job->first + job->count; row++) {
		const struct ccp_ball ball = x->state->ball[row];
		const double margin = (SKIN + 2 * PLACE_MARGIN) * ball.reach;
		vec3 images[IMAGES];
		const bool may_cross = place_images(&v->world.period, ball.centre, margin, images) > 1;
		for (size_t wall = 0; wall < v->walls.count; wall++) {
			const vec3 local = place_in_wall_axes(&v->walls, wall, ball.centre);
			if (!may_cross &&
			    place_region_touch(job->region, wall, local, ball.reach, margin).gap >= margin)
				continue;
			if (!ccp_reserve(&x->near, &x->near_capacity, x->near_count + 1, sizeof *x->near))
				return false;
			x->near[x->near_count++] =
				(struct near_wall){job->region, (uint32_t)row, (uint32_t)wall};
		}
	}
	return true;
}

static bool find_neighbours(struct relaxer *x)
{
	x->near_count = 0;
	for (size_t j = 0; j < x->state->started; j++)
		if (!find_walls(x, &x->state->jobs[j]))
			return false;
	return find_pairs(x);
}

static void blame(const struct relaxer *x, size_t row, double depth)
{
	const double radius = x->state->ball[row].reach;
	if (x->blaming)
		x->state->strain[row] += depth * depth / (radius * radius);
}

/* The touch is with something that stays put, whose axes `turn` takes into the world's. */
static void push_from(struct relaxer *x, size_t row, struct touch touch, quat turn)
{
	const double radius = x->state->ball[row].reach;
	const double depth = PLACE_MARGIN * radius - touch.gap;
	if (depth <= 0)
		return;
	x->overlapping |= touch.gap < -PLACE_ROUNDING * radius;
	x->strain += depth * depth / (radius * radius);
	x->push[row] = vec_add_scaled(x->push[row], quat_rotate(turn, touch.normal), depth);
	blame(x, row, depth);
}

static void push_from_shape(struct relaxer *x, size_t row, const struct place_obstacle *body)
{
	const struct ccp_ball ball = x->state->ball[row];
	push_from(
		x, row,
		place_body_touch(x->state->view, body, ball.centre, ball.reach, PLACE_MARGIN * ball.reach),
		(quat){.w = 1});
}

CCP_INLINE void push_pair(struct relaxer *x, struct ccp_pair pair, const struct ccp_ball *other,
                          bool moves)
{
	const struct ccp_ball *own = &x->state->ball[pair.a];
	const double a = own->reach;
	const double b = other->reach;
	const double smaller = moves ? real_min(a, b) : a;
	const double wanted = a + b + 2 * PLACE_MARGIN * smaller;
	const vec3 d = period_apart(&x->state->moving.period, other->centre, own->centre);
	if (vec_dot(d, d) >= wanted * wanted)
		return;
	const double distance = vec_length(d);
	const double depth = wanted - distance;
	const vec3 apart = distance > 0 ? vec_scale(d, depth / distance) : vec_of(0, 0, depth);
	x->overlapping |= distance < a + b;
	x->strain += depth * depth / (smaller * smaller);

	/* Shared by volume, or thousands of small neighbours would throw a large sphere about. */
	const double ratio = moves ? a / b : 0;
	const double share = 1 / (1 + ratio * ratio * ratio);
	x->push[pair.a] = vec_add_scaled(x->push[pair.a], apart, share);
	blame(x, pair.a, depth);
	if (moves) {
		x->push[pair.b] = vec_add_scaled(x->push[pair.b], apart, share - 1);
		blame(x, pair.b, depth);
	}
}

static void push_from_wall(struct relaxer *x, struct near_wall near)
{
	const struct ccp_walls *walls = &x->state->view->walls;
	const enum ccp_wall_shape shape = (enum ccp_wall_shape)walls->shape[near.wall];
	const union ccp_wall_size *size = &walls->size[near.wall];
	const double radius = x->state->ball[near.row].reach;
	const double margin = PLACE_MARGIN * radius;
	const vec3 local = place_in_wall_axes(walls, near.wall, x->state->ball[near.row].centre);
	const quat turn = walls->orientation[near.wall];
	if (shape == CCP_SHAPED)
		push_from(x, near.row, place_region_touch(near.region, near.wall, local, radius, margin),
		          turn);
	else if (wall_near_faces(shape, size, local, radius + margin))
		for (int face = 0; face < wall_faces(shape); face++)
			push_from(x, near.row, wall_touch(shape, size, face, local, radius), turn);
}

static void find_pushes(struct relaxer *x)
{
	const struct place_state *state = x->state;
	x->strain = 0;
	x->overlapping = false;
	for (size_t i = 0; i < x->pair_count; i++) {
		const struct ccp_pair pair = x->pairs[i];
		if (pair.b < state->ball_count) {
			push_pair(x, pair, &state->ball[pair.b], true);
			continue;
		}
		const struct place_obstacle *fixed = &state->fixed.list[pair.b - state->ball_count];
		if (fixed->shape_row < 0)
			push_pair(x, pair, &fixed->ball, false);
		else
			push_from_shape(x, pair.a, fixed);
	}
	for (size_t i = 0; i < x->near_count; i++)
		push_from_wall(x, x->near[i]);
}

/* The box that pushing keeps centres in. */
static struct ccp_box pen_of(const struct place_region *region, double radius)
{
	const struct ccp_box range = place_range(region, radius);
	const vec3 margin = vec_scale(vec_of(1, 1, 1), PLACE_MARGIN * radius);
	const vec3 open = vec_scale(vec_sub(vec_of(1, 1, 1), region->closed), CCP_NEVER);
	const vec3 inset =
		vec_sub(vec_min(margin, vec_scale(vec_sub(range.high, range.low), 0.1)), open);
	return (struct ccp_box){vec_add(range.low, inset), vec_sub(range.high, inset)};
}

static vec3 penned(const struct place_job *job, const struct ccp_box *pen, vec3 to, double radius)
{
	const struct place_region *region = job->region;
	const double excess = vec_dot(region->up, to) + radius - job->ceiling;
	if (excess > 0)
		to = vec_add_scaled(to, region->up, -excess);
	to = place_region_pull(region, to, radius);
	return period_wrap(&region->view->world.period, vec_min(vec_max(to, pen->low), pen->high));
}

/* Where a step takes a sphere that must stay in its region. At an opening of the walls it is turned
 * back, since one that stuck there could never get clear. */
static vec3 confined(const struct place_job *job, const struct ccp_box *pen, struct ccp_ball ball,
                     vec3 step)
{
	const struct place_region *region = job->region;
	const bool is_box = region->fill->zone.outer_radius == 0 && region->fill->inside_count == 0 &&
	                    region->solids.count == 0;
	vec3 to = penned(job, pen, vec_add(ball.centre, step), ball.reach);
	if (is_box || place_region_holds(region, to, ball.reach))
		return to;
	const vec3 inwards = place_region_inwards(region, ball.centre, ball.reach);
	step = vec_add_scaled(part_across(step, inwards), inwards, vec_length(step) / 2);
	to = penned(job, pen, vec_add(ball.centre, step), ball.reach);
	return place_region_holds(region, to, ball.reach) ? to : ball.centre;
}

/* Returns whether a sphere has left its skin. */
static bool move_job(struct relaxer *x, const struct place_job *job)
{
	const struct ccp_period *period = &x->state->view->world.period;
	struct ccp_box pen = pen_of(job->region, job->radius);
	double radius = job->radius;
	bool strayed = false;
	for (size_t row = job->first; row < job->first + job->count; row++) {
		struct ccp_ball *ball = &x->state->ball[row];
		if (ball->reach != radius) {
			radius = ball->reach;
			pen = pen_of(job->region, radius);
		}
		vec3 step = vec_add_scaled(vec_scale(x->step[row], MOMENTUM), x->push[row], GAIN);
		const double length = vec_length(step);
		if (length > LONGEST_STEP * radius)
			step = vec_scale(step, LONGEST_STEP * radius / length);
		const vec3 to = confined(job, &pen, *ball, step);
		x->step[row] = period_apart(period, ball->centre, to);
		x->push[row] = vec_of(0, 0, 0);
		ball->centre = to;
		strayed |= vec_length(period_apart(period, x->searched_at[row], to)) > SKIN * radius;
	}
	return strayed;
}

static void shake(struct relaxer *x, struct place_job *job)
{
	for (size_t row = job->first; row < job->first + job->count; row++) {
		const double reach = LONGEST_STEP * x->state->ball[row].reach;
		x->step[row].x = ccp_random_between(&job->random, -reach, reach);
		x->step[row].y = ccp_random_between(&job->random, -reach, reach);
		x->step[row].z = ccp_random_between(&job->random, -reach, reach);
	}
}

static bool relax(struct relaxer *x, struct ccp_error *err)
{
	double strain_before = (double)INFINITY;
	bool strayed = true;
	for (size_t sweep = 0;; sweep++) {
		if (strayed && !find_neighbours(x))
			return CCP_FAIL_MEMORY(err);
		find_pushes(x);
		if (!x->overlapping)
			return true;
		const bool checking = sweep % SWEEPS_A_CHECK == 0;
		const bool jammed = checking && !(x->strain < STALLED * strain_before);
		if (jammed && sweep * x->state->moving.count >
		                  (x->state->strain ? MOVES_BEFORE_EVICTING : MOVES_WITH_SHAKING))
			return false;
		if (checking)
			strain_before = jammed ? (double)INFINITY : x->strain;
		strayed = false;
		for (size_t j = 0; j < x->state->started; j++) {
			if (jammed)
				shake(x, &x->state->jobs[j]);
			strayed |= move_job(x, &x->state->jobs[j]);
		}
	}
}

bool place_relax(struct place_state *state, struct ccp_error *err)
{
	const size_t rows = state->ball_count;
	struct ccp_pool pool = {0};
	struct relaxer x = {state};
	x.push = ccp_pool_take_zeroed(&pool, rows, sizeof *x.push);
	x.step = ccp_pool_take_zeroed(&pool, rows, sizeof *x.step);
	x.searched_at = ccp_pool_take(&pool, rows, sizeof *x.searched_at);
	const bool relaxed = pool.failed ? CCP_FAIL_MEMORY(err) : relax(&x, err);
	x.blaming = !relaxed && state->strain && err->status == CCP_OK;
	if (x.blaming) {
		memset(state->strain, 0, rows * sizeof *state->strain);
		find_pushes(&x);
	}
	free(x.pairs);
	free(x.near);
	ccp_pool_release(&pool);
	return relaxed;
}
