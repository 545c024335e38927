/* The columns of ccp-stats, and a user's choice of them. */
#pragma once

#include "base/sink.h"
#include "measure/rates.h"

struct ccp_figure;

struct ccp_stats_column {
	char *name;
	char *subject; /* the name of its walls, inlets or outlets, or NULL */
	const struct ccp_figure *figure;
	bool only_with_joints, is_chosen, is_in_groups;
	struct ccp_rate rate;
};

/* Start from zeros, and free it in any case. */
struct ccp_stats_columns {
	size_t count, capacity;
	struct ccp_stats_column *known;
	size_t chosen;
	struct ccp_stats_column **order;
	unsigned needs;
};

/* `list` has names of columns and groups between commas. Walls, inlets and outlets are those that
 * the first frame knows. */
bool ccp_stats_columns_choose(struct ccp_stats_columns *columns, const char *list,
                              const struct ccp_frame *first, struct ccp_error *err);
void ccp_stats_columns_free(struct ccp_stats_columns *columns);

struct ccp_stats_cell {
	bool is_integer;
	int64_t integer;
	double real;
	bool is_unknown;
};

/* Call it once for each frame, in order. `carries_on` is from ccp_flow_carries_on. */
struct ccp_stats_cell ccp_stats_column_read(struct ccp_stats_column *column,
                                            const struct ccp_frame *frame,
                                            const struct ccp_stats *stats, bool carries_on);

/* A line for each column: its name, its group and what it is. */
bool ccp_stats_columns_list(struct ccp_sink *sink, struct ccp_error *err);
