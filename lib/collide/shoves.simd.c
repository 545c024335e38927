#include "collide/shoves.h"

#include "backend/cpu/transpose.h"
#include "collide/bins.h"
#include "physics/passage.h"

/* Which links need work cannot be predicted. They are listed without branching, this many at a
 * time, and the list is then worked through. */
enum { RUN = 256 };

CCP_INLINE lane path_signs(void)
{
	lane signs = lane_of(1);
	CCP_UNROLL
	for (int i = 0; i < LANES; i++)
		signs[i] = i % 4 < 3 ? -1 : 1;
	return signs;
}

/* Returns a bit for each link whose bodies push each other. */
CCP_INLINE unsigned measure_lanes(const struct ccp_path *paths, const uint64_t *links, float *room,
                                  float *push)
{
	uint32_t a[LANES];
	uint32_t b[LANES];
	CCP_UNROLL
	for (int k = 0; k < LANES; k++) {
		a[k] = handle_of(ccp_link_body(links[k]));
		b[k] = handle_of(ccp_link_other(links[k]));
	}
	lane v[PILE];
	CCP_UNROLL
	for (int k = 0; k < PILE; k++)
		v[k] = pile_load((const real *)paths, b, k) +
		       path_signs() * pile_load((const real *)paths, a, k);
	pile_to_lanes(v);

	const struct triple travel = {v[4], v[5], v[6]};
	const lane least_margins = v[7];
	const lane rooms = passage_room((struct triple){v[0], v[1], v[2]}, travel, v[3]);
	const lane pushes = triple_length(travel);
	for (int k = 0; k < LANES; k++) {
		room[k] = (float)rooms[k];
		push[k] = (float)pushes[k];
	}
	return lane_less_bits(rooms, least_margins) & lane_less_bits(least_margins, pushes);
}

static void measure_run(const struct ccp_envelope *e, const uint64_t *links, size_t count,
                        float *room)
{
	uint64_t padded[RUN + LANES];
	float rooms[RUN];
	float pushes[RUN];
	uint64_t pushing[RUN / 64] = {0};
	memcpy(padded, links, count * sizeof *links);
	memset(padded + count, 0, LANES * sizeof *links); /* body 0 with itself, which pushes nothing */
	for (size_t k = 0; k < count; k += LANES)
		pushing[k / 64] |= (uint64_t)measure_lanes(e->path, padded + k, rooms + k, pushes + k)
		                   << k % 64;
	memcpy(room, rooms, count * sizeof *room);

	for (size_t word = 0; word < RUN / 64; word++) {
		for (uint64_t bits = pushing[word]; bits; bits &= bits - 1) {
			const size_t k = word * 64 + (size_t)__builtin_ctzll(bits);
			const uint32_t a = ccp_link_body(links[k]);
			const uint32_t b = ccp_link_other(links[k]);
			ccp_envelope_push(e, a, pushes[k], (float)e->bodies.mass[b]);
			ccp_envelope_push(e, b, pushes[k], (float)e->bodies.mass[a]);
		}
	}
}

static void measure(const struct ccp_envelope *envelope, const uint64_t *links, size_t count,
                    float *room)
{
	for (size_t k = 0; k < count; k += RUN)
		measure_run(envelope, links + k, count - k < RUN ? count - k : RUN, room + k);
}

static void pass_on_run(const struct ccp_envelope *e, const float *pushes, const uint64_t *links,
                        size_t count, const float *room)
{
	const float *margin = e->margin;
	uint16_t busy[RUN];
	size_t busy_count = 0;
	for (size_t k = 0; k < count; k++) {
		const uint32_t a = ccp_link_body(links[k]);
		const uint32_t b = ccp_link_other(links[k]);
		const float to_a = pushes[b] - margin[a];
		const float to_b = pushes[a] - margin[b];
		busy[busy_count] = (uint16_t)k;
		busy_count += (to_a > to_b ? to_a : to_b) > (room[k] > 0 ? room[k] : 0);
	}
	/* A body pushes by less than its own margin, so a push can matter in one direction only. */
	for (size_t i = 0; i < busy_count; i++) {
		const size_t k = busy[i];
		const uint32_t a = ccp_link_body(links[k]);
		const uint32_t b = ccp_link_other(links[k]);
		const uint32_t from = margin[a] > margin[b] ? a : b;
		ccp_envelope_push(e, a ^ b ^ from, pushes[from] - (room[k] > 0 ? room[k] : 0),
		                  e->mass_behind[from]);
	}
}

static void pass_on(const struct ccp_envelope *envelope, const float *pushes, const uint64_t *links,
                    size_t count, const float *room)
{
	for (size_t k = 0; k < count; k += RUN)
		pass_on_run(envelope, pushes, links + k, count - k < RUN ? count - k : RUN, room + k);
}

const struct ccp_shove_passes CCP_FOR_ISA(ccp_shove_passes) = {measure, pass_on};
