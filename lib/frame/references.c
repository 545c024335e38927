#include "frame/references.h"

#include "base/memory.h"
#include "frame/check.h"
#include "frame/flow.h"
#include "frame/schema.h"

#include <stdlib.h>
#include <string.h>

/* How a column's values refer: each of them, as struct ccp_slice, or as struct ccp_motor. */
enum form { EACH, SLICES, MOTORS };

static const struct reference {
	enum ccp_field field;
	enum ccp_table_id target;
	enum form form;
} references[] = {
	{CCP_BODY_LOAD_ROW, CCP_LOADS},
	{CCP_WALL_DRIVE, CCP_FUNCTIONS},
	{CCP_LOAD_FORCE, CCP_FUNCTIONS},
	{CCP_LOAD_TORQUE, CCP_FUNCTIONS},
	{CCP_JOINT_MOTOR, CCP_FUNCTIONS, MOTORS},
	{CCP_BODY_SHAPE_ROW, CCP_SHAPES},
	{CCP_WALL_SHAPE_ROW, CCP_SHAPES},
	{CCP_INLET_SHAPE_ROW, CCP_SHAPES},
	{CCP_SHAPE_PARTS, CCP_PARTS, SLICES},
	{CCP_SHAPE_TRIANGLES, CCP_TRIANGLES, SLICES},
	{CCP_PART_VERTICES, CCP_VERTICES, SLICES},
	{CCP_PART_FACES, CCP_FACES, SLICES},
	{CCP_FACE_CORNERS, CCP_CORNERS, SLICES},
	{CCP_TRIANGLE_VERTICES, CCP_VERTICES},
	{CCP_JOINT_ROW_JOINT, CCP_JOINTS},
	{CCP_OUTCOME_JOINT, CCP_JOINTS},
	{CCP_INLET_SIZES, CCP_SIZES, SLICES},
	{CCP_OUTLET_INLET, CCP_INLETS},
	{CCP_DEPARTURE_OUTLET, CCP_OUTLETS},
};

static size_t values_in(const struct ccp_frame *frame, enum ccp_field field)
{
	const struct ccp_field_info *info = &ccp_fields[field];
	return ccp_get(frame, field) ? ccp_rows(frame, info->table) * info->width : 0;
}

/* `count` rows from `*first` on are referred to. They end by `limit`. */
typedef void visitor(int32_t *first, size_t count, void *context);

static void visit_column(struct ccp_frame *frame, const struct reference *r, size_t limit,
                         visitor *visit, void *context)
{
	int32_t *values = ccp_get(frame, r->field);
	const size_t end = values_in(frame, r->field);
	for (size_t k = r->form == MOTORS; k < end; k += r->form == EACH ? 1 : 2) {
		const size_t count = r->form == SLICES ? (uint32_t)values[k + 1] : 1;
		if (count > 0 && values[k] >= 0 && (size_t)values[k] + count <= limit)
			visit(&values[k], count, context);
	}
}

static void visit_references(struct ccp_frame *frame, enum ccp_table_id target, visitor *visit,
                             void *context)
{
	for (const struct reference *r = references; r < references + CCP_COUNT(references); r++)
		if (r->target == target)
			visit_column(frame, r, ccp_rows_present(frame, target), visit, context);
}

static void shift(int32_t *first, size_t count, void *by)
{
	(void)count;
	*first = (int32_t)((size_t)*first + *(const size_t *)by);
}

void ccp_shift_references(struct ccp_frame *frame, enum ccp_table_id table,
                          enum ccp_table_id target, size_t by)
{
	for (const struct reference *r = references; r < references + CCP_COUNT(references); r++)
		if (r->target == target && ccp_fields[r->field].table == table)
			visit_column(frame, r, CCP_MOST_ROWS, shift, &by);
}

bool ccp_is_reference(enum ccp_field field)
{
	for (size_t k = 0; k < CCP_COUNT(references); k++)
		if (references[k].field == field)
			return true;
	return false;
}

/* The context counts the rows that are kept before each, and before the end. */
static void renumber(int32_t *first, size_t count, void *context)
{
	const int32_t *kept = context;
	*first = kept[(size_t)*first + count] == kept[*first] ? -1 : kept[*first];
}

bool ccp_drop_referenced(struct ccp_frame *frame, enum ccp_table_id table, const uint8_t *gone,
                         struct ccp_error *err)
{
	const size_t rows = ccp_rows_present(frame, table);
	int32_t *kept = calloc(rows + 1, sizeof *kept);
	if (!kept)
		return CCP_FAIL_MEMORY(err);
	for (size_t row = 0; row < rows; row++)
		kept[row + 1] = kept[row] + !gone[row];
	visit_references(frame, table, renumber, kept);
	if (kept[rows] > 0)
		ccp_table_drop_rows(&frame->tables[table], gone);
	else
		ccp_table_reset(&frame->tables[table], 0);
	free(kept);
	return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a visitor
static void keep(int32_t *first, size_t count, void *gone)
{
	memset((uint8_t *)gone + *first, 0, count);
}

static bool drop_unused_rows(struct ccp_frame *frame, enum ccp_table_id table,
                             struct ccp_error *err)
{
	const size_t rows = ccp_rows_present(frame, table);
	uint8_t *gone = ccp_alloc(rows, sizeof *gone);
	if (!gone)
		return CCP_FAIL_MEMORY(err);
	visit_references(frame, table, keep, memset(gone, 1, rows));
	const bool dropped = ccp_drop_referenced(frame, table, gone, err);
	free(gone);
	return dropped;
}

static void drop_idle_columns(struct ccp_frame *frame)
{
	static const enum ccp_field rows[] = {CCP_BODY_LOAD_ROW, CCP_BODY_SHAPE_ROW, CCP_WALL_SHAPE_ROW,
	                                      CCP_WALL_DRIVE};
	static const enum ccp_field rates[] = {CCP_WALL_VELOCITY, CCP_WALL_SPIN, CCP_WALL_CONVEYOR};
	for (size_t i = 0; i < CCP_COUNT(rows); i++) {
		const int32_t *values = ccp_get(frame, rows[i]);
		size_t left = values_in(frame, rows[i]);
		while (left > 0 && values[left - 1] < 0)
			left--;
		if (left == 0)
			free(ccp_release(frame, rows[i]));
	}
	for (size_t i = 0; !ccp_get(frame, CCP_WALL_DRIVE) && i < CCP_COUNT(rates); i++)
		free(ccp_release(frame, rates[i]));
	const double *until = ccp_get(frame, CCP_WALL_UNTIL);
	size_t left = values_in(frame, CCP_WALL_UNTIL);
	while (left > 0 && until[left - 1] >= CCP_NEVER)
		left--;
	if (left == 0)
		free(ccp_release(frame, CCP_WALL_UNTIL));
	if (!ccp_get(frame, CCP_INLET_NAME))
		free(ccp_release(frame, CCP_TRIANGLE_SHELL));
	if (!ccp_has_flow(frame)) {
		free(ccp_release(frame, CCP_BODY_ENTRY_TIME));
		free(ccp_release(frame, CCP_BODY_ENTRY_POSITION));
	}
}

bool ccp_drop_unused(struct ccp_frame *frame, struct ccp_error *err)
{
	/* Each comes after the tables that refer to it. */
	static const enum ccp_table_id tables[] = {CCP_LOADS,   CCP_FUNCTIONS, CCP_SHAPES,
	                                           CCP_PARTS,   CCP_TRIANGLES, CCP_FACES,
	                                           CCP_CORNERS, CCP_VERTICES,  CCP_SIZES};
	for (size_t i = 0; i < CCP_COUNT(tables); i++)
		if (!drop_unused_rows(frame, tables[i], err))
			return false;
	drop_idle_columns(frame);
	return true;
}
