#define CCP_SINGLE
#include "collide/shoves.h"

#include "backend/cpu/columns.h"
#include "collide/bins.h"
#include "physics/passage.h"

/* Which links need work cannot be predicted. They are listed without branching, this many at a
 * time, and the list is then worked through. */
enum { RUN = 256, WORD = 64 };

/* An overlap of this many least margins is more than stepping leaves behind. */
enum { DEEP = 4 };

/* Half of b's path less half of a's, but the sum of their fourth values. The difference is taken in
 * double, so floats hold it as well far from the origin as near it. */
CCP_INLINE wide_quad relative_half(const struct ccp_path *paths, uint64_t link, size_t half)
{
	const wide_quad a = load_quad((const double *)&paths[ccp_link_body(link)] + 4 * half);
	const wide_quad b = load_quad((const double *)&paths[ccp_link_other(link)] + 4 * half);
	return b + (wide_quad){-1, -1, -1, 1} * a;
}

CCP_INLINE void relative_halves(const struct ccp_path *paths, const uint64_t *links, size_t half, lane v[4])
{
	wide_quad quads[LANES];
	CCP_UNROLL
	for (int k = 0; k < LANES; k++)
		quads[k] = relative_half(paths, links[k], half);
	quads_to_lanes(quads, v);
}

/* A bit for each link whose bodies do so to each other. */
struct effects {
	unsigned push, squeeze;
};

CCP_INLINE struct effects measure_lanes(const struct ccp_path *paths, const uint64_t *links,
                                        float *room, float *push)
{
	lane v[8];
	relative_halves(paths, links, 0, v);
	relative_halves(paths, links, 1, v + 4);

	const struct triple travel = {v[4], v[5], v[6]};
	const lane least_margins = v[7];
	const struct triple apart = {v[0], v[1], v[2]};
	const lane rooms = passage_room(apart, travel, v[3]);
	const lane pushes = triple_length(travel);
	lane_store(room, rooms);
	lane_store(push, pushes);
	return (struct effects){lane_less_bits(rooms, least_margins) &
	                            lane_less_bits(least_margins, pushes),
	                        lane_less_bits(triple_length(apart), v[3] - DEEP * least_margins)};
}

CCP_INLINE void push_each_other(const struct ccp_envelope *e, uint64_t link, float push)
{
	ccp_envelope_push(e, ccp_link_body(link), push, 0, (float)e->bodies.mass[ccp_link_other(link)]);
	ccp_envelope_push(e, ccp_link_other(link), push, 0, (float)e->bodies.mass[ccp_link_body(link)]);
}

CCP_INLINE void mark_squeezed(const struct ccp_envelope *e, uint64_t link)
{
	__atomic_store_n(&e->squeezed[ccp_link_body(link)], 1, __ATOMIC_RELAXED);
	__atomic_store_n(&e->squeezed[ccp_link_other(link)], 1, __ATOMIC_RELAXED);
}

/* Takes up to WORD links. */
CCP_INLINE void measure_word(const struct ccp_envelope *e, const uint64_t *links, size_t count,
                             float *room)
{
	uint64_t padded[WORD + LANES];
	float rooms[WORD];
	float pushes[WORD];
	uint64_t pushing = 0;
	uint64_t squeezing = 0;
	memcpy(padded, links, count * sizeof *links);
	memset(padded + count, 0, LANES * sizeof *links);
	for (size_t k = 0; k < count; k += LANES) {
		const struct effects effects = measure_lanes(e->path, padded + k, rooms + k, pushes + k);
		pushing |= (uint64_t)effects.push << k;
		squeezing |= (uint64_t)effects.squeeze << k;
	}
	memcpy(room, rooms, count * sizeof *room);

	const uint64_t present = UINT64_MAX >> (WORD - count);
	for (pushing &= present; pushing; pushing &= pushing - 1)
		push_each_other(e, links[__builtin_ctzll(pushing)], pushes[__builtin_ctzll(pushing)]);
	for (squeezing &= present; squeezing; squeezing &= squeezing - 1)
		mark_squeezed(e, links[__builtin_ctzll(squeezing)]);
}

static void measure(const struct ccp_envelope *envelope, const uint64_t *links, size_t count,
                    float *room)
{
	size_t k = 0;
	for (; k + WORD <= count; k += WORD)
		measure_word(envelope, links + k, WORD, room + k);
	if (k < count)
		measure_word(envelope, links + k, count - k, room + k);
}

CCP_INLINE float above_zero(float value)
{
	return value > 0 ? value : 0;
}

/* However light a touch, friction can turn a body by a share of the speed at which it passes. */
CCP_INLINE float drag(const float *travel, uint32_t from, uint32_t to)
{
	const float share = 0.3F;
	return share * above_zero(travel[to] - travel[from]);
}

CCP_INLINE size_t may_widen(float push, float room, float margin)
{
	return (size_t)((push > above_zero(room)) & (push - room > margin));
}

/* Lists the links that have a body with something to pass on. Returns how many. */
static size_t list_stirred(const float *pushes, const uint64_t *links, size_t count, uint16_t *list)
{
	size_t listed = 0;
#pragma GCC unroll 4
	for (size_t k = 0; k < count; k++) {
		uint32_t a = 0;
		uint32_t b = 0;
		memcpy(&a, &pushes[ccp_link_body(links[k])], sizeof a);
		memcpy(&b, &pushes[ccp_link_other(links[k])], sizeof b);
		list[listed] = (uint16_t)k;
		listed += (a | b) != 0;
	}
	return listed;
}

static void pass_on_run(const struct ccp_envelope *e, const float *pushes, const uint64_t *links,
                        size_t count, const float *room)
{
	uint16_t stirred[RUN + 1];
	const size_t stirred_count = list_stirred(pushes, links, count, stirred);

	/* An entry is twice a link's place, plus 1 if the push goes from its second body. */
	const float *margin = e->margin;
	const float *travel = e->travel;
	uint16_t busy[2 * RUN + 1];
	size_t busy_count = 0;
	for (size_t i = 0; i < stirred_count; i++) {
		const size_t k = stirred[i];
		const uint32_t a = ccp_link_body(links[k]);
		const uint32_t b = ccp_link_other(links[k]);
		busy[busy_count] = (uint16_t)(2 * k);
		busy_count += may_widen(pushes[a], room[k], margin[b] - drag(travel, a, b));
		busy[busy_count] = (uint16_t)(2 * k + 1);
		busy_count += may_widen(pushes[b], room[k], margin[a] - drag(travel, b, a));
	}
	for (size_t i = 0; i < busy_count; i++) {
		const size_t k = busy[i] / 2;
		const uint64_t link = busy[i] % 2 ? links[k] << 32 | links[k] >> 32 : links[k];
		const uint32_t from = ccp_link_body(link);
		const uint32_t to = ccp_link_other(link);
		const float clear = above_zero(room[k]);
		ccp_envelope_push(e, to, pushes[from] - clear, clear - room[k] + drag(travel, from, to), e->mass_behind[from]);
	}
}

static void pass_on(const struct ccp_envelope *envelope, const float *pushes, const uint64_t *links,
                    size_t count, const float *room)
{
	for (size_t k = 0; k < count; k += RUN)
		pass_on_run(envelope, pushes, links + k, count - k < RUN ? count - k : RUN, room + k);
}

const struct ccp_shove_passes CCP_FOR_ISA(ccp_shove_passes) = {measure, pass_on};
