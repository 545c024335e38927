#include "step/stepper.h"

#include "base/clock.h"
#include "collide/collide.h"
#include "frame/views.h"
#include "integrate/integrate.h"

#include <inttypes.h>

/* Adds the time since `*since` to `*total`, and passes `ok` through. */
static bool timed(bool ok, double *since, double *total)
{
	const double now = ccp_seconds();
	*total += now - *since;
	*since = now;
	return ok;
}

bool ccp_stepper_step(struct ccp_stepper *stepper, struct ccp_frame *frame, struct ccp_error *err)
{
	double since = ccp_seconds();
	double *seconds = stepper->seconds;
	struct ccp_outcome outcome = {0};
	if (!timed(ccp_collide(frame, err), &since, &seconds[0]) ||
	    !timed(ccp_assemble(frame, &stepper->assemble, err), &since, &seconds[1]) ||
	    !timed(ccp_solving_step(frame, &stepper->solving, err), &since, &seconds[2]) ||
	    !timed(ccp_integrate(frame, err), &since, &seconds[3]))
		return false;
	ccp_outcome_of(frame, &outcome);
	stepper->steps++;
	stepper->contacts += (int64_t)ccp_rows(frame, CCP_CONTACTS);
	stepper->iterations += outcome.iterations;
	return true;
}

void ccp_stepper_print_timing(const struct ccp_stepper *stepper, const char *program, FILE *out)
{
	const double *seconds = stepper->seconds;
	fprintf(out,
	        "%s: steps=%" PRId64 " collide=%.6f assemble=%.6f solve=%.6f integrate=%.6f "
	        "contacts=%" PRId64 " iterations=%" PRId64 "\n",
	        program, stepper->steps, seconds[0], seconds[1], seconds[2], seconds[3],
	        stepper->contacts, stepper->iterations);
}
