/* `model` and `solver`: checked against the stages' option tables, and stored as text. */
#include "scene/settings.h"

#include "assemble/assemble.h"
#include "base/expression.h"
#include "base/text.h"
#include "collide/collide.h"
#include "frame/check.h"
#include "frame/views.h"
#include "scene/reading.h"
#include "solve/solve.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SETTINGS = 64, WORD_SIZE = 64 };

struct setting {
	const struct ccp_option *option;
	void *values; /* a scratch config that the option can be tried on */
	char key[WORD_SIZE];
	const char *text; /* NULL if the scene does not give it */
	char number[WORD_SIZE];
};

struct settings {
	struct setting rows[MOST_SETTINGS];
	size_t count;
	const char *keys[MOST_SETTINGS + 1];
	struct ccp_solve_config solve;
	struct ccp_assemble_config assemble;
	struct ccp_collide_config collide;
};

static void list_options(struct settings *all, const struct ccp_option *options, void *values)
{
	for (; options->name && all->count < MOST_SETTINGS; options++) {
		struct setting *setting = &all->rows[all->count];
		all->keys[all->count++] = setting->key;
		*setting = (struct setting){.option = options, .values = values};
		snprintf(setting->key, sizeof setting->key, "%s",
		         strcmp(options->name, "solver") == 0 ? "name" : options->name);
		for (char *c = strchr(setting->key, '-'); c; c = strchr(c, '-'))
			*c = '_';
	}
}

static void list_settings(struct settings *all)
{
	list_options(all, ccp_solve_options, &all->solve);
	list_options(all, ccp_assemble_options, &all->assemble);
	list_options(all, ccp_collide_options, &all->collide);
}

static void write_number(struct setting *setting, double value)
{
	snprintf(setting->number, sizeof setting->number, "%.15g", value);
	if (strtod(setting->number, NULL) != value)
		snprintf(setting->number, sizeof setting->number, "%.17g", value);
}

static bool get_as_text(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                        struct setting *setting)
{
	double real = 0;
	int64_t integer = 0;
	setting->text = setting->number;
	switch (setting->option->kind) {
	case CCP_OPTION_INTEGER:
		if (!ccp_get_integer(r, map, key, CCP_ANY, &integer))
			return false;
		snprintf(setting->number, sizeof setting->number, "%" PRId64, integer);
		return true;
	case CCP_OPTION_REAL:
		if (!ccp_get_real(r, map, key, CCP_ANY, &real))
			return false;
		write_number(setting, real);
		return true;
	default:
		return ccp_get_text(r, map, key, &setting->text);
	}
}

static bool read_setting(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                         struct setting *setting)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	if (!node)
		return true;
	if (setting->text)
		return CCP_REFUSE(r, node, "'%s' is given twice", key);
	if (!get_as_text(r, map, key, setting))
		return false;
	struct ccp_error cause = {0};
	return ccp_option_assign(setting->option, setting->values, setting->text, &cause) ||
	       CCP_REFUSE(r, node, "%s: %s", key, cause.message);
}

static bool store(struct ccp_reading *r, const struct settings *all)
{
	const char *names[MOST_SETTINGS] = {0};
	const char *texts[MOST_SETTINGS] = {0};
	size_t count = 0;
	for (const struct setting *setting = all->rows; setting < all->rows + all->count; setting++) {
		names[count] = setting->option->name;
		texts[count] = setting->text;
		count += setting->text != NULL;
	}
	return ccp_table_create(r->frame, CCP_SETTINGS, count, r->err) &&
	       ccp_add_texts(r->frame, CCP_SETTING_KEY, names, r->err) &&
	       ccp_add_texts(r->frame, CCP_SETTING_VALUE, texts, r->err);
}

bool ccp_read_settings(struct ccp_reading *r, const struct ccp_yaml *root)
{
	struct settings all = {0};
	list_settings(&all);
	const struct ccp_yaml *solver = ccp_yaml_get(root, "solver");
	const bool only_name = solver && solver->kind == CCP_YAML_SCALAR;
	if (!only_name && !ccp_check_keys(r, solver, "solver", &(struct ccp_keys){all.keys}))
		return false;

	for (struct setting *setting = all.rows; setting < all.rows + all.count; setting++) {
		const char *name = setting->option->name;
		const bool at_top =
			strcmp(name, "model") == 0 || (only_name && strcmp(name, "solver") == 0);
		if ((at_top && !read_setting(r, root, name, setting)) ||
		    !read_setting(r, solver, setting->key, setting))
			return false;
	}
	return store(r, &all);
}

static bool take_typed(struct setting *setting, const char *text, struct ccp_error *err)
{
	const enum ccp_option_kind kind = setting->option->kind;
	const bool is_number = kind == CCP_OPTION_INTEGER || kind == CCP_OPTION_REAL;
	double real = 0;
	int64_t integer = 0;
	if (is_number && !(kind == CCP_OPTION_REAL ? ccp_evaluate_plain(text, &real, err)
	                                           : ccp_evaluate_whole(text, &integer, err)))
		return false;
	if (kind == CCP_OPTION_REAL)
		write_number(setting, real);
	else
		snprintf(setting->number, sizeof setting->number, "%" PRId64, integer);
	setting->text = is_number ? setting->number : text;
	return ccp_option_assign(setting->option, setting->values, setting->text, err);
}

static bool put_text(struct ccp_frame *frame, enum ccp_field field, size_t at, const char *text,
                     struct ccp_error *err)
{
	const size_t rows = ccp_rows(frame, CCP_SETTINGS);
	const char **texts = calloc(rows + 1, sizeof *texts);
	if (!texts)
		return CCP_FAIL_MEMORY(err);
	for (size_t row = 0; row < rows; row++)
		texts[row] = row == at ? text : ccp_text_at(ccp_field_column(frame, field), row);
	void *old = ccp_release(frame, field);
	const bool put = ccp_add_texts(frame, field, texts, err);
	free(old);
	free(texts);
	return put;
}

static size_t row_of(const struct ccp_frame *frame, const struct setting *setting)
{
	const struct ccp_column *keys = ccp_field_column(frame, CCP_SETTING_KEY);
	size_t row = 0;
	while (row < ccp_rows(frame, CCP_SETTINGS) &&
	       strcmp(ccp_text_at(keys, row), setting->option->name) != 0)
		row++;
	return row;
}

/* A new row goes where a scene would have it: before those of the settings that follow. */
static size_t insert_row(struct ccp_frame *frame, const struct settings *all,
                         const struct setting *setting, struct ccp_error *err)
{
	struct ccp_table *table = &frame->tables[CCP_SETTINGS];
	const size_t last = table->rows;
	size_t at = last;
	for (const struct setting *later = setting; later < all->rows + all->count; later++)
		at = row_of(frame, later) < at ? row_of(frame, later) : at;
	uint32_t *order = calloc(last + 1, sizeof *order);
	for (size_t row = 0; order && row <= last; row++)
		order[row] = (uint32_t)(row == at ? last : row - (row > at));
	if ((order || CCP_FAIL_MEMORY(err)) && ccp_table_grow(table, 1, err))
		ccp_table_reorder(table, order, err);
	free(order);
	return at;
}

bool ccp_setting_change(struct ccp_frame *frame, const char *key, const char *text,
                        struct ccp_error *err)
{
	struct settings all = {0};
	list_settings(&all);
	const int index = ccp_name_index(all.keys, key);
	if (index < 0)
		return CCP_FAIL(err, "unknown key '%.80s' in solver (the nearest is '%s')", key,
		                ccp_nearest_name(all.keys, key));
	struct setting *setting = &all.rows[index];
	if (!take_typed(setting, text, err))
		return false;
	if (ccp_rows_present(frame, CCP_SETTINGS) == 0)
		ccp_table_start(frame, CCP_SETTINGS, 0);
	size_t row = row_of(frame, setting);
	if (row == ccp_rows(frame, CCP_SETTINGS))
		row = insert_row(frame, &all, setting, err);
	return err->status == CCP_OK &&
	       put_text(frame, CCP_SETTING_KEY, row, setting->option->name, err) &&
	       put_text(frame, CCP_SETTING_VALUE, row, setting->text, err);
}

bool ccp_setting_keys(struct ccp_names *keys, struct ccp_error *err)
{
	struct settings all = {0};
	list_settings(&all);
	for (size_t k = 0; k < all.count; k++)
		if (ccp_names_add(keys, all.keys[k], err) < 0)
			return false;
	return true;
}
