#include "step/drive.h"

#include "step/progress.h"
#include "step/resume.h"

#include <inttypes.h>

struct run {
	const struct ccp_engine *engine;
	const struct ccp_schedule *schedule;
	const struct ccp_io *io;
	struct ccp_writer writer;
	struct ccp_resumption resumption;
	struct ccp_frame frame;
	int64_t taken;      /* steps since the input */
	off_t append_after; /* the bytes of the output that stay, until the first write */
	bool engine_is_open;
};

static bool check_resumable(const struct run *run, struct ccp_error *err)
{
	const struct ccp_sink *sink = &run->writer.sink;
	if (!sink->target)
		return CCP_FAIL_USAGE(err, "--resume needs -o with an ordinary file");
	return !sink->replace_at_close ||
	       CCP_FAIL_USAGE(err, "--resume counts from the input, so -o must name another file");
}

static bool read_input(struct run *run, struct ccp_error *err)
{
	struct ccp_reader reader;
	if (!ccp_reader_open(&reader, run->io->input, err))
		return false;
	ccp_sink_guard_input(&run->writer.sink, reader.source.fd);
	if (!run->schedule->resume || check_resumable(run, err))
		while (ccp_read(&reader, &run->frame, err))
			continue;
	ccp_source_close(&reader.source);
	if (err->status != CCP_OK)
		return false;
	return !ccp_schedule_time_is_up(run->schedule, run->frame.step, run->frame.time) ||
	       CCP_FAIL(err, "the input is already at time %.9g: --until %.9g leaves no step to take",
	                run->frame.time, run->schedule->until);
}

static bool open_engine(struct run *run, struct ccp_error *err)
{
	if (!run->engine_is_open)
		run->engine_is_open = run->engine->open(run->engine->context, err);
	return run->engine_is_open;
}

/* A user's stage may grow the bodies or turn gravity, and the output then rightly differs from the
 * input. One trial step tells. */
static bool engine_changes(struct run *run, const struct ccp_identity *input, struct ccp_error *err)
{
	const struct ccp_engine *engine = run->engine;
	if (!engine->load)
		return false;
	struct ccp_frame trial = {0};
	bool changes = false;
	if (open_engine(run, err) && engine->load(&run->frame, engine->context, err) &&
	    engine->step(&trial, engine->context, err) && engine->fetch(&trial, engine->context, err)) {
		const struct ccp_identity stepped = ccp_identity_of(&trial);
		changes = ccp_identity_difference(input, &stepped) != NULL;
	}
	ccp_frame_free(&trial);
	return changes;
}

static bool check_same_run(struct run *run, struct ccp_error *err)
{
	const struct ccp_identity input = ccp_identity_of(&run->frame);
	const char *difference = ccp_identity_difference(&input, &run->resumption.first);
	return !difference || engine_changes(run, &input, err) ||
	       CCP_FAIL(err, "%s does not continue this input: they differ in %s", run->io->output,
	                difference);
}

static bool resume(struct run *run, struct ccp_error *err)
{
	struct ccp_resumption *found = &run->resumption;
	if (!ccp_resumption_find(found, run->io->output, run->schedule, &run->frame, err) ||
	    (found->found && !check_same_run(run, err))) {
		ccp_error_prefix(err, "cannot resume");
		return false;
	}
	run->append_after = found->kept_bytes;
	if (found->kept_bytes) {
		run->taken = found->last.step - run->frame.step;
		ccp_frame_free(&run->frame);
		run->frame = found->last;
		found->last = (struct ccp_frame){0};
	}
	return true;
}

/* The old tail is cut off only when there is a frame to take its place. */
static bool cut_output(struct run *run, struct ccp_error *err)
{
	const off_t length = run->append_after;
	run->append_after = 0;
	return length == 0 || (ccp_sink_close(&run->writer.sink, err) &&
	                       ccp_sink_reopen(&run->writer.sink, run->io->output, length, err));
}

static bool fetch(struct run *run, struct ccp_error *err)
{
	return !run->engine->fetch || run->engine->fetch(&run->frame, run->engine->context, err);
}

/* Only a user's pipeline can fail these. */
static bool take_step(struct run *run, struct ccp_error *err)
{
	const int64_t step = run->frame.step;
	const double time = run->frame.time;
	if (!run->engine->step(&run->frame, run->engine->context, err))
		return false;
	run->taken++;
	if (run->schedule->resume && run->frame.step - step != 1)
		return CCP_FAIL(err,
		                "--resume needs one step a lap, but step %" PRId64 " led to step %" PRId64,
		                step, run->frame.step);
	return run->schedule->steps || run->frame.time > time ||
	       CCP_FAIL(err,
	                "the clock did not advance from step %" PRId64
	                ", so the run would never end (is ccp-integrate missing?)",
	                step);
}

static bool write_frame(struct run *run, struct ccp_error *err)
{
	/* Waiting for rest has fetched the frame already. */
	return (run->schedule->until_rest || fetch(run, err)) &&
	       (!run->engine->device || ccp_device_fetch(run->engine->device, &run->frame)) &&
	       cut_output(run, err) && ccp_write(&run->writer, &run->frame, err);
}

static void step_to_the_end(struct run *run, struct ccp_error *err)
{
	const struct ccp_schedule *schedule = run->schedule;
	struct ccp_progress progress = ccp_progress_start(schedule, run->taken, &run->frame);
	for (bool ended = false; !ended;) {
		const int64_t before = run->frame.step;
		if (!take_step(run, err) || (schedule->until_rest && !fetch(run, err)))
			break;
		ended = ccp_schedule_ends(schedule, run->taken, &run->frame, run->engine->device);
		if (err->status != CCP_OK)
			break;
		ccp_progress_show(&progress, run->taken, &run->frame);
		if (ended ||
		    (run->frame.step != before && ccp_schedule_writes(schedule, run->frame.step))) {
			/* Whatever reads the frame may print on the same terminal. */
			if (!run->writer.sink.is_file)
				ccp_progress_erase(&progress);
			if (!write_frame(run, err))
				break;
		}
	}
	ccp_progress_erase(&progress);
}

static void carry_out(struct run *run, struct ccp_error *err)
{
	const struct ccp_engine *engine = run->engine;
	if (!read_input(run, err) || (run->schedule->resume && !resume(run, err)))
		return;
	if (run->resumption.finished) {
		if (run->resumption.torn)
			cut_output(run, err);
	} else if (open_engine(run, err) &&
	           (!engine->load || engine->load(&run->frame, engine->context, err))) {
		step_to_the_end(run, err);
	}
}

bool ccp_drive(const struct ccp_engine *engine, const struct ccp_schedule *schedule,
               const struct ccp_io *io, struct ccp_error *err)
{
	struct run run = {engine, schedule, io};
	if (!ccp_schedule_check(schedule, err) || !ccp_io_open_writer(io, &run.writer, err))
		return false;
	carry_out(&run, err);
	if (run.engine_is_open)
		engine->close(engine->context, err);
	ccp_frame_free(&run.frame);
	ccp_frame_free(&run.resumption.last);
	return ccp_sink_close(&run.writer.sink, err);
}
