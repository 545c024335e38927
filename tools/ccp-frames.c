#include "step/select.h"

struct request {
	struct ccp_selection selection;
	bool hash;
	uint32_t compress_given;
};

#define AT(member) offsetof(struct request, member)

static const struct ccp_option options[] = {
	{"first", 0, CCP_OPTION_FLAG, AT(selection.first), NULL, "select the first frame"},
	{"last", 0, CCP_OPTION_FLAG, AT(selection.last), NULL, "select the last frame"},
	{"every", 0, CCP_OPTION_INTEGER, AT(selection.every), "K",
     "select the frames whose step K divides", .min = 1},
	{"step", 0, CCP_OPTION_INTEGER, AT(selection.step), "N", "select the frames of step N"},
	{"verify", 0, CCP_OPTION_FLAG, AT(selection.read_all), NULL,
     "read and check every frame without listing it; the exit status is the answer"},
	{"hash", 0, CCP_OPTION_FLAG, AT(hash), NULL,
     "print a hash of each frame's content, which ignores compression, instead of the frame"},
	{0},
};

static enum ccp_frame_action action_for(const struct request *request, const struct ccp_io *io)
{
	if (request->hash)
		return CCP_HASH_FRAMES;
	if (ccp_selection_is_given(&request->selection) || request->compress_given || io->output)
		return CCP_COPY_FRAMES;
	return request->selection.read_all ? CCP_ONLY_READ_FRAMES : CCP_LIST_FRAMES;
}

int main(int argc, char **argv)
{
	struct request request = {.selection.step = -1};
	struct ccp_io io = {.rewrites = true};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-frames",
		.summary = "List frames, or select, verify, hash or recompress them.",
		.operands = "[FILE...]",
		.max_operands = -1,
		.example = "ccp-frames --last run.ccp -o final.ccp",
		.groups = {{options, &request},
	               {ccp_input_options, &io},
	               {ccp_output_options, &io},
	               {ccp_compress_options, &io, &request.compress_given},
	               {ccp_thread_options, &io}},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err))
		ccp_select_frames(&command, &io, &request.selection, action_for(&request, &io), &err);
	return ccp_error_report(command.name, &err);
}
