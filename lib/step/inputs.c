#include "step/inputs.h"

#include "step/in_place.h"

static bool writes_frames(const struct ccp_inputs *inputs)
{
	return inputs->sink->claim->is_for_frames;
}

bool ccp_inputs_open(struct ccp_inputs *inputs, const struct ccp_command *command,
                     const struct ccp_io *io, struct ccp_sink *sink, struct ccp_error *err)
{
	*inputs = (struct ccp_inputs){.paths = &io->input, .count = 1, .opened = 1, io, sink};
	if (command && command->operand_count > 0) {
		if (io->input)
			return CCP_FAIL_USAGE(err, "give the input as -i FILE or as operands, not both");
		inputs->paths = (const char *const *)command->operand;
		inputs->count = (size_t)command->operand_count;
	}
	/* A later file is claimed now, since the first commit would replace it before it was read. */
	for (size_t i = 0; i < inputs->count; i++) {
		if (writes_frames(inputs))
			ccp_in_place_allow(sink, inputs->paths[i]);
		if (!ccp_claim_input(inputs->paths[i], err))
			return false;
	}
	return ccp_reader_open(&inputs->reader, inputs->paths[0], err);
}

static bool spare_input(const struct ccp_inputs *inputs, const struct ccp_frame *frame,
                        struct ccp_error *err)
{
	uint64_t frames = inputs->frames;
	if (writes_frames(inputs) && inputs->reader.frames == 1 &&
	    ccp_source_is_stream(&inputs->reader.source)) {
		const struct ccp_crew alone = ccp_crew_of_one();
		frames = ccp_in_place_recognise(inputs->sink, inputs->io->output, &alone, frame);
	}
	return inputs->io->rewrites || ccp_in_place_check(inputs->sink, frames, err);
}

bool ccp_inputs_read(struct ccp_inputs *inputs, struct ccp_frame *frame, struct ccp_error *err)
{
	while (!ccp_read(&inputs->reader, frame, err)) {
		if (err->status != CCP_OK || inputs->opened == inputs->count)
			return false;
		ccp_inputs_close(inputs);
		if (!ccp_reader_open(&inputs->reader, inputs->paths[inputs->opened++], err))
			return false;
	}
	inputs->frames++;
	return spare_input(inputs, frame, err);
}

void ccp_inputs_close(struct ccp_inputs *inputs)
{
	ccp_source_close(&inputs->reader.source);
}

bool ccp_sum_up_frames(const struct ccp_command *command, const struct ccp_io *io,
                       ccp_report_function *report, ccp_summary_function *summary, void *context,
                       struct ccp_error *err)
{
	struct ccp_sink sink;
	struct ccp_inputs inputs;
	struct ccp_frame frame = {0};
	if (ccp_sink_open(&sink, io->output, err) &&
	    ccp_inputs_open(&inputs, command, io, &sink, err)) {
		while (ccp_inputs_read(&inputs, &frame, err) && report(&frame, &sink, context, err) &&
		       (summary || ccp_sink_commit(&sink, err)))
			continue;
		if (summary && err->status == CCP_OK)
			summary(&sink, context, err);
		ccp_inputs_close(&inputs);
	}
	ccp_frame_free(&frame);
	return ccp_sink_close(&sink, err);
}

bool ccp_report_frames(const struct ccp_command *command, const struct ccp_io *io,
                       ccp_report_function *report, void *context, struct ccp_error *err)
{
	return ccp_sum_up_frames(command, io, report, NULL, context, err);
}
