#include "frame/flow.h"
#include "step/inputs.h"
#include "step/tabulate.h"

#include <stdio.h>

enum { NO_PROFILE = -1, USUAL_BINS = 20 };

struct request {
	const char *columns, *region, *only;
	int profile;
	int64_t bins, backbone;
	bool list, average, residence, json;
};

#define AT(member) offsetof(struct request, member)

static const struct ccp_option options[] = {
	{"columns", 'c', CCP_OPTION_TEXT, AT(columns), "LIST",
     "the columns to print, between commas; default, walls, flow, packing, stress, region, "
     "momentum and all stand for groups"},
	{"list", 0, CCP_OPTION_FLAG, AT(list), NULL, "list the columns, a line each"},
	{"region", 0, CCP_OPTION_TEXT, AT(region), "REGION",
     "measure packing, coordination and stress in bulk, all, box:X0,Y0,Z0,X1,Y1,Z1 or "
     "cylinder:X,Y,Z0,Z1,RADIUS[,INNER] (default: bulk, but all for a profile)"},
	{"only", 0, CCP_OPTION_TEXT, AT(only), "NAME", "count only the bodies of this name"},
	{"backbone", 0, CCP_OPTION_INTEGER, AT(backbone), "N",
     "a body with fewer than N loaded contacts is a rattler", "2", .min = 1, .max = 1000},
	{"profile", 0, CCP_OPTION_CHOICE, AT(profile), "AXIS",
     "print a row for each slice of the region along AXIS",
     .choices = (const char *const[]){"x", "y", "z", "r", NULL}},
	{"bins", 0, CCP_OPTION_INTEGER, AT(bins), "N", "the number of slices (default: 20)", .min = 1,
     .max = 100000},
	{"average", 0, CCP_OPTION_FLAG, AT(average), NULL, "print one profile, the mean of all frames"},
	{"residence", 0, CCP_OPTION_FLAG, AT(residence), NULL,
     "print a row for each body that has left by an outlet"},
	{"json", 0, CCP_OPTION_FLAG, AT(json), NULL, "write a JSON object a line instead of CSV"},
	{0},
};

static bool plan(const struct request *request, struct ccp_tabulation *t, struct ccp_error *err)
{
	const bool profile = request->profile != NO_PROFILE;
	if ((request->columns != NULL) + profile + request->residence > 1)
		return CCP_FAIL_USAGE(err, "give only one of --columns, --profile and --residence");
	if (!profile && (request->bins || request->average))
		return CCP_FAIL_USAGE(err, "--%s needs --profile", request->bins ? "bins" : "average");
	if (request->region && !profile && !request->columns)
		return CCP_FAIL_USAGE(err, "--region needs --profile, or --columns such as packing");
	*t = (struct ccp_tabulation){
		.inquiry = {.only = request->only,
	                .region.kind = profile ? CCP_REGION_ALL : CCP_REGION_BULK,
	                .backbone = (uint32_t)request->backbone},
		.list = request->columns ? request->columns : "default",
		.json = request->json,
		.bins = {.axis = (unsigned)request->profile,
	             .count = request->bins ? (size_t)request->bins : USUAL_BINS},
	};
	return !request->region || ccp_region_parse(&t->inquiry.region, request->region, err);
}

static void tabulate(const struct ccp_command *command, const struct ccp_io *io,
                     const struct request *request, struct ccp_error *err)
{
	struct ccp_tabulation t = {0};
	ccp_report_function *report = request->residence               ? ccp_tabulate_departures
	                              : request->profile != NO_PROFILE ? ccp_tabulate_profile
	                                                               : ccp_tabulate_frame;
	if (plan(request, &t, err) &&
	    (request->average ? ccp_tabulate_average(command, io, &t, err)
	                      : ccp_report_frames(command, io, report, &t, err)) &&
	    t.missed > 0)
		fprintf(stderr,
		        "%s: warning: %.0f of %.0f departures are in no frame: a frame keeps the latest "
		        "%d, so write frames more "
		        "often\n",
		        command->name, t.missed, t.departures, CCP_DEPARTURES_KEPT);
	ccp_tabulation_free(&t);
}

static void list_columns(const char *output, struct ccp_error *err)
{
	struct ccp_sink sink;
	if (ccp_sink_open(&sink, output, err))
		ccp_stats_columns_list(&sink, err);
	ccp_sink_close(&sink, err);
}

int main(int argc, char **argv)
{
	struct request request = {.profile = NO_PROFILE};
	struct ccp_io io = {0};
	struct ccp_error err = {0};
	struct ccp_command command = {
		.name = "ccp-stats",
		.summary = "Print energies, wall loads, flow, packing and stress for each frame, or "
				   "profiles, or residence times.",
		.operands = "[FILE...]",
		.max_operands = -1,
		.example = "ccp-init packing | ccp-run -n 240 --every 10 | ccp-stats -c time,walls,packing",
		.groups = {{options, &request},
	               {ccp_input_options, &io},
	               {ccp_output_options, &io},
	               {ccp_thread_options, &io}},
	};
	if (ccp_tool_start(&command, &io, argc, argv, &err)) {
		if (request.list)
			list_columns(io.output, &err);
		else
			tabulate(&command, &io, &request, &err);
	}
	return ccp_error_report(command.name, &err);
}
