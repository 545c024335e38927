#include "formats/row.h"
#include "measure/stats.h"
#include "step/inputs.h"

struct job {
	bool json;
	bool has_header, has_joints;
};

static const struct ccp_option options[] = {
	{"json", 0, CCP_OPTION_FLAG, offsetof(struct job, json), NULL,
     "write a JSON object a line instead of CSV"},
	{0},
};

static const char *const headings[] = {"step",
                                       "time",
                                       "bodies",
                                       "contacts",
                                       "active_contacts",
                                       "kinetic_energy",
                                       "potential_energy",
                                       "rms_speed",
                                       "mean_overlap",
                                       "max_overlap",
                                       "iterations",
                                       "residual",
                                       "converged",
                                       "objective",
                                       "max_joint_error",
                                       "max_joint_angle_error",
                                       NULL};

static bool put_stats(struct ccp_row *row, const struct ccp_frame *frame,
                      const struct ccp_stats *stats, bool has_joints)
{
	ccp_row_integer(row, frame->step);
	ccp_row_real(row, frame->time);
	ccp_row_integer(row, stats->bodies);
	ccp_row_integer(row, stats->contacts);
	ccp_row_integer(row, stats->active_contacts);
	ccp_row_real(row, stats->kinetic_energy);
	ccp_row_real(row, stats->potential_energy);
	ccp_row_real(row, stats->rms_speed);
	ccp_row_real(row, stats->mean_overlap);
	ccp_row_real(row, stats->max_overlap);
	ccp_row_integer(row, stats->outcome.iterations);
	ccp_row_real(row, stats->outcome.residual);
	ccp_row_integer(row, stats->outcome.converged);
	ccp_row_real(row, stats->outcome.objective);
	for (int k = 0; has_joints && k < CCP_COORDINATES; k++)
		ccp_row_real(row, stats->max_joint_error[k]);
	return ccp_row_end(row);
}

static bool report(struct ccp_frame *frame, struct ccp_sink *sink, void *context,
                   struct ccp_error *err)
{
	struct job *job = context;
	struct ccp_row row = {.sink = sink, .err = err, .keys = job->json ? headings : NULL};
	if (job->json || !job->has_header)
		job->has_joints = ccp_rows(frame, CCP_JOINTS) > 0;
	if (!job->json && !job->has_header) {
		for (size_t k = 0; k + 1 + (job->has_joints ? 0 : CCP_COORDINATES) < CCP_COUNT(headings);
		     k++)
			ccp_row_text(&row, headings[k]);
		job->has_header = ccp_row_end(&row);
	}
	struct ccp_stats stats;
	return ccp_stats_measure(frame, &stats, err) && put_stats(&row, frame, &stats, job->has_joints);
}

int main(int argc, char **argv)
{
	struct job job = {0};
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-stats",
		.summary = "Print a row of counts, energies, overlaps and solver results for each frame.",
		.operands = "[FILE...]",
		.max_operands = -1,
		.example = "ccp-init packing | ccp-run -n 240 --every 10 | ccp-stats",
		.groups = {{options, &job},
	               {ccp_input_options, &io},
	               {ccp_output_options, &io},
	               {ccp_thread_options, &io}},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err))
		ccp_report_frames(&command, &io, report, &job, &err);
	return ccp_error_report(command.name, &err);
}
