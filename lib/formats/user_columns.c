#include "formats/user_columns.h"

#include "base/memory.h"
#include "formats/headings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t cells_of(const struct ccp_column *column)
{
	return column->type == CCP_TEXT ? 1 : column->width;
}

static void put_headings(const struct ccp_column *column, struct ccp_row *header)
{
	const char *prefix =
		ccp_heading_is_taken(column->name, cells_of(column), CCP_IN_CSV) ? "user_" : "";
	for (size_t i = 0; i < cells_of(column); i++) {
		char heading[CCP_NAME_SIZE + 32];
		snprintf(heading, sizeof heading, cells_of(column) == 1 ? "%s%s" : "%s%s[%zu]", prefix,
		         column->name, i);
		ccp_row_text(header, heading);
	}
}

bool ccp_user_columns_start(struct ccp_user_columns *columns, const struct ccp_frame *frame,
                            struct ccp_row *header)
{
	const struct ccp_table *bodies = &frame->tables[CCP_BODIES];
	columns->at = ccp_alloc(bodies->count, sizeof *columns->at);
	if (!columns->at)
		return CCP_FAIL_MEMORY(header->err);
	for (size_t i = 0; i < bodies->count; i++) {
		if (ccp_column_is_known(CCP_BODIES, bodies->columns[i].name))
			continue;
		columns->at[columns->count++] = bodies->columns[i];
		put_headings(&bodies->columns[i], header);
	}
	return true;
}

void ccp_user_columns_bind(struct ccp_user_columns *columns, const struct ccp_frame *frame)
{
	const struct ccp_table header = {.count = columns->count, .columns = columns->at};
	const struct ccp_table *bodies = &frame->tables[CCP_BODIES];
	for (size_t i = 0; i < columns->count; i++)
		columns->at[i].data = NULL;
	for (size_t i = 0; i < bodies->count; i++) {
		const struct ccp_column *column = &bodies->columns[i];
		struct ccp_column *place = ccp_column_find(&header, column->name);
		if (place && cells_of(place) == cells_of(column))
			*place = *column;
		else if (!*columns->left_out && !ccp_column_is_known(CCP_BODIES, column->name))
			memcpy(columns->left_out, column->name, sizeof columns->left_out);
	}
}

static void put_cell(const struct ccp_column *column, size_t index, struct ccp_row *row)
{
	if (!column->data)
		ccp_row_text(row, "");
	else if (column->type == CCP_F64)
		ccp_row_real(row, ((const double *)column->data)[index]);
	else if (column->type == CCP_I64)
		ccp_row_integer(row, ((const int64_t *)column->data)[index]);
	else if (column->type == CCP_I32)
		ccp_row_integer(row, ((const int32_t *)column->data)[index]);
	else if (column->type == CCP_U8)
		ccp_row_integer(row, ((const uint8_t *)column->data)[index]);
	else
		ccp_row_text(row, ccp_text_at(column, index));
}

void ccp_user_columns_put(const struct ccp_user_columns *columns, size_t body, struct ccp_row *row)
{
	for (size_t c = 0; c < columns->count; c++)
		for (size_t i = 0, cells = cells_of(&columns->at[c]); i < cells; i++)
			put_cell(&columns->at[c], body * cells + i, row);
}

void ccp_user_columns_free(struct ccp_user_columns *columns)
{
	free(columns->at);
	*columns = (struct ccp_user_columns){0};
}
