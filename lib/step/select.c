#include "step/select.h"

#include "formats/row.h"
#include "frame/hash.h"
#include "frame/schema.h"

#include <inttypes.h>

struct selector {
	const struct ccp_selection *selection;
	enum ccp_frame_action action;
	struct ccp_inputs inputs;
	struct ccp_writer writer;
	uint64_t matches;
	struct ccp_frame held; /* the latest match, for `last` */
	bool is_holding;
};

bool ccp_selection_is_given(const struct ccp_selection *selection)
{
	return selection->first || selection->last || selection->every > 0 || selection->step >= 0;
}

static bool matches(const struct ccp_selection *selection, int64_t step)
{
	return (selection->every == 0 || step % selection->every == 0) &&
	       (selection->step < 0 || step == selection->step);
}

/* `frame` is the one read last. */
static bool list(const struct ccp_inputs *inputs, const struct ccp_frame *frame,
                 struct ccp_row *row)
{
	static const char *const headings[] = {"index",  "step",     "time",         "stage",
	                                       "bodies", "contacts", "stored_bytes", NULL};
	if (inputs->frames == 1) {
		ccp_row_texts(row, headings);
		ccp_row_end(row);
	}
	ccp_row_integer(row, (int64_t)inputs->frames);
	ccp_row_integer(row, frame->step);
	ccp_row_real(row, frame->time);
	ccp_row_text(row, ccp_stage_names[frame->stage]);
	ccp_row_integer(row, (int64_t)ccp_rows(frame, CCP_BODIES));
	ccp_row_integer(row, (int64_t)ccp_rows(frame, CCP_CONTACTS));
	ccp_row_integer(row, (int64_t)inputs->reader.frame_bytes);
	return ccp_row_end(row);
}

static bool act(struct selector *s, const struct ccp_frame *frame, struct ccp_error *err)
{
	struct ccp_sink *sink = &s->writer.sink;
	switch (s->action) {
	case CCP_LIST_FRAMES:
		return list(&s->inputs, frame, &(struct ccp_row){.sink = sink, .err = err}) &&
		       ccp_sink_commit(sink, err);
	case CCP_HASH_FRAMES:
		return ccp_sink_print(sink, err, "%016" PRIx64 "\n", ccp_frame_hash(frame)) &&
		       ccp_sink_commit(sink, err);
	case CCP_COPY_FRAMES:
		return ccp_write(&s->writer, frame, err);
	default:
		return true;
	}
}

/* Acts on a frame, holds it back or lets it go. False means stop reading. */
static bool consider(struct selector *s, struct ccp_frame *frame, struct ccp_error *err)
{
	const struct ccp_selection *selection = s->selection;
	if (!matches(selection, frame->step))
		return true;
	if (s->matches++ == 0 && selection->first)
		return act(s, frame, err) && (selection->last || selection->read_all);
	if (!selection->last)
		return selection->first || act(s, frame, err);
	ccp_frame_free(&s->held);
	s->held = *frame;
	s->is_holding = true;
	*frame = (struct ccp_frame){0};
	return true;
}

static void select_all(struct selector *s, struct ccp_error *err)
{
	struct ccp_frame frame = {0};
	struct ccp_error reading = {0};
	while (ccp_inputs_read(&s->inputs, &frame, &reading) && consider(s, &frame, err))
		continue;
	ccp_frame_free(&frame);
	if (s->is_holding)
		act(s, &s->held, err);
	ccp_frame_free(&s->held);

	if (reading.status != CCP_OK)
		ccp_error_set(err, reading.status, "%s", reading.message);
	else if (s->matches == 0)
		ccp_error_set(err, CCP_FAILED, "no frame matches the selection, of %" PRIu64 " read",
		              s->inputs.frames);
}

bool ccp_select_frames(const struct ccp_command *command, const struct ccp_io *io,
                       const struct ccp_selection *selection, enum ccp_frame_action action,
                       struct ccp_error *err)
{
	struct selector s = {.selection = selection, .action = action, .writer.sink.fd = -1};
	const bool opened = action == CCP_COPY_FRAMES ? ccp_io_open_writer(io, &s.writer, err)
	                                              : ccp_sink_open(&s.writer.sink, io->output, err);
	if (opened && ccp_inputs_open(&s.inputs, command, io, &s.writer.sink, err)) {
		select_all(&s, err);
		ccp_inputs_close(&s.inputs);
	}
	return ccp_sink_close(&s.writer.sink, err);
}
