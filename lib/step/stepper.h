/* The four stages in one process. */
#pragma once

#include "assemble/assemble.h"
#include "collide/collide.h"
#include "step/solving.h"

/* Start from zeros, and open and close `solving` and `device`. */
struct ccp_stepper {
	struct ccp_collide_config collide;
	struct ccp_assemble_config assemble;
	struct ccp_solving solving;
	struct ccp_device device;
	bool timing; /* wait for the device after each stage, so that the seconds are its own */

	int64_t steps, contacts, iterations; /* totals, for --timing */
	double seconds[4];
};

#define CCP_STEPPER_GROUPS(stepper)                                                                \
	{ccp_collide_options, &(stepper)->collide, &(stepper)->collide.given},                         \
		{ccp_assemble_options, &(stepper)->assemble, &(stepper)->assemble.given},                  \
		CCP_SOLVING_GROUPS(&(stepper)->solving)

/* One whole step. After a failure the frame is fit only to be freed. */
bool ccp_stepper_step(struct ccp_stepper *stepper, struct ccp_frame *frame, struct ccp_error *err);

/* Its parts, for another order of the stages. The first adds the time since `*since` to a stage's,
 * and passes `ok` through. The second ends a step. */
bool ccp_stepper_clock(struct ccp_stepper *stepper, size_t stage, double *since, bool ok);
void ccp_stepper_count(struct ccp_stepper *stepper, const struct ccp_frame *frame);

void ccp_stepper_print_timing(const struct ccp_stepper *stepper, const char *program, FILE *out);
