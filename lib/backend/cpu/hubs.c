#include "backend/cpu/schedule.h"
#include "backend/hub.h"

#include <stdlib.h>

#define NO_HUB UINT32_MAX

/* The copy that is being filled. */
struct filling {
	size_t block, contacts;
};

struct splitter {
	struct ccp_schedule *schedule;
	uint32_t *hub_of; /* for bodies and walls */
	struct filling *filling;
};

static bool find_hubs(struct splitter *p, const struct ccp_problem *problem)
{
	struct ccp_schedule *s = p->schedule;
	uint32_t *degree = p->hub_of;
	for (size_t c = 0; c < problem->contacts; c++) {
		degree[problem->rows[c].a]++;
		degree[problem->rows[c].b]++;
	}
	s->hubs = ccp_pool_take(&s->pool, 2 * problem->contacts / HUB_MOST_UNSPLIT, sizeof *s->hubs);
	for (uint32_t row = 0; s->hubs && row < s->first_copy; row++) {
		const bool is_hub = row < s->bodies && degree[row] > HUB_MOST_UNSPLIT;
		p->hub_of[row] = is_hub ? (uint32_t)s->hub_count : NO_HUB;
		if (is_hub)
			s->hubs[s->hub_count++] = (struct ccp_hub){.body = row};
	}
	return s->hubs != NULL;
}

/* Returns the copy's number within its hub, or the row of anything else. */
static uint32_t join(struct splitter *p, uint32_t row, size_t block)
{
	if (p->hub_of[row] == NO_HUB)
		return row;
	struct ccp_hub *hub = &p->schedule->hubs[p->hub_of[row]];
	struct filling *filling = &p->filling[p->hub_of[row]];
	if (hub->copies == 0 || filling->block != block || filling->contacts == HUB_MOST_A_COPY) {
		hub->copies++;
		*filling = (struct filling){.block = block};
	}
	filling->contacts++;
	return hub->copies - 1;
}

/* A hub's copy lives in the block of the body that it touches. */
static struct ccp_pair home_of(const struct splitter *p, struct ccp_pair rows)
{
	if (p->hub_of[rows.a] != NO_HUB)
		return (struct ccp_pair){rows.b, rows.b};
	if (p->hub_of[rows.b] != NO_HUB && rows.a < p->schedule->bodies)
		return (struct ccp_pair){rows.a, rows.a};
	return rows;
}

static uint32_t first_copy_of(const struct splitter *p, uint32_t row)
{
	return p->hub_of[row] == NO_HUB ? 0 : p->schedule->hubs[p->hub_of[row]].first_copy;
}

static void make_copies(struct splitter *p, const struct ccp_problem *problem,
                        struct ccp_pair *ends, struct ccp_pair *homes)
{
	struct ccp_schedule *s = p->schedule;
	for (size_t c = 0; c < problem->contacts; c++) {
		homes[c] = home_of(p, problem->rows[c]);
		ends[c].a = join(p, problem->rows[c].a, ccp_block_of(s, homes[c].b));
		ends[c].b = join(p, problem->rows[c].b, ccp_block_of(s, homes[c].b));
	}
	for (size_t h = 0; h < s->hub_count; h++) {
		s->hubs[h].first_copy = (uint32_t)s->first_blank;
		s->first_blank += s->hubs[h].copies;
	}
	for (size_t c = 0; c < problem->contacts; c++) {
		ends[c].a += first_copy_of(p, problem->rows[c].a);
		ends[c].b += first_copy_of(p, problem->rows[c].b);
	}
	s->ends = ends;
}

bool ccp_schedule_split_hubs(struct ccp_schedule *schedule, const struct ccp_problem *problem,
                             struct ccp_pair *homes)
{
	struct splitter p = {.schedule = schedule,
	                     .hub_of = calloc(schedule->first_copy, sizeof *p.hub_of)};
	struct ccp_pair *ends = ccp_pool_take(&schedule->pool, problem->contacts, sizeof *ends);
	if (p.hub_of && ends && find_hubs(&p, problem))
		p.filling = ccp_alloc(schedule->hub_count, sizeof *p.filling);
	const bool ok = p.filling && schedule->first_copy + 2 * problem->contacts <= UINT32_MAX;
	if (ok)
		make_copies(&p, problem, ends, homes);
	free(p.hub_of);
	free(p.filling);
	return ok;
}
