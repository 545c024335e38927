/* The three tables of ccp-stats: a row a frame, a row a bin, and a row for each body that left. */
#pragma once

#include "formats/row.h"
#include "measure/columns.h"
#include "step/inputs.h"

/* Start from zeros, set the options, and free it in any case. */
struct ccp_tabulation {
	struct ccp_inquiry inquiry;
	const char *list; /* of columns */
	bool json;
	struct ccp_bins bins; /* its axis and count are options */

	uint64_t frames;
	struct ccp_flow_memory before;
	struct ccp_stats_columns columns;
	bool has_joints;
	const char **headings;

	struct ccp_coverage coverage;
	bool has_zone;
	int64_t step; /* and time: of the last frame in the bins */
	double time, frames_in_bins;

	double departures, missed;
};

/* Each is a ccp_report_function over a tabulation. */
bool ccp_tabulate_frame(struct ccp_frame *frame, struct ccp_sink *sink, void *tabulation,
                        struct ccp_error *err);
bool ccp_tabulate_profile(struct ccp_frame *frame, struct ccp_sink *sink, void *tabulation,
                          struct ccp_error *err);
bool ccp_tabulate_departures(struct ccp_frame *frame, struct ccp_sink *sink, void *tabulation,
                             struct ccp_error *err);

/* Reads all of a tool's input, and writes one profile. */
bool ccp_tabulate_average(const struct ccp_command *command, const struct ccp_io *io,
                          struct ccp_tabulation *t, struct ccp_error *err);

/* Ready for a frame's rows. Before the first frame's it writes the header. */
struct ccp_row ccp_tabulation_rows(const struct ccp_tabulation *t, const char *const *headings,
                                   bool is_first, struct ccp_sink *sink, struct ccp_error *err);

void ccp_tabulation_free(struct ccp_tabulation *t);
