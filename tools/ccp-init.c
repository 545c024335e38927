#include "scene/builtin.h"
#include "scene/scene.h"
#include "step/io.h"

#include <stdio.h>

struct config {
	bool list;
	const char *print, *encoding;
};

static const struct ccp_option options[] = {
	{"list", 0, CCP_OPTION_FLAG, offsetof(struct config, list), NULL,
     "list the built-in scenes, a line each"},
	{"print", 0, CCP_OPTION_TEXT, offsetof(struct config, print), "NAME",
     "write a built-in scene's YAML, to copy and change"},
	CCP_SCENE_ENCODING_OPTION(offsetof(struct config, encoding)),
	{0},
};

static void describe(const struct config *config, const char *output, struct ccp_error *err)
{
	struct ccp_sink sink;
	if (ccp_sink_open(&sink, output, err)) {
		if (config->list)
			ccp_builtin_list(&sink, err);
		else
			ccp_builtin_print(&sink, config->print, err);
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
	const struct ccp_scene_source source = {command->operand[0], NULL, command->operand + 1,
	                                        (size_t)command->operand_count - 1, config->encoding};
	const bool loaded = ccp_scene_load(&frame, &source, NULL, &warnings, err);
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

	if (config.list + (config.print != NULL) + (command.operand_count > 0) != 1)
		ccp_error_set(&err, CCP_USAGE,
		              "expected one of SCENE, --list and --print NAME (see --help)");
	else if (command.operand_count > 0)
		initialise(&command, &config, &io, &err);
	else
		describe(&config, io.output, &err);
	return ccp_error_report(command.name, &err);
}
