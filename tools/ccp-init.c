#include "scene/builtin.h"
#include "scene/inputs.h"
#include "step/io.h"

#include <stdio.h>
#include <stdlib.h>

struct config {
	bool list, inputs;
	const char *print;
	struct ccp_scene_source scene;
};

static const struct ccp_option options[] = {
	{"list", 0, CCP_OPTION_FLAG, offsetof(struct config, list), NULL,
     "list the built-in scenes, a line each"},
	{"print", 0, CCP_OPTION_TEXT, offsetof(struct config, print), "NAME",
     "write a built-in scene's YAML, to copy and change"},
	{"inputs", 0, CCP_OPTION_FLAG, offsetof(struct config, inputs), NULL,
     "list the scene's params and files as CSV, and make no frame"},
	CCP_SCENE_FILE_OPTION(offsetof(struct config, scene.files)),
	CCP_SCENE_ENCODING_OPTION(offsetof(struct config, scene.encoding)),
	{0},
};

static void describe(const struct config *config, const char *output, struct ccp_error *err)
{
	struct ccp_sink sink;
	if (ccp_sink_open(&sink, output, err)) {
		if (config->list)
			ccp_builtin_list(&sink, err);
		else if (config->print)
			ccp_builtin_print(&sink, config->print, err);
		else
			ccp_scene_list_inputs(&sink, &config->scene, err);
	}
	ccp_sink_close(&sink, err);
}

static void initialise(const struct ccp_command *command, const struct config *config,
                       const struct ccp_io *io, struct ccp_error *err)
{
	struct ccp_writer writer = {0};
	struct ccp_frame frame = {0};
	struct ccp_names warnings = {0};
	if (!ccp_io_open_writer(io, &writer, err))
		return;
	const bool loaded = ccp_scene_load(&frame, &config->scene, NULL, &warnings, err);
	for (size_t i = 0; i < warnings.count; i++)
		fprintf(stderr, "%s: warning: %s\n", command->name, warnings.texts[i]);
	if (loaded)
		ccp_write(&writer, &frame, err);
	ccp_names_free(&warnings);
	ccp_frame_free(&frame);
	ccp_sink_close(&writer.sink, err);
}

int main(int argc, char **argv)
{
	struct config config = {0};
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-init",
		.summary = "make the first frame from a scene",
		.operands = "SCENE [name=value...]",
		.example = "ccp-init sediment count=1000 mu=0.5 > bed.ccp",
		.max_operands = -1,
		.groups = {{options, &config},
	               {ccp_output_options, &io},
	               {ccp_compress_options, &io},
	               {ccp_thread_options, &io}},
	};
	if (!ccp_tool_start(&command, &io, argc, argv, &err))
		return ccp_error_report(command.name, &err);

	if (command.operand_count > 0) {
		config.scene.name = command.operand[0];
		config.scene.overrides = command.operand + 1;
		config.scene.override_count = (size_t)command.operand_count - 1;
	}
	if (config.list + (config.print != NULL) + (command.operand_count > 0) != 1)
		ccp_error_set(&err, CCP_USAGE,
		              "expected one of SCENE, --list and --print NAME (see --help)");
	else if (config.scene.name && !config.inputs)
		initialise(&command, &config, &io, &err);
	else
		describe(&config, io.output, &err);
	free(config.scene.files.list);
	return ccp_error_report(command.name, &err);
}
