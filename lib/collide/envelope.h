/* How far each body may stray from its free path during the step.
 *
 * A body's margin is small unless something touches it on the way. Then it may be stopped, or
 * shoved at a share of the other's speed, and it may shove its neighbours in turn. */
#pragma once

#include "base/memory.h"
#include "frame/views.h"

/* Compares as one integer, margin first, so threads can raise it in any order. */
union ccp_shove {
	struct {
		float mass;   /* the heaviest body behind the shove */
		float margin; /* in radii of the shoved body */
	};
	uint64_t bits;
};

struct ccp_envelope {
	struct ccp_bodies bodies;
	double time_step;
	double sag; /* h²g: what gravity alone changes in a step's travel */
	vec3 *travel;
	double *margin;
	union ccp_shove *shove, *next_shove;
	uint8_t *shoved; /* by the last hop */
	struct ccp_pool pool;
};

/* Every body starts with its least margin. */
bool ccp_envelope_open(struct ccp_envelope *envelope, const struct ccp_frame *frame);
void ccp_envelope_close(struct ccp_envelope *envelope);

/* How far the body's spin could carry it if its surface were stopped. */
double ccp_envelope_spin_travel(const struct ccp_envelope *envelope, size_t body);

/* Something of that mass moves `push` into a body. Threads may call this at once. */
void ccp_envelope_push(struct ccp_envelope *envelope, size_t body, double push, float mass);

/* Makes the pushes so far take effect. Returns whether any margin grew. */
bool ccp_envelope_hop(struct ccp_envelope *envelope);

/* Against a wall a wide margin costs little, so there it has no limit. */
static inline double ccp_envelope_wall_margin(const struct ccp_envelope *envelope, size_t body)
{
	return (double)envelope->shove[body].margin * envelope->bodies.radius[body];
}

static inline double ccp_envelope_least_margin(const struct ccp_envelope *envelope, size_t body)
{
	return 1e-3 * envelope->bodies.radius[body] + envelope->sag;
}
