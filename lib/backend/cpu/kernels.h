/* The inner loops of the CPU back end: one table for each precision and instruction set.
 *
 * A record is eight reals: a body's velocity, 1 / mass, its rim velocity, radius² / inertia. */
#pragma once

#include "backend/cpu/isa.h"
#include "backend/cpu/schedule.h"

enum { CCP_RECORD = 8, CCP_HANDLES_A_RECORD = 4 };

struct ccp_iterate {
	void *impulses; /* three reals a slot */
	void *records;
};

/* The problem as the kernels have laid it out. */
struct ccp_layout {
	const struct ccp_problem *problem;
	struct ccp_schedule schedule;
	struct ccp_pair_batch {
		uint32_t a[CCP_BATCH], b[CCP_BATCH]; /* handles of records */
	} * ends;
	void *contacts; /* a struct contact a slot */
	void *shifts;   /* one real a slot, if asked for */
	struct ccp_iterate iterates[CCP_MOST_ITERATES];
	void *seen; /* the records of y, for `descend` */
};

enum { CCP_IMPULSE_REALS = 3 };

typedef void ccp_packer(const struct ccp_layout *layout, size_t task, const vec3 *start);

struct ccp_kernels {
	size_t real_size, contact_reals;

	/* Over one task's batches. The packers put `start`, or zeros, in iterate 0. The first two need
	 * the coefficients in its records. */
	ccp_packer *pack;
	ccp_packer *reload;     /* of rows that are packed: only r, the friction and the bounds */
	ccp_packer *load_start; /* only what the finishers need */
	void (*sweep)(const struct ccp_layout *layout, size_t task, const struct ccp_update *update,
	              struct ccp_sums *sums);
	void (*descend)(const struct ccp_layout *layout, size_t task, const struct ccp_update *update,
	                struct ccp_sums *sums);
	void (*respond)(const struct ccp_layout *layout, size_t task, int iterate);
	void (*shift)(const struct ccp_layout *layout, size_t task, int iterate);
	void (*measure)(const struct ccp_layout *layout, size_t task, int iterate,
	                struct ccp_measure *sums);

	/* Over records. */
	void (*stop_bodies)(const struct ccp_layout *layout, void *records, struct ccp_span bodies);
	void (*stop_copies)(const struct ccp_layout *layout, void *records);
	void (*average_copies)(const struct ccp_layout *layout, void *records);
	void (*extrapolate)(void *to, const void *from, const void *behind, double momentum,
	                    struct ccp_span records);
	/* Twice the kinetic energy of a − b. */
	double (*energy)(const void *a, const void *b, struct ccp_span records);
};

/* The way out of either precision, in double. */
struct ccp_finishers {
	/* Writes a task's impulses to the solution, and applies them to records of doubles. */
	void (*commit)(const struct ccp_layout *layout, size_t task, const void *impulses, bool single,
	               vec3 *solution, void *records);
	/* Takes contacts in the problem's own order. */
	void (*measure)(const struct ccp_problem *problem, const vec3 *impulses, const void *records,
	                struct ccp_span contacts, struct ccp_measure *sums);
};

CCP_DECLARE_FOR_ISAS(const struct ccp_kernels, ccp_single_kernels);
CCP_DECLARE_FOR_ISAS(const struct ccp_kernels, ccp_double_kernels);
CCP_DECLARE_FOR_ISAS(const struct ccp_finishers, ccp_finishers);
CCP_DECLARE_FOR_ISAS(const struct ccp_kernels, ccp_rigid_single_kernels);
CCP_DECLARE_FOR_ISAS(const struct ccp_kernels, ccp_rigid_double_kernels);
CCP_DECLARE_FOR_ISAS(const struct ccp_finishers, ccp_rigid_finishers);
