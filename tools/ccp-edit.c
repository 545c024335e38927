#include "edit/edit.h"
#include "scene/scene.h"
#include "step/inputs.h"

#include <stdlib.h>
#include <string.h>

struct request {
	struct ccp_edits edits;
	struct ccp_texts scenes;
	const char *time_step, *encoding;
	bool last, keys;
	struct ccp_names warnings;
};

#define AT(member) offsetof(struct request, member)

static const struct ccp_option options[] = {
	{"add", 0, CCP_OPTION_TEXTS, AT(scenes), "SCENE",
     "add a scene, whose params any other name=value sets"},
	CCP_SCENE_FILE_OPTION(AT(edits.scene_files)),
	CCP_SCENE_ENCODING_OPTION(AT(encoding)),
	{"remove-wall", 0, CCP_OPTION_TEXTS, AT(edits.remove_walls), "NAME", "remove a wall"},
	{"remove", 0, CCP_OPTION_TEXTS, AT(edits.remove), "NAME",
     "remove the inlet, outlet, bodies, joint, wall or assembly of that name"},
	{"remove-above", 0, CCP_OPTION_TEXTS, AT(edits.remove_above), "Z",
     "remove the bodies whose centres are above that height"},
	{"remove-below", 0, CCP_OPTION_TEXTS, AT(edits.remove_below), "Z", "or below it"},
	{"remove-inside", 0, CCP_OPTION_TEXTS, AT(edits.remove_inside), "BOX",
     "or in the box between two corners, X,Y,Z,X,Y,Z"},
	{"stop", 0, CCP_OPTION_FLAG, AT(edits.stop), NULL, "bring every body to rest"},
	{"reset-clock", 0, CCP_OPTION_FLAG, AT(edits.reset_clock), NULL,
     "make this step 0 and time 0, and count at inlets and outlets from here"},
	{"time-step", 0, CCP_OPTION_TEXT, AT(time_step), "H", "the same as time_step=H"},
	{"last", 0, CCP_OPTION_FLAG, AT(last), NULL, "take only the input's last frame"},
	{"keys", 0, CCP_OPTION_FLAG, AT(keys), NULL,
     "list the keys that the edited last frame has, and write no frame"},
	{0},
};

static bool edit(struct ccp_frame *frame, struct ccp_device *device, void *context,
                 struct ccp_error *err)
{
	(void)device;
	struct request *request = context;
	size_t told = request->warnings.count;
	const bool edited = ccp_edit(frame, &request->edits, &request->warnings, err);
	while (edited && told < request->warnings.count)
		fprintf(stderr, "ccp-edit: warning: %s\n", request->warnings.texts[told++]);
	return edited;
}

static void edit_last(const struct ccp_io *io, struct request *request, struct ccp_error *err)
{
	struct ccp_writer writer = {0};
	struct ccp_inputs inputs;
	struct ccp_frame frame = {0};
	if (!ccp_io_open_writer(io, &writer, err))
		return;
	if (ccp_inputs_open(&inputs, NULL, io, &writer.sink, err)) {
		while (ccp_inputs_read(&inputs, &frame, err))
			continue;
		ccp_inputs_close(&inputs);
	}
	if (err->status == CCP_OK && edit(&frame, NULL, request, err))
		ccp_write(&writer, &frame, err);
	ccp_frame_free(&frame);
	ccp_sink_close(&writer.sink, err);
}

static void list_keys(const struct ccp_io *io, struct request *request, struct ccp_error *err)
{
	struct ccp_sink sink;
	struct ccp_frame frame = {0};
	if (ccp_sink_open(&sink, io->output, err) && ccp_read_last(io->input, &frame, err) &&
	    edit(&frame, NULL, request, err))
		ccp_edit_list_keys(&sink, &frame, err);
	ccp_frame_free(&frame);
	ccp_sink_close(&sink, err);
}

static bool load_scene(const struct ccp_io *io, struct request *request, struct ccp_error *err)
{
	if (request->scenes.count == 0)
		return true;
	const char *scene = request->edits.scene = request->scenes.list[0];
	if (request->scenes.count > 1)
		return CCP_FAIL_USAGE(err,
		                      "--add takes one scene: pipe into a second ccp-edit for another");
	if (strcmp(scene, "-") == 0 && (!io->input || strcmp(io->input, "-") == 0))
		return CCP_FAIL_USAGE(err, "with --add -, the frames need -i FILE");
	request->edits.scene_text = ccp_scene_text(scene, request->encoding, err);
	return request->edits.scene_text || CCP_FAIL_MEMORY(err);
}

static void run(const struct ccp_command *command, const struct ccp_io *io, struct request *request,
                struct ccp_error *err)
{
	char *time_step = NULL;
	if (request->time_step && asprintf(&time_step, "time_step=%s", request->time_step) < 0) {
		ccp_error_set(err, CCP_FAILED, "out of memory");
		return;
	}
	bool ready = load_scene(io, request, err) &&
	             (!time_step || ccp_texts_add(&request->edits.words, time_step, err));
	for (int i = 0; ready && i < command->operand_count; i++)
		ready = ccp_texts_add(&request->edits.words, command->operand[i], err);
	if (ready && request->keys)
		list_keys(io, request, err);
	else if (ready && request->last)
		edit_last(io, request, err);
	else if (ready)
		ccp_filter(command->name, io, edit, request, err);
	free(time_step);
}

int main(int argc, char **argv)
{
	struct request request = {0};
	struct ccp_io io = {.rewrites = true};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-edit",
		.summary = "Change frames: set materials and settings, remove things, or add a scene.",
		.operands = "[KEY=VALUE...]",
		.max_operands = -1,
		.example = "ccp-edit --remove-wall plug glass.friction=0.3 < bed.ccp > open.ccp",
		.groups = {{options, &request},
	               {ccp_input_options, &io},
	               {ccp_output_options, &io},
	               {ccp_compress_options, &io},
	               {ccp_thread_options, &io}},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err))
		run(&command, &io, &request, &err);
	free(request.scenes.list);
	ccp_edits_free(&request.edits);
	ccp_names_free(&request.warnings);
	return ccp_error_report(command.name, &err);
}
