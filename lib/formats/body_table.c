#include "formats/body_table.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t ccp_body_own_place(const struct ccp_body_table *table, const char *name)
{
	for (size_t at = 0; at < table->width; at++)
		if (table->columns[at].meaning == CCP_CSV_OTHER &&
		    strcasecmp(table->columns[at].name, name) == 0)
			return at + 1;
	return 0;
}

double ccp_body_real(const struct ccp_body_table *table, size_t row, enum ccp_body_column meaning)
{
	const union ccp_cell *cell = ccp_body_cell(table, row, meaning);
	return cell ? cell->real : (double)NAN;
}

double ccp_body_radius(const struct ccp_body_table *table, size_t row)
{
	return fmax(ccp_body_real(table, row, CCP_CSV_RADIUS),
	            ccp_body_real(table, row, CCP_CSV_DIAMETER) / 2);
}

static bool are_within(double a, double b, double share)
{
	return !(fabs(a - b) > share * fmin(fabs(a), fabs(b)));
}

bool ccp_printed_alike(double a, double b)
{
	return are_within(a, b, CCP_PRINT_ROUNDING);
}

bool ccp_body_sizes_agree(const struct ccp_body_table *table, double a, double b, int power)
{
	double share = CCP_PRINT_ROUNDING;
	for (enum ccp_body_column c = CCP_CSV_MASS; c <= CCP_CSV_DIAMETER; c++)
		if (table->place[c])
			share +=
				ccp_body_column(table, c)->rounding * (c >= CCP_CSV_RADIUS ? power : power / 3.0);
	return are_within(a, b, share);
}

struct keyed_row {
	int64_t id;
	size_t row, line;
};

static int by_id(const void *first, const void *second)
{
	const struct keyed_row *a = first;
	const struct keyed_row *b = second;
	if (a->id != b->id)
		return a->id < b->id ? -1 : 1;
	return (a->row > b->row) - (a->row < b->row);
}

bool ccp_body_table_sort(struct ccp_body_table *table, struct ccp_error *err)
{
	if (!table->place[CCP_CSV_ID] || table->rows == 0)
		return true;
	const size_t row_size = table->width * sizeof *table->cells;
	struct keyed_row *order = ccp_alloc(table->rows, sizeof *order);
	char *before = ccp_alloc(table->rows, row_size);
	const bool room = order && before;
	if (room) {
		memcpy(before, table->cells, table->rows * row_size);
		for (size_t row = 0; row < table->rows; row++)
			order[row] = (struct keyed_row){ccp_body_cell(table, row, CCP_CSV_ID)->id, row,
			                                table->lines[row]};
		qsort(order, table->rows, sizeof *order, by_id);
		for (size_t row = 0; row < table->rows; row++) {
			memcpy(&table->cells[row * table->width], before + order[row].row * row_size, row_size);
			table->lines[row] = order[row].line;
		}
	}
	free(order);
	free(before);
	return room || CCP_FAIL_MEMORY(err);
}
