#include "frame/frame.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/schema.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ccp_frame_free(struct ccp_frame *frame)
{
	for (size_t i = 0; i < CCP_KNOWN_TABLES; i++)
		ccp_table_reset(&frame->tables[i], 0);
	for (size_t i = 0; i < frame->other_count; i++)
		ccp_table_reset(&frame->others[i], 0);
	free(frame->others);
	*frame = (struct ccp_frame){0};
}

const struct ccp_table *ccp_table_at(const struct ccp_frame *frame, size_t index)
{
	return index < CCP_KNOWN_TABLES ? &frame->tables[index]
	                                : &frame->others[index - CCP_KNOWN_TABLES];
}

static struct ccp_table *name_table(struct ccp_table *table, const char *name)
{
	snprintf(table->name, sizeof table->name, "%s", name);
	return table;
}

struct ccp_table *ccp_table_named(struct ccp_frame *frame, const char *name, struct ccp_error *err)
{
	const int known = ccp_name_index(ccp_table_names, name);
	if (known >= 0)
		return name_table(&frame->tables[known], name);
	for (size_t i = 0; i < frame->other_count; i++)
		if (strcmp(frame->others[i].name, name) == 0)
			return &frame->others[i];
	if (!ccp_reserve(&frame->others, &frame->other_capacity, frame->other_count + 1,
	                 sizeof *frame->others)) {
		ccp_error_set(err, CCP_FAILED, "out of memory");
		return NULL;
	}
	frame->others[frame->other_count] = (struct ccp_table){0};
	return name_table(&frame->others[frame->other_count++], name);
}

struct ccp_table *ccp_table_start(struct ccp_frame *frame, enum ccp_table_id table, size_t rows)
{
	ccp_table_reset(&frame->tables[table], rows);
	return name_table(&frame->tables[table], ccp_table_names[table]);
}

const struct ccp_column *ccp_field_column(const struct ccp_frame *frame, enum ccp_field field)
{
	return ccp_column_find(&frame->tables[ccp_fields[field].table], ccp_fields[field].name);
}

void *ccp_get(const struct ccp_frame *frame, enum ccp_field field)
{
	const struct ccp_column *column = ccp_field_column(frame, field);
	return column ? column->data : NULL;
}

void *ccp_release(struct ccp_frame *frame, enum ccp_field field)
{
	return ccp_column_release(&frame->tables[ccp_fields[field].table], ccp_fields[field].name);
}

bool ccp_adopt(struct ccp_frame *frame, enum ccp_field field, void *data, struct ccp_error *err)
{
	const struct ccp_field_info *info = &ccp_fields[field];
	struct ccp_column *column = ccp_column_adopt(&frame->tables[info->table], info->name,
	                                             info->type, info->width, data, err);
	if (column)
		column->derived = info->derived;
	return column != NULL;
}

void *ccp_add(struct ccp_frame *frame, enum ccp_field field, struct ccp_error *err)
{
	const struct ccp_field_info *info = &ccp_fields[field];
	free(ccp_release(frame, field));
	void *data = ccp_alloc(ccp_rows(frame, info->table), ccp_type_size(info->type) * info->width);
	return ccp_adopt(frame, field, data, err) ? data : NULL;
}

bool ccp_add_texts(struct ccp_frame *frame, enum ccp_field field, const char *const *texts,
                   struct ccp_error *err)
{
	return ccp_column_add_texts(&frame->tables[ccp_fields[field].table], ccp_fields[field].name,
	                            texts, err);
}

bool ccp_column_is_known(enum ccp_table_id table, const char *name)
{
	for (size_t i = 0; i < CCP_FIELDS; i++)
		if (ccp_fields[i].table == table && strcmp(ccp_fields[i].name, name) == 0)
			return true;
	return false;
}

const char *ccp_name(const struct ccp_frame *frame, int32_t row)
{
	return ccp_text_at(ccp_field_column(frame, CCP_NAME_TEXT), (size_t)row);
}
