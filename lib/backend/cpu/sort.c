#include "backend/cpu/sort.h"

#include "base/memory.h"
#include "base/threads.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_DIGIT = 11, FEW = 48, LEAST_PART = 4096 };

static void insertion_sort(uint64_t *keys, size_t count, uint64_t mask)
{
	for (size_t i = 1; i < count; i++) {
		const uint64_t key = keys[i];
		size_t at = i;
		for (; at > 0 && (keys[at - 1] & mask) > (key & mask); at--)
			keys[at] = keys[at - 1];
		keys[at] = key;
	}
}

struct pass {
	const uint64_t *from;
	uint64_t *to;
	size_t count, parts, digits;
	unsigned shift;
	uint32_t *places; /* a row of `digits` for each part */
};

static struct ccp_span part_of(const struct pass *p, size_t part)
{
	return (struct ccp_span){p->count * part / p->parts, p->count * (part + 1) / p->parts};
}

static void count_digits(struct pass p, size_t part)
{
	const struct ccp_span span = part_of(&p, part);
	uint32_t *counts = memset(p.places + part * p.digits, 0, p.digits * sizeof *counts);
	for (size_t i = span.begin; i < span.end; i++)
		counts[p.from[i] >> p.shift & (p.digits - 1)]++;
}

static void counts_to_places(struct pass p)
{
	uint32_t next = 0;
	for (size_t digit = 0; digit < p.digits; digit++) {
		for (size_t part = 0; part < p.parts; part++) {
			const uint32_t count = p.places[part * p.digits + digit];
			p.places[part * p.digits + digit] = next;
			next += count;
		}
	}
}

static void deal(struct pass p, size_t part)
{
	const struct ccp_span span = part_of(&p, part);
	uint32_t *places = p.places + part * p.digits;
	for (size_t i = span.begin; i < span.end; i++)
		p.to[places[p.from[i] >> p.shift & (p.digits - 1)]++] = p.from[i];
}

static void sort_by_digit(struct pass p)
{
#pragma omp parallel if (p.parts > 1)
	{
#pragma omp for schedule(static)
		for (size_t part = 0; part < p.parts; part++)
			count_digits(p, part);
#pragma omp single
		counts_to_places(p);
#pragma omp for schedule(static) nowait
		for (size_t part = 0; part < p.parts; part++)
			deal(p, part);
	}
}

static void copy_back(struct pass p, uint64_t *keys)
{
	CCP_PARALLEL_TASKS(p.parts)
	for (size_t part = 0; part < p.parts; part++) {
		const struct ccp_span span = part_of(&p, part);
		memcpy(keys + span.begin, p.from + span.begin, (span.end - span.begin) * sizeof *keys);
	}
}

bool ccp_sort(uint64_t *keys, size_t count, unsigned low, unsigned high)
{
	if (high <= low)
		return true;
	if (count <= FEW) {
		insertion_sort(keys, count, UINT64_MAX >> (64 - (high - low)) << low);
		return true;
	}
	const size_t threads = (size_t)omp_get_max_threads();
	const size_t parts = count / LEAST_PART < threads ? count / LEAST_PART : threads;
	struct pass p = {.from = keys, .count = count, .parts = parts ? parts : 1, .shift = low};
	struct ccp_pool pool = {0};
	uint64_t *spare = ccp_pool_take(&pool, count, sizeof *spare);
	p.places = ccp_pool_take(&pool, p.parts << WIDEST_DIGIT, sizeof *p.places);
	const bool ok = !pool.failed;

	for (unsigned left = (high - low + WIDEST_DIGIT - 1) / WIDEST_DIGIT; ok && left; left--) {
		const unsigned bits = (high - p.shift) / left;
		p.digits = (size_t)1 << bits;
		p.to = p.from == keys ? spare : keys;
		sort_by_digit(p);
		p.from = p.to;
		p.shift += bits;
	}
	if (p.from != keys)
		copy_back(p, keys);
	ccp_pool_release(&pool);
	return ok;
}
