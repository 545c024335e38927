#include "formats/export.h"
#include "formats/fclib.h"
#include "formats/mtx.h"
#include "formats/series.h"
#include "formats/tables.h"
#include "step/inputs.h"

#include <stdio.h>

struct request {
	const char *format, *table;
	bool dump_time;
};

static const struct ccp_option options[] = {
	{"to", 0, CCP_OPTION_TEXT, offsetof(struct request, format), "FORMAT",
     "csv, vtkhdf, lammps, lammps-data, xyz, fclib or mtx (default: by the ending of -o; "
     "without one, csv)"},
	{"table", 0, CCP_OPTION_TEXT, offsetof(struct request, table), "NAME",
     "bodies (the default), contacts, walls or, of csv, joints; of mtx: N, r, mu, limits, gamma or "
     "u"},
	{"dump-time", 0, CCP_OPTION_FLAG, offsetof(struct request, dump_time), NULL,
     "of lammps: add ITEM: TIME, which OVITO and LAMMPS read but LIGGGHTS refuses"},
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

static void export_table(const struct ccp_command *command, const struct ccp_io *io,
                         const char *table, struct ccp_error *err)
{
	struct ccp_csv_table csv = {0};
	if (ccp_export_find_table(table, &csv.table, err) &&
	    ccp_report_frames(command, io, report, &csv, err)) {
		if (*csv.user.left_out)
			warn_of_left_out(command->name, csv.user.left_out);
		if (csv.lost_shapes)
			fprintf(stderr,
			        "%s: warning: bodies that are no spheres got no radius, because the first "
			        "frame set a header without extents\n",
			        command->name);
	}
	ccp_csv_table_free(&csv);
}

static void export_series(const struct ccp_command *command, const struct ccp_io *io,
                          enum ccp_export_format format, const struct request *request,
                          struct ccp_error *err)
{
	struct ccp_sink sink;
	struct ccp_inputs inputs;
	struct ccp_frame frame = {0};
	struct ccp_series series;
	if (!ccp_series_start(&series, format, request->table ? request->table : "bodies", err))
		return;
	series.dump_time = request->dump_time;
	if (ccp_sink_open(&sink, io->output, err) &&
	    ccp_inputs_open(&inputs, command, io, &sink, err)) {
		while (ccp_inputs_read(&inputs, &frame, err) && ccp_series_add(&series, &frame, &sink, err))
			continue;
		ccp_inputs_close(&inputs);
	}
	ccp_series_finish(&series, &frame, &sink, err);
	ccp_frame_free(&frame);
	if (ccp_sink_close(&sink, err) && *series.vtkhdf.left_out)
		warn_of_left_out(command->name, series.vtkhdf.left_out);
}

static void export_problem(const struct ccp_command *command, const struct ccp_io *io,
                           enum ccp_export_format format, const char *part, struct ccp_error *err)
{
	struct ccp_sink sink;
	struct ccp_inputs inputs;
	struct ccp_frame frame = {0};
	if (ccp_sink_open(&sink, io->output, err) &&
	    ccp_inputs_open(&inputs, command, io, &sink, err)) {
		while (inputs.frames < 2 && ccp_inputs_read(&inputs, &frame, err))
			continue;
		if (inputs.frames > 1)
			ccp_error_set(err, CCP_FAILED,
			              "this format holds one problem: pick a frame with ccp-frames");
		if (err->status == CCP_OK && format == CCP_EXPORT_FCLIB)
			ccp_fclib_write(&frame, &sink, err);
		else if (err->status == CCP_OK)
			ccp_mtx_write(&frame, part, &sink, io->output, err);
		ccp_inputs_close(&inputs);
	}
	ccp_frame_free(&frame);
	ccp_sink_close(&sink, err);
}

int main(int argc, char **argv)
{
	struct request request = {0};
	enum ccp_export_format format = CCP_EXPORT_CSV;
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-export",
		.summary = "Write frames for ParaView, OVITO or LAMMPS, or as CSV, or a problem as FCLIB "
				   "or Matrix Market.",
		.operands = "[FILE...]",
		.max_operands = -1,
		.example = "ccp-frames --last run.ccp | ccp-export --table contacts -o contacts.csv",
		.groups = {{options, &request},
	               {ccp_input_options, &io},
	               {ccp_output_options, &io},
	               {ccp_thread_options, &io}},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err) &&
	    ccp_export_find_format(request.format, io.output, &format, &err)) {
		if (request.dump_time && format != CCP_EXPORT_DUMP)
			ccp_error_set(&err, CCP_USAGE, "--dump-time applies only to lammps");
		else if (format == CCP_EXPORT_CSV)
			export_table(&command, &io, request.table ? request.table : "bodies", &err);
		else if (format == CCP_EXPORT_FCLIB && request.table)
			ccp_error_set(&err, CCP_USAGE, "--table does not apply to fclib");
		else if (format == CCP_EXPORT_FCLIB || format == CCP_EXPORT_MTX)
			export_problem(&command, &io, format, request.table, &err);
		else
			export_series(&command, &io, format, &request, &err);
	}
	return ccp_error_report(command.name, &err);
}
