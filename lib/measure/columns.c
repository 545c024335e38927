#include "measure/columns.h"

#include "base/memory.h"
#include "base/text.h"
#include "measure/figures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const groups[] = {"default", "walls",    "flow", "packing", "stress",
                                     "region",  "momentum", "all",  NULL};

static bool add_column(struct ccp_stats_columns *columns, const struct ccp_figure *figure,
                       const char *subject, bool is_in_groups)
{
	if (!ccp_reserve((void *)&columns->known, &columns->capacity, columns->count + 1,
	                 sizeof *columns->known))
		return false;
	char *name = NULL;
	if (asprintf(&name, "%s%s%s", subject ? subject : "", subject ? "." : "", figure->name) < 0)
		return false;
	char *copy = subject ? strdup(subject) : NULL;
	columns->known[columns->count++] =
		(struct ccp_stats_column){name, copy, figure, .is_in_groups = is_in_groups};
	return copy || !subject;
}

static bool add_subject(struct ccp_stats_columns *columns, enum ccp_subject kind, const char *name,
                        bool is_in_groups)
{
	for (const struct ccp_figure *figure = ccp_figures; figure->name; figure++)
		if (figure->subject == kind && !add_column(columns, figure, name, is_in_groups))
			return false;
	return true;
}

static bool knows(const struct ccp_stats_columns *columns, enum ccp_subject kind, const char *name)
{
	for (size_t k = 0; k < columns->count; k++)
		if (columns->known[k].figure->subject == kind &&
		    strcmp(columns->known[k].subject, name) == 0)
			return true;
	return false;
}

static bool add_subjects(struct ccp_stats_columns *columns, const struct ccp_frame *frame,
                         enum ccp_subject kind)
{
	static const struct {
		enum ccp_table_id table;
		enum ccp_field name;
	} homes[] = {[CCP_OF_WALL] = {CCP_WALLS, CCP_WALL_NAME},
	             [CCP_OF_OUTLET] = {CCP_OUTLETS, CCP_OUTLET_NAME},
	             [CCP_OF_INLET] = {CCP_INLETS, CCP_INLET_NAME}};
	const int32_t *names = ccp_get(frame, homes[kind].name);
	for (size_t row = 0; names && row < ccp_rows(frame, homes[kind].table); row++) {
		const char *name = ccp_name(frame, names[row]);
		const enum ccp_subject as =
			kind == CCP_OF_INLET && knows(columns, CCP_OF_OUTLET, name) ? CCP_OF_NAMESAKE : kind;
		if (!knows(columns, as, name) && !add_subject(columns, as, name, true))
			return false;
	}
	return true;
}

static void mark_names(uint8_t *used, const struct ccp_frame *frame, enum ccp_table_id table,
                       enum ccp_field field)
{
	const int32_t *names = ccp_get(frame, field);
	for (size_t row = 0; names && row < ccp_rows(frame, table); row++)
		used[names[row]] = 1;
}

/* A wall that has gone leaves its name behind. */
static bool add_former_walls(struct ccp_stats_columns *columns, const struct ccp_frame *frame)
{
	const size_t names = ccp_get(frame, CCP_NAME_TEXT) ? ccp_rows(frame, CCP_NAMES) : 0;
	uint8_t *used = calloc(names + 1, sizeof *used);
	if (!used)
		return false;
	mark_names(used, frame, CCP_WALLS, CCP_WALL_NAME);
	mark_names(used, frame, CCP_BODIES, CCP_BODY_NAME);
	mark_names(used, frame, CCP_MATERIALS, CCP_MATERIAL_NAME);
	mark_names(used, frame, CCP_JOINTS, CCP_JOINT_NAME);
	bool ok = true;
	for (size_t row = 0; ok && row < names; row++)
		ok = used[row] || add_subject(columns, CCP_OF_WALL, ccp_name(frame, (int32_t)row), false);
	free(used);
	return ok;
}

static bool gather_known(struct ccp_stats_columns *columns, const struct ccp_frame *frame)
{
	bool ok = true;
	for (const struct ccp_figure *figure = ccp_figures; ok && figure->name; figure++)
		if (figure->subject == CCP_OF_FRAME)
			ok = add_column(columns, figure, NULL, true);
		else if (figure->subject != figure[-1].subject && figure->subject != CCP_OF_NAMESAKE)
			ok = add_subjects(columns, frame, figure->subject);
	return ok && add_former_walls(columns, frame);
}

/* A column that is asked for twice keeps its first place. */
static void take(struct ccp_stats_columns *columns, struct ccp_stats_column *column, bool by_name)
{
	if (by_name || !column->is_chosen)
		column->only_with_joints = !by_name && column->figure->needs & CCP_NEEDS_JOINTS;
	if (!column->is_chosen)
		columns->order[columns->chosen++] = column;
	column->is_chosen = true;
	columns->needs |= column->figure->needs;
}

static void take_group(struct ccp_stats_columns *columns, const char *group)
{
	for (struct ccp_stats_column *c = columns->known; c < columns->known + columns->count; c++)
		if (c->is_in_groups && (strcmp(group, "all") == 0 || strcmp(group, c->figure->group) == 0))
			take(columns, c, false);
}

static bool starts_with_item(const char *list, const char *name)
{
	const size_t length = strlen(name);
	return strncmp(list, name, length) == 0 && (list[length] == ',' || list[length] == '\0');
}

static bool refuse_unknown(const struct ccp_stats_columns *columns, const char *list,
                           struct ccp_error *err)
{
	char typed[200];
	snprintf(typed, sizeof typed, "%.*s", (int)strcspn(list, ","), list);
	if (!*typed)
		return CCP_FAIL_USAGE(err, "--columns: a name is missing (see --list)");
	const char **names = calloc(columns->count + CCP_COUNT(groups), sizeof *names);
	if (!names)
		return CCP_FAIL_MEMORY(err);
	for (size_t k = 0; k < columns->count; k++)
		names[k] = columns->known[k].name;
	memcpy((void *)(names + columns->count), (const void *)groups, sizeof groups);
	ccp_error_set(err, CCP_USAGE, "--columns: unknown column '%s' (the nearest is '%.200s')", typed,
	              ccp_nearest_name(names, typed));
	free((void *)names);
	return false;
}

/* Returns the length of the item that it took, or 0. A wall's name may hold commas, so the longest
 * name that fits is the one. */
static size_t take_item(struct ccp_stats_columns *columns, const char *list)
{
	struct ccp_stats_column *longest = NULL;
	for (struct ccp_stats_column *c = columns->known; c < columns->known + columns->count; c++)
		if (starts_with_item(list, c->name) &&
		    (!longest || strlen(c->name) > strlen(longest->name)))
			longest = c;
	if (longest) {
		take(columns, longest, true);
		return strlen(longest->name);
	}
	for (const char *const *group = groups; *group; group++)
		if (starts_with_item(list, *group)) {
			take_group(columns, *group);
			return strlen(*group);
		}
	return 0;
}

bool ccp_stats_columns_choose(struct ccp_stats_columns *columns, const char *list,
                              const struct ccp_frame *first, struct ccp_error *err)
{
	if (!gather_known(columns, first))
		return CCP_FAIL_MEMORY(err);
	columns->order = ccp_alloc(columns->count, sizeof(struct ccp_stats_column *));
	if (!columns->order)
		return CCP_FAIL_MEMORY(err);
	for (;; list++) {
		const size_t length = take_item(columns, list);
		if (length == 0)
			return refuse_unknown(columns, list, err);
		list += length;
		if (!*list)
			return true;
	}
}

void ccp_stats_columns_free(struct ccp_stats_columns *columns)
{
	for (size_t k = 0; k < columns->count; k++) {
		free(columns->known[k].name);
		free(columns->known[k].subject);
	}
	free(columns->known);
	free((void *)columns->order);
	*columns = (struct ccp_stats_columns){0};
}

struct ccp_stats_cell ccp_stats_column_read(struct ccp_stats_column *column,
                                            const struct ccp_frame *frame,
                                            const struct ccp_stats *stats, bool carries_on)
{
	const struct ccp_figure *figure = column->figure;
	struct ccp_wrench load;
	struct ccp_traffic traffic;
	const void *source = stats;
	if (figure->subject == CCP_OF_WALL) {
		load = ccp_load_on(frame, stats, column->subject);
		source = &load;
	} else if (figure->subject != CCP_OF_FRAME) {
		traffic = ccp_traffic_through(
			frame, figure->subject == CCP_OF_OUTLET ? CCP_OUTLETS : CCP_INLETS, column->subject);
		source = &traffic;
	}
	source = (const char *)source + figure->offset;
	if (figure->kind == CCP_RATE_FIGURE) {
		const double rate = ccp_rate_next(&column->rate, carries_on, frame->time, source);
		return (struct ccp_stats_cell){.real = rate, .is_unknown = isnan(rate)};
	}
	struct ccp_stats_cell cell = {.is_integer = figure->kind == CCP_WHOLE_FIGURE};
	memcpy(cell.is_integer ? (void *)&cell.integer : (void *)&cell.real, source, sizeof cell.real);
	return cell;
}

bool ccp_stats_columns_list(struct ccp_sink *sink, struct ccp_error *err)
{
	static const char *const prefixes[] = {"", "WALL.", "OUTLET.", "INLET.", "INLET."};
	const int width = 23;
	for (const struct ccp_figure *f = ccp_figures; f->name; f++)
		if (!ccp_sink_print(sink, err, "%s%-*s%-10s%s\n", prefixes[f->subject],
		                    width - (int)strlen(prefixes[f->subject]), f->name, f->group,
		                    f->meaning))
			return false;
	return true;
}
