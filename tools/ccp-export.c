#include "formats/export.h"
#include "formats/tables.h"
#include "step/inputs.h"

struct request {
	const char *format, *table;
};

static const struct ccp_option options[] = {
	{"to", 0, CCP_OPTION_TEXT, offsetof(struct request, format), "FORMAT",
     "the format to write; this version has only csv (default: by the ending of -o, else csv)"},
	{"table", 0, CCP_OPTION_TEXT, offsetof(struct request, table), "NAME",
     "the table to write: bodies, contacts, walls", "bodies"},
	{0},
};

static bool report(struct ccp_frame *frame, struct ccp_sink *sink, void *csv, struct ccp_error *err)
{
	return ccp_csv_table_write(csv, frame, sink, err);
}

static void warn_of_left_out(const char *program, const char *column)
{
	struct ccp_error warning = {0};
	ccp_error_set(
		&warning, CCP_FAILED,
		"warning: column '%s' was left out, because the first frame set a header without it",
		column);
	ccp_error_report(program, &warning);
}

int main(int argc, char **argv)
{
	struct request request = {0};
	struct ccp_csv_table csv = {0};
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-export",
		.summary = "Write the bodies, the contacts or the walls' loads of each frame as CSV.",
		.operands = "[FILE...]",
		.max_operands = -1,
		.example = "ccp-frames --last run.ccp | ccp-export --table contacts -o contacts.csv",
		.groups = {{options, &request},
	               {ccp_input_options, &io},
	               {ccp_output_options, &io},
	               {ccp_thread_options, &io}},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err) &&
	    ccp_export_check_format(request.format, io.output, &err) &&
	    ccp_export_find_table(request.table, &csv.table, &err) &&
	    ccp_report_frames(&command, &io, report, &csv, &err) && *csv.user.left_out)
		warn_of_left_out(command.name, csv.user.left_out);
	ccp_csv_table_free(&csv);
	return ccp_error_report(command.name, &err);
}
