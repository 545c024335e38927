/* The CPU back end's state. */
#pragma once

#include "backend/cpu/border.h"

struct ccp_cpu {
	struct ccp_layout layout;
	const struct ccp_kernels *kernels;
	const struct ccp_kernels *packed_by; /* those whose rows `layout.contacts` holds, or NULL */
	bool is_last;                        /* as the solve was requested */
	struct ccp_pool pool;                /* of the solve; that of the schedule lasts for all */
	struct ccp_border border;
	bool backwards; /* flips with every pass */
	/* One of each for every task, to be added up in order. */
	struct ccp_sums *sums;
	struct ccp_measure *measures;
};

/* Zeroes the records of walls and blanks, and stops the hubs' copies. */
void ccp_cpu_clear_extras(const struct ccp_layout *layout, const struct ccp_kernels *kernels,
                          void *records);

/* Frees the records of all iterates, and the impulses of all but `kept`, which may be -1. */
void ccp_cpu_drop_iterates(struct ccp_layout *layout, int kept);
void ccp_cpu_drop_rows(struct ccp_cpu *cpu);

struct ccp_measure ccp_measures_add(const struct ccp_measure *parts, size_t count);

bool ccp_cpu_survey(const struct ccp_problem *problem, struct ccp_survey *total);
bool ccp_cpu_peek(void *device, int iterate, vec3 *impulses);
bool ccp_cpu_finish(void *device, int iterate, struct ccp_solution *solution);
