/* `model` and `solver`: checked against the stages' option tables, and stored as text. */
#include "assemble/assemble.h"
#include "collide/collide.h"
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
};

static void list_options(struct settings *all, const struct ccp_option *options, void *values)
{
	for (; options->name && all->count < MOST_SETTINGS; options++) {
		struct setting *setting = &all->rows[all->count++];
		*setting = (struct setting){.option = options, .values = values};
		snprintf(setting->key, sizeof setting->key, "%s",
		         strcmp(options->name, "solver") == 0 ? "name" : options->name);
		for (char *c = strchr(setting->key, '-'); c; c = strchr(c, '-'))
			*c = '_';
	}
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
		snprintf(setting->number, sizeof setting->number, "%.15g", real);
		if (strtod(setting->number, NULL) != real)
			snprintf(setting->number, sizeof setting->number, "%.17g", real);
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
	struct ccp_solve_config solve = {0};
	struct ccp_assemble_config assemble = {0};
	struct ccp_collide_config collide = {0};
	struct settings all = {0};
	list_options(&all, ccp_solve_options, &solve);
	list_options(&all, ccp_assemble_options, &assemble);
	list_options(&all, ccp_collide_options, &collide);

	const char *keys[MOST_SETTINGS + 1] = {0};
	for (size_t i = 0; i < all.count; i++)
		keys[i] = all.rows[i].key;
	const struct ccp_yaml *solver = ccp_yaml_get(root, "solver");
	const bool only_name = solver && solver->kind == CCP_YAML_SCALAR;
	if (!only_name && !ccp_check_keys(r, solver, "solver", &(struct ccp_keys){keys}))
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
