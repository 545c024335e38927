#include "integrate/integrate.h"
#include "step/io.h"
#include "step/shortfall.h"

#include <stdlib.h>

struct watch {
	double since; /* the earliest time of a frame */
	struct ccp_error shortfall;
};

static bool integrate(struct ccp_frame *frame, struct ccp_device *device, void *context,
                      struct ccp_error *err)
{
	struct watch *watch = context;
	watch->since = fmin(watch->since, frame->time);
	if (!ccp_integrate(frame, device, err))
		return false;
	watch->shortfall.status = CCP_OK;
	ccp_shortfall_of_inlets(frame, watch->since, &watch->shortfall);
	return true;
}

int main(int argc, char **argv)
{
	struct ccp_io io = {0};
	struct watch watch = {HUGE_VAL};
	bool strict = false;
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-integrate",
		.summary = "Move the bodies of each solved frame, run its inlets and outlets, and advance "
				   "its clock.",
		.example = "ccp-collide < bed.ccp | ccp-assemble | ccp-solve | ccp-integrate > next.ccp",
		.groups = {{ccp_strict_options, &strict}, CCP_STAGE_GROUPS(&io)},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err))
		ccp_filter(command.name, &io, integrate, &watch, &err);
	/* ccp-loop gives that warning itself. */
	ccp_shortfall_report(getenv(CCP_IN_LOOP) ? NULL : command.name, &watch.shortfall, strict, &err);
	return ccp_error_report(command.name, &err);
}
