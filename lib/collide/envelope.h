/* How far each body may stray from its free path during the step.
 *
 * A body's margin is small unless something touches it on the way. Then it may be stopped, or
 * shoved at a share of the other's speed, and it may shove its neighbours in turn. */
#pragma once

#include "base/memory.h"
#include "frame/views.h"

/* A body's free path. Eight doubles, which pile_load takes at once. */
struct ccp_path {
	vec3 start;
	double radius;
	vec3 travel;
	double least_margin;
};

/* Compares as one integer, margin first, so threads can raise it in any order. */
union ccp_shove {
	struct {
		float mass; /* the heaviest body behind the shove */
		float margin;
	};
	uint64_t bits;
};

struct ccp_envelope {
	struct ccp_bodies bodies;
	double time_step;
	bool surely_tame; /* otherwise see ccp_check_runaway */
	struct ccp_path *path;
	float *travel;          /* its length */
	float *wall_clearance;  /* at most the gap to any wall; set by ccp_walls_push */
	uint8_t *squeezed;      /* whether it starts deep in another body, and so will be pushed out */
	union ccp_shove *shove; /* the greatest so far */
	float *margin, *mass_behind; /* the shove as of the last hop */
	struct ccp_pool pool;
};

/* Every body starts with its least margin. */
bool ccp_envelope_open(struct ccp_envelope *envelope, const struct ccp_frame *frame);
void ccp_envelope_close(struct ccp_envelope *envelope);

CCP_INLINE uint64_t ccp_envelope_last_shove(const struct ccp_envelope *e, size_t body)
{
	return (union ccp_shove){.mass = e->mass_behind[body], .margin = e->margin[body]}.bits;
}

/* Something of that mass moves `push` into a body, which itself runs `depth` into it. Threads may
 * call this at once. Just one call between two hops returns true: the first that widens it. */
CCP_INLINE bool ccp_envelope_push(const struct ccp_envelope *e, size_t body, float push,
                                  float depth, float mass)
{
	const float own_mass = (float)e->bodies.mass[body];
	const float stopped = push + depth < e->travel[body] ? push + depth : e->travel[body];
	/* A shove fades even along a line of light bodies pushed by a heavy one; a stop does not. */
	const float fading = 0.95F;
	const float shoved = fading * push * (mass / (mass + own_mass));
	const float heavier = mass > own_mass ? mass : own_mass;
	const union ccp_shove shove = {.mass = shoved > stopped ? heavier : own_mass,
	                               .margin = shoved > stopped ? shoved : stopped};
	uint64_t *greatest = &e->shove[body].bits;
	uint64_t seen = __atomic_load_n(greatest, __ATOMIC_RELAXED);
	while (shove.bits > seen)
		if (__atomic_compare_exchange_n(greatest, &seen, shove.bits, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
			return seen == ccp_envelope_last_shove(e, body);
	return false;
}

/* Against other bodies the margin has a limit, which bounds the contacts a body however violent the
 * scene. Against walls it needs none. */
#define CCP_WIDEST_PAIR_MARGIN 4.0 /* radii */

CCP_INLINE double ccp_envelope_pair_margin(const struct ccp_envelope *e, size_t body)
{
	return real_min((double)e->margin[body], CCP_WIDEST_PAIR_MARGIN * e->bodies.radius[body]);
}
