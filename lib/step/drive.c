#include "step/drive.h"

#include "base/memory.h"
#include "base/signals.h"
#include "frame/locate.h"
#include "measure/rest.h"
#include "step/checkpoint.h"
#include "step/in_place.h"
#include "step/progress.h"
#include "step/resume.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct stop {
	int number;
	const char *name;
} stops[] = {{SIGINT, "SIGINT"},
             {SIGTERM, "SIGTERM"},
             {SIGUSR1, "SIGUSR1"},
             {SIGHUP, "SIGHUP"},
             {SIGXCPU, "SIGXCPU"}};

struct run {
	const struct ccp_engine *engine;
	const struct ccp_schedule *schedule;
	const struct ccp_io *io;
	const struct ccp_crew *crew;
	struct ccp_writer writer;
	struct ccp_origin origin;
	struct ccp_resumption resumption;
	struct ccp_checkpoint checkpoint;
	struct ccp_frame frame;
	double start;                  /* the input's time */
	int64_t taken;                 /* steps since the input */
	int64_t good_step;             /* the last that did not fail */
	int64_t unwritten;             /* good steps since the last frame in the output */
	const struct stop *stop;       /* the signal that ends the run, once the crew has heard of it */
	bool is_recorded, is_in_place; /* the output, as all the crew know it */
	bool is_stage;                 /* of ccp-loop */
	bool has_written, is_fetched;  /* any frame; the latest */
	bool engine_is_open;
	struct ccp_error loss;            /* why the last good step could not be kept */
	struct ccp_error unrested, unfed; /* shortfalls */
};

/* Only the crew's leader has the output open. */
static bool leader_does(bool (*task)(struct run *, struct ccp_error *), struct run *run,
                        struct ccp_error *err)
{
	struct ccp_error own = {0};
	if (run->crew->leads)
		task(run, &own);
	return run->crew->agree(run->crew->context, &own, err);
}

/* No reader would get past the broken frame to the new ones. */
static bool check_appendable(const struct ccp_sink *sink, struct ccp_error *err)
{
	if (sink->committed <= 0)
		return true;
	const struct ccp_frame_place place = ccp_frame_locate(sink->claim, &(struct ccp_frame){0});
	return place.frames == 0 || place.bytes == (uint64_t)sink->committed ||
	       CCP_FAIL(err, "the output is appended to a file that does not end with a whole frame: "
	                     "use --resume, or copy its whole frames with ccp-frames");
}

static bool open_output(struct run *run, struct ccp_error *err)
{
	struct ccp_sink *sink = &run->writer.sink;
	if (!run->crew->open_writer(run->io, &run->writer, err))
		return false;
	if (!run->engine->make_input) {
		ccp_in_place_allow(sink, run->io->input);
		/* `>> INPUT` loses nothing, since the input is read to its end first. */
		sink->claim->may_be_input |= !sink->target && (fcntl(sink->fd, F_GETFL) & O_APPEND) &&
		                             ccp_claim_is_file(sink->claim, run->io->input);
	}
	return check_appendable(sink, err) || ccp_sink_close(sink, err);
}

static bool close_output(struct run *run, struct ccp_error *err)
{
	return ccp_sink_close(&run->writer.sink, err);
}

static bool check_resumable(struct run *run, struct ccp_error *err)
{
	const struct ccp_sink *sink = &run->writer.sink;
	if (!sink->target)
		return CCP_FAIL_USAGE(err, "--resume needs -o with an ordinary file");
	return !sink->replace_at_close ||
	       CCP_FAIL_USAGE(err, "--resume counts from the input, so -o must name another file");
}

static bool may_start(struct run *run, struct ccp_error *err)
{
	return !run->schedule->resume || leader_does(check_resumable, run, err);
}

static bool read_input(struct run *run, struct ccp_error *err)
{
	const struct ccp_crew *crew = run->crew;
	struct ccp_sink *sink = &run->writer.sink;
	struct ccp_reader reader;
	if (!crew->open_reader(crew->context, &reader, run->io->input, err))
		return false;
	const bool is_piped = ccp_crew_any(crew, ccp_source_is_stream(&reader.source));
	if (ccp_reader_skip_to_last(&reader, err))
		while (ccp_crew_read(crew, &reader, &run->frame, err))
			continue;
	ccp_source_close(&reader.source);
	if (err->status != CCP_OK)
		return false;
	const uint64_t frames =
		is_piped ? ccp_in_place_recognise(sink, run->io->output, crew, &run->frame) : reader.frames;
	struct ccp_error own = {0};
	if (crew->leads)
		ccp_in_place_check(sink, frames, &own);
	return may_start(run, err) && crew->agree(crew->context, &own, err);
}

static bool check_time_left(const struct run *run, struct ccp_error *err)
{
	return !ccp_schedule_time_is_up(run->schedule, run->frame.step, run->frame.time) ||
	       CCP_FAIL(err, "the input is already at time %.9g: --until %.9g leaves no step to take",
	                run->frame.time, run->schedule->until);
}

static bool take_input(struct run *run, struct ccp_error *err)
{
	const struct ccp_engine *engine = run->engine;
	const struct ccp_sink *sink = &run->writer.sink;
	if (!may_start(run, err) ||
	    !(engine->make_input ? engine->make_input(&run->frame, engine->context, err)
	                         : read_input(run, err)) ||
	    !check_time_left(run, err))
		return false;
	run->start = run->frame.time;
	run->is_in_place = ccp_crew_any(run->crew, sink->replace_at_close);
	/* A file that is appended to keeps the record of its first run. */
	run->is_recorded = ccp_crew_any(run->crew, sink->is_file && sink->committed <= 0);
	return !run->is_recorded || ccp_origin_of(&run->origin, engine, run->crew, &run->frame, err);
}

static bool resume(struct run *run, struct ccp_error *err)
{
	const struct ccp_engine *engine = run->engine;
	const struct ccp_resume_request request = {engine,       run->crew,       run->schedule,
	                                           &run->origin, run->io->output, &run->writer.sink};
	const int64_t input_step = run->frame.step;
	if (!ccp_resume(&run->resumption, &request, &run->frame, err)) {
		ccp_error_prefix(err, "cannot resume");
		return false;
	}
	run->taken = run->frame.step - input_step;
	return !engine->stepper || run->taken == 0 || run->resumption.finished ||
	       ccp_solving_resume(&engine->stepper->solving, run->frame.step, err);
}

static bool cut_output(struct run *run, struct ccp_error *err)
{
	return ccp_sink_reopen(&run->writer.sink, run->resumption.kept_bytes, err);
}

static bool fetch(struct run *run, struct ccp_error *err)
{
	run->is_fetched = run->is_fetched || ccp_engine_fetch(run->engine, &run->frame, err);
	return run->is_fetched;
}

static void record_origin(const struct run *run, int64_t length)
{
	if (run->crew->leads)
		ccp_origin_store(&run->origin, run->resumption.first, length, &run->writer.sink);
}

static bool write_frame(struct run *run, bool is_last, struct ccp_error *err)
{
	const struct ccp_crew *crew = run->crew;
	const bool is_first = !run->has_written;
	const bool appends = run->resumption.kept_bytes > 0;
	if (!fetch(run, err))
		return false;
	run->unwritten = 0;
	if (is_last)
		ccp_sink_hasten_sync(&run->writer.sink);
	/* The old tail is cut off only when there is a frame to take its place. */
	if ((is_first && appends && !leader_does(cut_output, run, err)) ||
	    !crew->write(crew->context, &run->writer, &run->frame, err))
		return false;
	run->has_written = true;
	if (is_first && run->is_recorded) {
		if (!appends)
			run->resumption.first = ccp_crew_fingerprint(crew, &run->frame);
		record_origin(run, INT64_MAX);
	}
	return true;
}

/* A signal to any of the crew stops them all at the same step. */
static bool is_stopped(struct run *run)
{
	uint64_t heard[CCP_COUNT(stops)];
	for (size_t i = 0; i < CCP_COUNT(stops); i++)
		heard[i] = ccp_stop_signal() == stops[i].number;
	run->crew->add(run->crew->context, heard, CCP_COUNT(stops));
	for (size_t i = 0; i < CCP_COUNT(stops) && !run->stop; i++)
		if (heard[i])
			run->stop = &stops[i];
	return run->stop != NULL;
}

/* Whether a step that fails would cost an unwritten one, now or after the next. */
static bool needs_checkpoint(const struct run *run)
{
	const struct ccp_schedule *schedule = run->schedule;
	const bool next_is_written = run->taken + 1 == schedule->steps || schedule->every == 1;
	return !run->engine->fetch && !run->is_stage && !run->is_in_place && !next_is_written;
}

static bool take_step(struct run *run, struct ccp_error *err)
{
	const struct ccp_engine *engine = run->engine;
	const int64_t step = run->frame.step;
	const double time = run->frame.time;
	if (needs_checkpoint(run) &&
	    !ccp_checkpoint_renew(&run->checkpoint, engine, run->crew, &run->frame, err))
		return false;
	run->is_fetched = false;
	if (!(run->schedule->resume ? ccp_engine_step_once(engine, &run->frame, err)
	                            : engine->step(&run->frame, engine->context, err)))
		return false;
	/* Only a user's pipeline can fail this. */
	if (!run->schedule->steps && run->frame.time <= time)
		return CCP_FAIL(err,
		                "the clock did not advance from step %" PRId64
		                ", so the run would never end (is ccp-integrate missing?)",
		                step);
	run->taken++;
	run->unwritten++;
	run->good_step = run->frame.step;
	return !run->schedule->until_rest || !engine->fetch || fetch(run, err);
}

/* False with `err` clear if there is none to write. */
static bool recover_good_step(struct run *run, struct ccp_error *err)
{
	const struct ccp_engine *engine = run->engine;
	if (!engine->fetch)
		return ccp_checkpoint_recover(&run->checkpoint, engine, run->crew, &run->frame,
		                              run->good_step, err);
	if (engine->fetch(&run->frame, engine->context, err) && run->frame.step == run->good_step)
		return true;
	if (run->unwritten > 1 && !engine->undo(engine->context))
		return false;
	*err = (struct ccp_error){0};
	return run->unwritten > 1 && engine->fetch(&run->frame, engine->context, err);
}

/* An input that the output would replace is worth more than a run that has failed. */
static void keep_good_step(struct run *run, struct ccp_error *err)
{
	/* A pipeline's stages may have died of the signal that stops the run, which is then no failure.
	 */
	const bool is_excused = run->engine->fetch && is_stopped(run);
	const struct ccp_error cause = is_excused ? (struct ccp_error){0} : *err;
	if (is_excused)
		*err = cause;
	if (!run->unwritten || (!is_excused && (run->is_in_place || run->is_stage)) ||
	    !run->crew->regroup(run->crew->context))
		return;
	*err = (struct ccp_error){0};
	run->is_fetched = recover_good_step(run, err);
	if (run->is_fetched)
		write_frame(run, true, err);
	if (!is_excused) {
		run->loss = *err;
		*err = cause;
	}
}

static void step_to_the_end(struct run *run, struct ccp_error *err)
{
	const struct ccp_schedule *schedule = run->schedule;
	struct ccp_progress progress =
		ccp_progress_start(schedule, run->taken, &run->frame, run->crew->is_watched);
	for (bool ended = false; !ended && err->status == CCP_OK;) {
		const int64_t before = run->frame.step;
		if (!take_step(run, err))
			break;
		ended =
			ccp_schedule_ends(schedule, run->taken, &run->frame, ccp_engine_device(run->engine)) ||
			is_stopped(run);
		if (err->status != CCP_OK)
			break;
		ccp_progress_show(&progress, run->taken, &run->frame);
		if (ended ||
		    (run->frame.step != before && ccp_schedule_writes(schedule, run->frame.step))) {
			/* Whatever reads the frame may print on the same terminal. */
			if (!run->writer.sink.is_file)
				ccp_progress_erase(&progress);
			ended = !write_frame(run, ended, err) || is_stopped(run) || ended;
		} else {
			ccp_sink_sync(&run->writer.sink, err);
		}
	}
	ccp_progress_erase(&progress);
	if (err->status != CCP_OK)
		keep_good_step(run, err);
}

static bool load_engine(struct run *run, struct ccp_error *err)
{
	run->engine_is_open = run->engine_is_open || ccp_engine_open(run->engine, false, err);
	return run->engine_is_open && ccp_engine_load(run->engine, &run->frame, err);
}

/* From the last frame alone, so that resuming a finished run gives the same verdict. */
static void find_shortfalls(struct run *run, struct ccp_error *err)
{
	const struct ccp_schedule *schedule = run->schedule;
	if (err->status != CCP_OK || run->stop)
		return;
	run->unfed.status = CCP_OK;
	ccp_shortfall_of_inlets(&run->frame, run->start, &run->unfed);
	if (schedule->until_rest &&
	    !ccp_at_rest(&run->frame, ccp_engine_device(run->engine), schedule->rest_speed))
		ccp_error_set(&run->unrested, CCP_UNCONVERGED,
		              "the bodies had not come to rest by step %" PRId64
		              ", at time %.9g; run for longer, or raise --rest-speed",
		              run->frame.step, run->frame.time);
}

static void carry_out(struct run *run, struct ccp_error *err)
{
	if (!take_input(run, err) || (run->schedule->resume && !resume(run, err)))
		return;
	if (run->resumption.finished) {
		if (run->resumption.torn)
			leader_does(cut_output, run, err);
	} else if (load_engine(run, err)) {
		ccp_stop_catch();
		step_to_the_end(run, err);
	}
	find_shortfalls(run, err);
}

/* Whether it is a stage of ccp-loop, whose input does not end until the frame has come back. */
static bool is_stage(const struct run *run)
{
	struct stat input;
	const char *path = run->io->input;
	if (!getenv(CCP_IN_LOOP) || run->engine->make_input || (path && strcmp(path, "-") != 0))
		return false;
	/* A launcher hides where the ranks' streams lead. */
	return run->engine->crew || (run->writer.sink.is_pipe && fstat(STDIN_FILENO, &input) == 0 &&
	                             S_ISFIFO(input.st_mode));
}

/* Answers each frame with the last of a run from it. */
static void serve_as_stage(struct run *run, struct ccp_error *err)
{
	struct ccp_reader reader;
	if (run->engine->crew)
		ccp_error_set(err, CCP_USAGE, "ranks cannot be a stage of ccp-loop: use ccp-run");
	if (run->schedule->every)
		ccp_error_set(err, CCP_USAGE, "a stage of ccp-loop returns one frame a lap: drop --every");
	if (err->status != CCP_OK || !may_start(run, err) || !ccp_reader_open(&reader, NULL, err))
		return;
	while (err->status == CCP_OK && ccp_read(&reader, &run->frame, err) &&
	       check_time_left(run, err) && load_engine(run, err)) {
		run->start = reader.frames == 1 ? run->frame.time : run->start;
		run->taken = 0;
		step_to_the_end(run, err);
		find_shortfalls(run, err);
	}
	/* The stage before this one has died, and ccp-loop reports that. */
	if (reader.truncated || reader.source.offset == 0)
		*err = (struct ccp_error){0};
	ccp_source_close(&reader.source);
}

static void serve(struct run *run, struct ccp_error *err)
{
	const struct ccp_engine *engine = run->engine;
	const char *warner = run->crew->leads ? engine->program : NULL;
	if (engine->stepper && !ccp_solving_open(&engine->stepper->solving, err))
		return;
	run->is_stage = is_stage(run);
	if (run->is_stage)
		serve_as_stage(run, err);
	else
		carry_out(run, err);
	if (run->engine_is_open)
		ccp_engine_close(engine, err);
	if (engine->stepper)
		ccp_solving_close(&engine->stepper->solving, warner, err);
	/* The loop around a stage warns of inlets itself. */
	ccp_shortfall_report(run->is_stage ? NULL : warner, &run->unfed, *engine->strict, err);
	ccp_shortfall_report(warner, &run->unrested, *engine->strict, err);
}

/* A file that is the input too is replaced only if nobody has failed. */
static bool finish_output(struct run *run, struct ccp_error *err)
{
	if (run->is_recorded && run->has_written)
		record_origin(run, run->writer.sink.committed);
	ccp_sink_hasten_sync(&run->writer.sink);
	if (!run->crew->agree(run->crew->context, &(struct ccp_error){0}, err))
		return close_output(run, err);
	return leader_does(close_output, run, err);
}

/* A stage of a pipeline may have given the cause itself. */
static void report_loss(struct run *run, struct ccp_error *err)
{
	ccp_error_prefix(&run->loss, "%s%sstep %" PRId64 " is lost too", err->message,
	                 *err->message ? "; " : "", run->good_step);
	run->loss.status = err->status;
	*err = run->loss;
}

static void report_stop(const struct run *run, struct ccp_error *err)
{
	const char *name = run->stop->name;
	if (err->status == CCP_OK)
		ccp_error_set(err, CCP_FAILED, "stopped by %s at step %" PRId64, name, run->frame.step);
	else
		ccp_error_prefix(err, "stopped by %s at step %" PRId64, name, run->frame.step);
	err->status = (enum ccp_status)(CCP_SIGNALLED + run->stop->number);
}

bool ccp_drive(const struct ccp_engine *engine, const struct ccp_schedule *schedule,
               const struct ccp_io *io, struct ccp_error *err)
{
	const struct ccp_crew alone = ccp_crew_of_one();
	struct run run = {engine, schedule, io, engine->crew ? engine->crew : &alone,
	                  .writer.sink.fd = -1};
	if (!ccp_schedule_check(schedule, err) || !leader_does(open_output, &run, err))
		return false;
	serve(&run, err);
	finish_output(&run, err);
	if (run.loss.status != CCP_OK)
		report_loss(&run, err);
	if (is_stopped(&run))
		report_stop(&run, err);
	ccp_checkpoint_free(&run.checkpoint);
	ccp_frame_free(&run.frame);
	return err->status == CCP_OK;
}
