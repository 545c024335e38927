#include "step/resume.h"

#include "frame/locate.h"
#include "frame/views.h"

#include <inttypes.h>

struct scan {
	struct ccp_resumption *result;
	const struct ccp_resume_request *request;
	const struct ccp_schedule *schedule;
	const struct ccp_crew *crew;
	struct ccp_reader reader;
	struct ccp_frame last;
	int64_t input_step, first_step, previous_step;
	uint64_t whole; /* frames */
	struct ccp_voucher voucher;
	uint64_t replay_from, last_start, last_end; /* offsets of whole frames */
	bool off_schedule; /* the previous frame was, which only the last may be */
};

static bool lies_past_the_end(const struct scan *scan, const struct ccp_frame *frame)
{
	const struct ccp_schedule *schedule = scan->schedule;
	const double time_before = frame->time - ccp_world_of(frame).time_step;
	return scan->result->finished ||
	       (schedule->steps && frame->step - scan->input_step > schedule->steps) ||
	       ccp_schedule_time_is_up(schedule, frame->step - 1, time_before);
}

static bool check_place(const struct scan *scan, const struct ccp_frame *frame,
                        struct ccp_error *err)
{
	const char *name = scan->reader.source.name;
	const int64_t every = scan->schedule->every;
	const int64_t previous = scan->previous_step;
	if (frame->step <= previous)
		return CCP_FAIL(err,
		                "%s does not continue this input: step %" PRId64
		                " does not come after step %" PRId64,
		                name, frame->step, previous);
	if (lies_past_the_end(scan, frame))
		return CCP_FAIL(err, "%s holds step %" PRId64 ", which is past the end of this run", name,
		                frame->step);
	if (scan->off_schedule)
		return CCP_FAIL(err,
		                "%s has another schedule: this command would not write its step %" PRId64,
		                name, previous);
	if (every && (frame->step - 1) / every != previous / every)
		return CCP_FAIL(err, "%s has another schedule: it lacks step %" PRId64, name,
		                (previous / every + 1) * every);
	return true;
}

static bool check_record(struct scan *scan, const struct ccp_frame *first, struct ccp_error *err)
{
	const struct ccp_crew *crew = scan->crew;
	const struct ccp_resume_request *request = scan->request;
	struct ccp_error own = {0};
	scan->first_step = first->step;
	scan->result->first = ccp_crew_fingerprint(crew, first);
	if (crew->leads)
		scan->voucher = ccp_origin_vouch(request->origin, scan->result->first, request->sink, &own);
	crew->add(crew->context, (uint64_t *)&scan->voucher, sizeof scan->voucher / sizeof(uint64_t));
	return crew->agree(crew->context, &own, err);
}

static bool take_frame(struct scan *scan, struct ccp_frame *frame, struct ccp_error *err)
{
	struct ccp_resumption *result = scan->result;
	if (!check_place(scan, frame, err))
		return false;
	if (scan->whole++ == 0 && !check_record(scan, frame, err))
		return false;
	result->finished = ccp_schedule_ends(scan->schedule, frame->step - scan->input_step, frame,
	                                     ccp_engine_device(scan->request->engine));
	scan->previous_step = frame->step;
	scan->off_schedule = !result->finished && !ccp_schedule_writes(scan->schedule, frame->step);
	if (scan->last_end <= scan->voucher.length || !scan->voucher.length)
		scan->replay_from = scan->last_start;
	scan->last_start = scan->last_end;
	scan->last_end = scan->reader.source.offset;
	if (!scan->off_schedule)
		result->kept_bytes = (off_t)scan->last_end;
	ccp_frame_free(&scan->last);
	scan->last = *frame;
	*frame = (struct ccp_frame){0};
	return true;
}

/* A kill leaves part of a frame, and a power cut zeros or old blocks. Those can go, but not an
 * intact frame behind them, which this run may never make again. */
static bool excuse_tail(struct scan *scan, struct ccp_error *fault)
{
	const struct ccp_crew *crew = scan->crew;
	const char *path = scan->request->path;
	if (!ccp_crew_any(crew, scan->reader.truncated || scan->reader.damaged))
		return false;
	uint64_t tail = crew->leads ? ccp_tail_of(scan->request->sink->claim, scan->last_end) : 0;
	crew->add(crew->context, &tail, 1);
	scan->result->torn = tail == CCP_TAIL_DEBRIS;
	if (tail == CCP_TAIL_HAS_FRAMES) {
		*fault = (struct ccp_error){0};
		ccp_error_set(fault, CCP_FAILED,
		              "%s, frame %" PRIu64 ": damaged, and whole frames follow; to give them up, "
		              "truncate the file to %" PRIu64 " bytes",
		              path, scan->whole + 1, scan->last_end);
	}
	return scan->result->torn;
}

static bool read_output(struct scan *scan, struct ccp_error *err)
{
	const struct ccp_crew *crew = scan->crew;
	if (!crew->open_reader(crew->context, &scan->reader, scan->request->path, err))
		return false;
	struct ccp_frame frame = {0};
	struct ccp_error fault = {0};
	while (!ccp_crew_any(crew, !ccp_read(&scan->reader, &frame, &fault)) && err->status == CCP_OK &&
	       take_frame(scan, &frame, err))
		continue;
	ccp_frame_free(&frame);
	ccp_source_close(&scan->reader.source);
	return err->status == CCP_OK &&
	       (excuse_tail(scan, &fault) || crew->agree(crew->context, &fault, err));
}

static bool leads_to(const struct scan *scan, struct ccp_frame *frame, int64_t step,
                     uint64_t fingerprint, struct ccp_error *err)
{
	return ccp_engine_replay(scan->request->engine, frame, step, err) &&
	       (ccp_crew_fingerprint(scan->crew, frame) == fingerprint ||
	        CCP_FAIL(err,
	                 "%s does not continue this run: its step %" PRId64 " comes of another input, "
	                 "other options, or a build or machine that rounds otherwise",
	                 scan->request->path, step));
}

static bool read_again(const struct scan *scan, struct ccp_frame *frame, struct ccp_error *err)
{
	const struct ccp_crew *crew = scan->crew;
	struct ccp_reader reader;
	if (!crew->open_reader(crew->context, &reader, scan->request->path, err))
		return false;
	const bool ok = ccp_source_seek(&reader.source, scan->replay_from, err) &&
	                ccp_crew_read(crew, &reader, frame, err);
	ccp_source_close(&reader.source);
	return ok;
}

/* Replays what the record does not vouch for, and spoils the input. Without one, the steps to the
 * first frame test the input, and those to the last test options that only matter later, as
 * friction does once the bodies have landed. */
static bool check_by_replay(const struct scan *scan, struct ccp_frame *input, struct ccp_error *err)
{
	if (!scan->voucher.is_same &&
	    !leads_to(scan, input, scan->first_step, scan->result->first, err))
		return false;
	return (scan->voucher.is_same && scan->last_end <= scan->voucher.length) || scan->whole == 1 ||
	       (read_again(scan, input, err) &&
	        leads_to(scan, input, scan->last.step, ccp_crew_fingerprint(scan->crew, &scan->last),
	                 err));
}

bool ccp_resume(struct ccp_resumption *resumption, const struct ccp_resume_request *request,
                struct ccp_frame *frame, struct ccp_error *err)
{
	const struct ccp_crew *crew = request->crew;
	struct ccp_claim *output = request->sink->claim;
	*resumption = (struct ccp_resumption){0};
	if (!ccp_crew_any(crew, crew->leads && output->file.st_size > 0))
		return err->status == CCP_OK;
	if (crew->leads)
		output->may_be_input = true;
	struct scan scan = {resumption,
	                    request,
	                    request->schedule,
	                    crew,
	                    .input_step = frame->step,
	                    .previous_step = frame->step};
	if (read_output(&scan, err) && scan.last_end > 0 && check_by_replay(&scan, frame, err)) {
		ccp_frame_free(frame);
		*frame = scan.last;
	} else {
		ccp_frame_free(&scan.last);
	}
	return err->status == CCP_OK;
}
