#include "step/tabulate.h"

#include "frame/flow.h"

#include <stdlib.h>

struct ccp_row ccp_tabulation_rows(const struct ccp_tabulation *t, const char *const *headings,
                                   bool is_first, struct ccp_sink *sink, struct ccp_error *err)
{
	struct ccp_row row = {.sink = sink, .err = err, .keys = t->json ? headings : NULL};
	if (is_first && !t->json) {
		ccp_row_texts(&row, headings);
		ccp_row_end(&row);
	}
	return row;
}

static bool start_columns(struct ccp_tabulation *t, const struct ccp_frame *first,
                          struct ccp_error *err)
{
	if (!ccp_inquiry_check(&t->inquiry, first, err) ||
	    !ccp_stats_columns_choose(&t->columns, t->list, first, err))
		return false;
	t->inquiry.needs = t->columns.needs;
	t->headings = calloc(t->columns.chosen + 1, sizeof *t->headings);
	return t->headings || CCP_FAIL_MEMORY(err);
}

static bool is_shown(const struct ccp_tabulation *t, size_t column)
{
	return t->has_joints || !t->columns.order[column]->only_with_joints;
}

static bool put_figures(struct ccp_tabulation *t, const struct ccp_frame *frame,
                        const struct ccp_stats *stats, struct ccp_sink *sink, struct ccp_error *err)
{
	if (t->json || t->frames == 0)
		t->has_joints = ccp_rows(frame, CCP_JOINTS) > 0;
	size_t shown = 0;
	for (size_t k = 0; k < t->columns.chosen; k++)
		if (is_shown(t, k))
			t->headings[shown++] = t->columns.order[k]->name;
	t->headings[shown] = NULL;
	struct ccp_row row = ccp_tabulation_rows(t, t->headings, t->frames++ == 0, sink, err);
	const bool carries_on = ccp_flow_carries_on(&t->before, frame);
	for (size_t k = 0; k < t->columns.chosen; k++) {
		if (!is_shown(t, k))
			continue;
		const struct ccp_stats_cell cell =
			ccp_stats_column_read(t->columns.order[k], frame, stats, carries_on);
		if (cell.is_integer)
			ccp_row_integer(&row, cell.integer);
		else if (cell.is_unknown && !t->json)
			ccp_row_text(&row, "");
		else
			ccp_row_real(&row, cell.real);
	}
	return ccp_row_end(&row);
}

bool ccp_tabulate_frame(struct ccp_frame *frame, struct ccp_sink *sink, void *tabulation,
                        struct ccp_error *err)
{
	struct ccp_tabulation *t = tabulation;
	if (t->frames == 0 && !start_columns(t, frame, err))
		return false;
	struct ccp_stats stats;
	const bool ok = ccp_stats_measure(frame, &t->inquiry, &stats, err) &&
	                put_figures(t, frame, &stats, sink, err);
	ccp_stats_free(&stats);
	return ok;
}

bool ccp_tabulate_departures(struct ccp_frame *frame, struct ccp_sink *sink, void *tabulation,
                             struct ccp_error *err)
{
	static const char *const headings[] = {"id",        "name",    "outlet",  "entry_time",
	                                       "entry_x",   "entry_y", "entry_z", "exit_time",
	                                       "residence", "radius",  "mass",    NULL};
	struct ccp_tabulation *t = tabulation;
	if (t->frames == 0 && !ccp_inquiry_check(&t->inquiry, frame, err))
		return false;
	struct ccp_row row = ccp_tabulation_rows(t, headings, t->frames++ == 0, sink, err);
	const struct ccp_departures left = ccp_departures_of(frame);
	const struct ccp_outlets outlets = ccp_outlets_of(frame);
	struct ccp_flow_memory seen = t->before;
	if (!ccp_flow_carries_on(&t->before, frame))
		seen = (struct ccp_flow_memory){0};
	for (size_t k = 0; k < left.count; k++) {
		/* Serials are used again once the outlet that had the last of them is removed. */
		if (left.serial[k] < seen.next_serial && left.time[k] <= seen.last_time)
			continue;
		const int64_t missed =
			left.serial[k] > seen.next_serial ? left.serial[k] - seen.next_serial : 0;
		t->missed += (double)missed;
		t->departures += (double)missed + 1;
		seen.next_serial = left.serial[k] + 1;
		if (!ccp_inquiry_takes(&t->inquiry, frame, left.name[k]))
			continue;
		ccp_row_integer(&row, left.id[k]);
		ccp_row_text(&row, ccp_name(frame, left.name[k]));
		ccp_row_text(&row, ccp_name(frame, outlets.name[left.outlet[k]]));
		ccp_row_real(&row, left.entry_time[k]);
		ccp_row_vector(&row, left.entry_position[k]);
		ccp_row_real(&row, left.time[k]);
		ccp_row_real(&row, left.time[k] - left.entry_time[k]);
		ccp_row_real(&row, left.radius[k]);
		ccp_row_real(&row, left.mass[k]);
		ccp_row_end(&row);
	}
	return err->status == CCP_OK;
}

void ccp_tabulation_free(struct ccp_tabulation *t)
{
	ccp_stats_columns_free(&t->columns);
	free((void *)t->headings);
	free(t->bins.at);
}
