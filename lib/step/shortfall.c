#include "step/shortfall.h"

#include "frame/splice.h"
#include "integrate/inlets.h"

#include <inttypes.h>

const struct ccp_option ccp_strict_options[] = {
	{"strict", 0, CCP_OPTION_FLAG, 0, NULL,
     "fail with status 3, instead of warning, when the result falls short", "false", CCP_STRICT},
	{0},
};

void ccp_shortfall_of_inlets(const struct ccp_frame *frame, double since,
                             struct ccp_error *shortfall)
{
	const struct ccp_inlets inlets = ccp_inlets_of(frame);
	struct ccp_frame then = *frame;
	then.time = since;
	for (size_t k = 0; k < inlets.count; k++) {
		const double until = inlets.feed[k].until;
		const bool has_closed = ccp_time_has_come(frame, until) && !ccp_time_has_come(&then, until);
		const int64_t missed = has_closed ? ccp_inlet_bodies_due(frame, &inlets, k) : 0;
		if (missed || inlets.waiting[k])
			ccp_error_set(shortfall, CCP_UNCONVERGED,
			              "inlet '%.80s' had no room: by time %.9g it placed %" PRId64
			              " bodies, and %" PRId64 " more were due; widen its region, raise its "
			              "velocity or lower its rate",
			              ccp_name(frame, inlets.name[k]), missed ? until : frame->time,
			              inlets.entered[k], missed ? missed : inlets.waiting[k]);
	}
}

void ccp_shortfall_report(const char *program, const struct ccp_error *shortfall, bool strict,
                          struct ccp_error *err)
{
	if (shortfall->status == CCP_OK || err->status != CCP_OK)
		return;
	if (strict)
		*err = *shortfall;
	else if (program)
		fprintf(stderr, "%s: warning: %s\n", program, shortfall->message);
}
