/* KEY=VALUE: the keys that there are, and what a word is addressed to. */
#include "base/expression.h"
#include "base/memory.h"
#include "base/text.h"
#include "edit/editing.h"
#include "formats/row.h"
#include "frame/flow.h"
#include "scene/settings.h"

#include <stdlib.h>
#include <string.h>

enum { TIME_STEP, GRAVITY, SEED, MODEL, SOLVER };
static const char *const world_keys[] = {"time_step", "gravity", "seed", "model", "solver", NULL};

static const struct property {
	const char *key, *owner;
	enum ccp_field names;
	ccp_setter *set;
	int which;
} properties[] = {
	{"density", "material", CCP_MATERIAL_NAME, ccp_set_density},
	{"friction", "material", CCP_MATERIAL_NAME, ccp_set_surface, CCP_MATERIAL_FRICTION},
	{"restitution", "material", CCP_MATERIAL_NAME, ccp_set_surface, CCP_MATERIAL_RESTITUTION},
	{"rolling_friction", "material", CCP_MATERIAL_NAME, ccp_set_surface, CCP_MATERIAL_ROLLING},
	{"spinning_friction", "material", CCP_MATERIAL_NAME, ccp_set_surface, CCP_MATERIAL_SPINNING},
	{"cohesion", "material", CCP_MATERIAL_NAME, ccp_set_surface, CCP_MATERIAL_COHESION},
	{"material", "wall", CCP_WALL_NAME, ccp_set_wall_material},
	{"until", "wall", CCP_WALL_NAME, ccp_set_wall_until},
	{"rate", "inlet", CCP_INLET_NAME, ccp_set_feed, offsetof(struct ccp_feed, rate)},
	{"mass_rate", "inlet", CCP_INLET_NAME, ccp_set_feed, offsetof(struct ccp_feed, mass_rate)},
	{"count", "inlet", CCP_INLET_NAME, ccp_set_feed, offsetof(struct ccp_feed, most)},
	{"total_mass", "inlet", CCP_INLET_NAME, ccp_set_feed, offsetof(struct ccp_feed, most_mass)},
	{"from", "inlet", CCP_INLET_NAME, ccp_set_feed, offsetof(struct ccp_feed, from)},
	{"until", "inlet", CCP_INLET_NAME, ccp_set_feed, offsetof(struct ccp_feed, until)},
};

enum { PROPERTIES = CCP_COUNT(properties) };

static bool is_key(const char *text, const char *key)
{
	return strncmp(text, key, strlen(key)) == 0 && text[strlen(key)] == '=';
}

/* A name may hold anything, so its end is where a dot, a property and = first follow. */
static const char *property_in(const char *word)
{
	for (const char *dot = strchr(word, '.'); dot; dot = strchr(dot + 1, '.'))
		for (size_t k = 0; k < PROPERTIES; k++)
			if (is_key(dot + 1, properties[k].key))
				return dot + 1;
	return NULL;
}

enum ccp_word_kind ccp_word_kind(const char *word)
{
	if (property_in(word) || word[strcspn(word, ".=")] == '.')
		return CCP_FOR_NAMED;
	for (const char *const *key = world_keys; *key; key++)
		if (is_key(word, *key))
			return CCP_FOR_WORLD;
	return CCP_FOR_SCENE;
}

static bool as_usage(struct ccp_editing *e, bool done)
{
	if (!done)
		e->err->status = CCP_USAGE;
	return done;
}

static bool set_world(struct ccp_editing *e, const char *key, const char *text)
{
	struct ccp_frame *frame = e->frame;
	switch (ccp_name_index(world_keys, key)) {
	case TIME_STEP:
		if (!ccp_edit_amount(e, text, false, ccp_get(frame, CCP_WORLD_TIME_STEP)))
			return false;
		if (ccp_rows(frame, CCP_CONTACTS) == 0 && ccp_rows(frame, CCP_OUTCOME) == 0)
			memcpy(ccp_get(frame, CCP_WORLD_IMPULSE_STEP), ccp_get(frame, CCP_WORLD_TIME_STEP),
			       sizeof(double));
		return true;
	case GRAVITY:
		return ccp_edit_numbers(e, text, "x,y,z", 3, ccp_get(frame, CCP_WORLD_GRAVITY));
	case SEED:
		return as_usage(e, ccp_evaluate_whole(text, ccp_get(frame, CCP_WORLD_SEED), e->err));
	case MODEL:
		return as_usage(e, ccp_setting_change(frame, "model", text, e->err));
	case SOLVER:
		return as_usage(e, ccp_setting_change(frame, "name", text, e->err));
	default:
		for (size_t k = 0; k < PROPERTIES; k++)
			if (strcmp(key, properties[k].key) == 0)
				return CCP_FAIL_USAGE(e->err, "say of which %s, as in NAME.%s", properties[k].owner,
				                      key);
		return CCP_FAIL_USAGE(e->err, "unknown key '%.80s' (the nearest is '%s')", key,
		                      ccp_nearest_name(world_keys, key));
	}
}

static bool refuse_named(struct ccp_editing *e, const char *name, const char *key)
{
	const char *keys[PROPERTIES + 1] = {0};
	enum ccp_field owners[PROPERTIES];
	size_t count = 0;
	const char *owner = NULL;
	for (size_t k = 0; k < PROPERTIES; k++) {
		keys[k] = properties[k].key;
		if (strcmp(key, keys[k]) == 0) {
			owners[count++] = properties[k].names;
			owner = owner ? "wall or inlet" : properties[k].owner;
		}
	}
	return owner ? ccp_refuse_name(e, owner, owners, count, name)
	             : CCP_FAIL_USAGE(e->err, "unknown key '%.80s' (the nearest is '%s')", key,
	                              ccp_nearest_name(keys, key));
}

static bool set_named(struct ccp_editing *e, const char *name, const char *key, const char *text)
{
	bool found = false;
	for (const struct property *p = properties; p < properties + PROPERTIES; p++) {
		for (size_t row = 0; strcmp(p->key, key) == 0 && row < ccp_things(e->frame, p->names);
		     row++) {
			if (!ccp_is_named(e->frame, p->names, row, name))
				continue;
			if (!p->set(e, row, p->which, text))
				return false;
			found = true;
		}
	}
	if (!found && strcmp(name, "solver") == 0)
		return as_usage(e, ccp_setting_change(e->frame, key, text, e->err));
	return found || refuse_named(e, name, key);
}

/* Cuts the word into its parts. */
static bool set_word(struct ccp_editing *e, char *word)
{
	const char *property = property_in(word);
	char *equals = strchr(word + (property ? property - word : 0), '=');
	if (!equals || equals == word || !equals[1])
		return CCP_FAIL_USAGE(e->err, "expected KEY=VALUE (a file of frames needs -i)");
	*equals = '\0';
	char *dot = strrchr(word, '.');
	if (!dot)
		return set_world(e, word, equals + 1);
	*dot = '\0';
	return set_named(e, word, dot + 1, equals + 1);
}

bool ccp_edit_set(struct ccp_editing *e, const char *word)
{
	char *copy = strdup(word);
	const bool set = copy ? set_word(e, copy) : CCP_FAIL_MEMORY(e->err);
	free(copy);
	if (!set)
		ccp_error_prefix(e->err, "%.160s", word);
	return set;
}

static void list_key(struct ccp_row *out, const char *owner, const char *key)
{
	char *text = NULL;
	if (asprintf(&text, "%s%s%s", owner, *owner ? "." : "", key) < 0) {
		ccp_error_set(out->err, CCP_FAILED, "out of memory");
		return;
	}
	ccp_row_text(out, text);
	free(text);
	ccp_row_end(out);
}

bool ccp_edit_list_keys(struct ccp_sink *sink, const struct ccp_frame *frame, struct ccp_error *err)
{
	struct ccp_row out = {sink, err};
	struct ccp_names settings = {0};
	list_key(&out, "", "key");
	for (const char *const *key = world_keys; *key; key++)
		list_key(&out, "", *key);
	ccp_setting_keys(&settings, err);
	for (size_t k = 0; k < settings.count; k++)
		list_key(&out, "solver", settings.texts[k]);
	ccp_names_free(&settings);
	for (const struct property *p = properties; p < properties + PROPERTIES; p++) {
		for (size_t row = 0; row < ccp_things(frame, p->names); row++) {
			const char *name = ccp_name(frame, ((const int32_t *)ccp_get(frame, p->names))[row]);
			if (*name)
				list_key(&out, name, p->key);
		}
	}
	return err->status == CCP_OK;
}
