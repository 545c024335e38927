#include "step/stepper.h"

#include "base/clock.h"
#include "frame/views.h"
#include "integrate/integrate.h"

#include <inttypes.h>

bool ccp_stepper_clock(struct ccp_stepper *stepper, size_t stage, double *since, bool ok)
{
	const struct ccp_device *device = &stepper->device;
	if (ok && stepper->timing && device->module)
		ok = device->module->wait(device->state);
	const double now = ccp_seconds();
	stepper->seconds[stage] += now - *since;
	*since = now;
	return ok;
}

bool ccp_stepper_step(struct ccp_stepper *stepper, struct ccp_frame *frame, struct ccp_error *err)
{
	double since = ccp_seconds();
	struct ccp_device *device = &stepper->device;
	if (!ccp_stepper_clock(stepper, 0, &since,
	                       ccp_collide(frame, device, &stepper->collide, err)) ||
	    !ccp_stepper_clock(stepper, 1, &since,
	                       ccp_assemble(frame, device, &stepper->assemble, err)) ||
	    !ccp_stepper_clock(stepper, 2, &since,
	                       ccp_solving_step(frame, device, &stepper->solving, err)) ||
	    !ccp_stepper_clock(stepper, 3, &since, ccp_integrate(frame, device, err)))
		return false;
	ccp_stepper_count(stepper, frame);
	return true;
}

void ccp_stepper_count(struct ccp_stepper *stepper, const struct ccp_frame *frame)
{
	struct ccp_outcome outcome = {0};
	ccp_outcome_of(frame, &outcome);
	stepper->steps++;
	stepper->contacts += (int64_t)ccp_device_contacts(&stepper->device, frame);
	stepper->iterations += outcome.iterations;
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
