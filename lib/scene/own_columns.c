/* Users' columns, from the scene's files into the frame. */
#include "formats/csv_read.h"
#include "scene/entry.h"

#include <stdlib.h>
#include <string.h>

struct files {
	const struct ccp_entry **entries;
	size_t count;
};

/* The table's width if it lacks the column. */
static size_t find_column(const struct ccp_body_table *table, const char *name)
{
	size_t at = 0;
	while (at < table->width && (table->columns[at].meaning != CCP_CSV_OTHER ||
	                             strcmp(table->columns[at].name, name) != 0))
		at++;
	return at;
}

static bool store_numbers(struct ccp_table *bodies, const char *name, const char *const *cells,
                          struct ccp_error *err)
{
	const struct ccp_column *column = ccp_column_add(bodies, name, CCP_F64, 1, err);
	if (!column)
		return false;
	double *values = column->data;
	char mark = 0;
	for (size_t row = 0; row < bodies->rows; row++)
		if (!ccp_csv_number(cells[row], &values[row], &mark))
			values[row] = 0;
	return true;
}

/* Several files may share a column, which is text if it is so in any of them. */
static bool store_column(struct ccp_table *bodies, const char *name, const struct files *files,
                         struct ccp_error *err)
{
	const char **cells = calloc(bodies->rows + 1, sizeof *cells);
	if (!cells)
		return CCP_FAIL_MEMORY(err);
	for (size_t row = 0; row < bodies->rows; row++)
		cells[row] = "";
	bool numeric = true;
	for (size_t i = 0; i < files->count; i++) {
		const struct ccp_entry *entry = files->entries[i];
		const struct ccp_body_table *table = &entry->file->reader.table;
		const size_t at = find_column(table, name);
		for (size_t row = 0; at < table->width && row < table->rows; row++) {
			cells[entry->first + row] = ccp_csv_text(table->cells[row * table->width + at].text);
			numeric &= table->columns[at].numeric;
		}
	}
	const bool stored = numeric ? store_numbers(bodies, name, cells, err)
	                            : ccp_column_add_texts(bodies, name, cells, err);
	free(cells);
	return stored;
}

static bool store_columns_of(struct ccp_table *bodies, const struct ccp_body_table *table,
                             const struct files *files, struct ccp_error *err)
{
	for (size_t at = 0; at < table->width; at++) {
		const struct ccp_csv_column *column = &table->columns[at];
		if (column->meaning == CCP_CSV_OTHER && column->name[0] &&
		    !ccp_column_find(bodies, column->name) &&
		    !store_column(bodies, column->name, files, err))
			return false;
	}
	return true;
}

bool ccp_store_own_columns(struct ccp_reading *r, const struct ccp_entry *entries, size_t count)
{
	struct files files = {calloc(count + 1, sizeof(struct ccp_entry *))};
	if (!files.entries)
		return CCP_FAIL_MEMORY(r->err);
	for (size_t i = 0; i < count; i++)
		if (entries[i].file)
			files.entries[files.count++] = &entries[i];
	bool stored = true;
	for (size_t i = 0; stored && i < files.count; i++)
		stored = store_columns_of(&r->frame->tables[CCP_BODIES],
		                          &files.entries[i]->file->reader.table, &files, r->err);
	free(files.entries);
	return stored;
}
