#include "step/solving.h"

#include "frame/read.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define AT(member) offsetof(struct ccp_solving, member)

const struct ccp_option ccp_solving_options[] = {
	{"history", 0, CCP_OPTION_TEXT, AT(history_path), "FILE",
     "write a row of figures for each iteration to FILE, as CSV"},
	{"reference", 0, CCP_OPTION_TEXT, AT(reference_path), "FRAME",
     "a file with the same problem solved, for the velocity error in --history"},
	{0},
};

bool ccp_solving_open(struct ccp_solving *solving, struct ccp_error *err)
{
	struct ccp_history *history = &solving->history;
	if (!solving->history_path)
		return !solving->reference_path || CCP_FAIL_USAGE(err, "--reference needs --history");
	history->reference = solving->reference_path ? &solving->reference : NULL;
	if (ccp_sink_open(&history->sink, solving->history_path, err) &&
	    (!history->reference || ccp_read_last(solving->reference_path, &solving->reference, err)))
		return true;
	ccp_frame_free(&solving->reference);
	return ccp_sink_close(&history->sink, err);
}

/* The bytes of its header and of its whole rows before `step`; 0 if it is no history. */
static off_t rows_before(FILE *file, int64_t step)
{
	char *line = NULL;
	size_t capacity = 0;
	off_t kept = 0;
	for (ssize_t size = 0;
	     (size = getline(&line, &capacity, file)) > 0 && line[size - 1] == '\n' &&
	     (kept ? strtoll(line, NULL, 10) < step : strstr(line, "step,iteration,") == line);)
		kept += size;
	free(line);
	return kept;
}

bool ccp_solving_resume(struct ccp_solving *solving, int64_t step, struct ccp_error *err)
{
	struct ccp_sink *sink = &solving->history.sink;
	FILE *file = sink->target ? fopen(sink->target, "re") : NULL;
	if (!file)
		return true;
	const off_t kept = rows_before(file, step);
	fclose(file);
	solving->history_has_header = kept > 0;
	return kept == 0 || ccp_sink_reopen(sink, kept, err);
}

static const char *advice(const struct ccp_outcome *outcome)
{
	switch (outcome->shortfall) {
	case CCP_STALLED:
		return "the solver stalled: try another, or raise --tol";
	case CCP_DIVERGED:
		return "the iterations diverged: N may not be positive semidefinite";
	case CCP_INFEASIBLE:
		return "the problem is infeasible, or nearly so: no likely speeds would part its contacts";
	default:
		return "raise --max-iter or --tol";
	}
}

static void diagnose(struct ccp_solving *solving, const struct ccp_frame *frame)
{
	const struct ccp_outcome *worst = &solving->worst;
	if (worst->shortfall == CCP_CONTRADICTED)
		snprintf(solving->diagnosis, sizeof solving->diagnosis,
		         "joint '%.80s' fights other joints, motors or contacts, and was made to give way",
		         ccp_name(frame, ccp_view_of(frame).joints.name[worst->joint]));
	else
		snprintf(solving->diagnosis, sizeof solving->diagnosis, "%s", advice(worst));
}

/* A fight between motors is always the first thing to mend. */
static bool is_worse(const struct ccp_outcome *outcome, const struct ccp_outcome *worst)
{
	return worst->shortfall != CCP_CONTRADICTED &&
	       (outcome->shortfall == CCP_CONTRADICTED || outcome->residual > worst->residual);
}

bool ccp_solving_step(struct ccp_frame *frame, struct ccp_device *device, void *context,
                      struct ccp_error *err)
{
	struct ccp_solving *solving = context;
	struct ccp_history *history =
		solving->history_path && !solving->is_replay ? &solving->history : NULL;
	if (history && !solving->history_has_header && !ccp_history_header(history, err))
		return false;
	solving->history_has_header |= history != NULL;
	return ccp_solve(frame, device, &solving->config, history, err) &&
	       (!history || ccp_sink_commit(&history->sink, err)) &&
	       ccp_solving_judge(solving, frame, err);
}

bool ccp_solving_judge(struct ccp_solving *solving, const struct ccp_frame *frame,
                       struct ccp_error *err)
{
	struct ccp_outcome outcome = {0};
	solving->solves += !solving->is_replay;
	if (solving->is_replay || !ccp_outcome_of(frame, &outcome) || outcome.converged)
		return true;

	if (solving->shortfalls++ == 0 || is_worse(&outcome, &solving->worst)) {
		solving->worst = outcome;
		solving->worst_step = frame->step + 1;
		diagnose(solving, frame);
	}
	if (solving->strict)
		ccp_error_set(err, CCP_UNCONVERGED,
		              "step %" PRId64 ": not converged: the residual is %.3g after %" PRId64
		              " iterations; %s",
		              frame->step + 1, outcome.residual, outcome.iterations, solving->diagnosis);
	return !solving->strict;
}

void ccp_solving_close(struct ccp_solving *solving, const char *program, struct ccp_error *err)
{
	if (solving->history_path)
		ccp_sink_close(&solving->history.sink, err);
	ccp_frame_free(&solving->reference);
	if (program && solving->shortfalls && err->status == CCP_OK)
		fprintf(stderr,
		        "%s: warning: %" PRId64 " of %" PRId64 " solves did not converge (worst residual "
		        "%.3g, in step %" PRId64 "); %s\n",
		        program, solving->shortfalls, solving->solves, solving->worst.residual,
		        solving->worst_step, solving->diagnosis);
}
