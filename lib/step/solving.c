#include "step/solving.h"

#include "frame/views.h"

#include <inttypes.h>

#define AT(member) offsetof(struct ccp_solving, member)

const struct ccp_option ccp_solving_options[] = {
	{"history", 0, CCP_OPTION_TEXT, AT(history_path), "FILE",
     "write each iteration's residual and objective to FILE, as CSV"},
	{"strict", 0, CCP_OPTION_FLAG, AT(strict), NULL,
     "stop with status 3 when a solve falls short of the tolerance"},
	{0},
};

bool ccp_solving_open(struct ccp_solving *solving, struct ccp_error *err)
{
	if (!solving->history_path)
		return true;
	if (ccp_sink_open(&solving->history, solving->history_path, err) &&
	    ccp_history_header(&solving->history, err))
		return true;
	return ccp_sink_close(&solving->history, err);
}

bool ccp_solving_step(struct ccp_frame *frame, struct ccp_device *device, void *context,
                      struct ccp_error *err)
{
	struct ccp_solving *solving = context;
	struct ccp_sink *history = solving->history_path ? &solving->history : NULL;
	struct ccp_outcome outcome = {0};
	if (!ccp_solve(frame, device, &solving->config, history, err) ||
	    (history && !ccp_sink_commit(history, err)))
		return false;
	solving->solves++;
	if (!ccp_outcome_of(frame, &outcome) || outcome.converged)
		return true;

	if (solving->shortfalls++ == 0 || outcome.residual > solving->worst_residual) {
		solving->worst_residual = outcome.residual;
		solving->worst_step = frame->step + 1;
	}
	if (solving->strict)
		ccp_error_set(err, CCP_UNCONVERGED,
		              "step %" PRId64 ": not converged: the residual is %.3g after %" PRId64
		              " iterations",
		              frame->step + 1, outcome.residual, outcome.iterations);
	return !solving->strict;
}

void ccp_solving_close(struct ccp_solving *solving, const char *program, struct ccp_error *err)
{
	if (solving->history_path)
		ccp_sink_close(&solving->history, err);
	if (solving->shortfalls && err->status == CCP_OK)
		fprintf(stderr,
		        "%s: warning: %" PRId64 " of %" PRId64 " solves did not converge (worst residual "
		        "%.3g, in step %" PRId64 "); raise --max-iter or --tol\n",
		        program, solving->shortfalls, solving->solves, solving->worst_residual,
		        solving->worst_step);
}
