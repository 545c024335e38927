/* The shape of a scene's tree: maps, lists, and which keys a map may have. */
#include "base/text.h"
#include "scene/reading.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_KEYS = 128 };

void ccp_scene_error(struct ccp_reading *r, const struct ccp_yaml *node, const char *format, ...)
{
	char message[sizeof r->err->message];
	va_list args;
	va_start(args, format);
	vsnprintf(message, sizeof message, format, args);
	va_end(args);
	ccp_error_set(r->err, CCP_FAILED, "%s:%u: %s", r->file, node->line, message);
}

bool ccp_scene_warn(struct ccp_reading *r, const struct ccp_yaml *node, const char *format, ...)
{
	char message[sizeof r->err->message];
	va_list args;
	va_start(args, format);
	vsnprintf(message, sizeof message, format, args);
	va_end(args);

	/* An error's text is kept to one line, whatever the names in it hold. */
	struct ccp_error line = {0};
	if (node)
		ccp_error_set(&line, CCP_FAILED, "%s:%u: %s", r->file, node->line, message);
	else
		ccp_error_set(&line, CCP_FAILED, "%s: %s", r->file, message);
	return ccp_names_add(r->warnings, line.message, r->err) >= 0;
}

bool ccp_check_map(struct ccp_reading *r, const struct ccp_yaml *node, const char *what)
{
	return !node || node->kind == CCP_YAML_MAP || node->kind == CCP_YAML_EMPTY ||
	       CCP_REFUSE(r, node, "%s must be a map of keys, as in {key: value}", what);
}

bool ccp_check_list(struct ccp_reading *r, const struct ccp_yaml *node, const char *what)
{
	return !node || node->kind == CCP_YAML_LIST || node->kind == CCP_YAML_EMPTY ||
	       CCP_REFUSE(r, node, "%s must be a list: start each entry with '- '", what);
}

bool ccp_check_count(struct ccp_reading *r, const struct ccp_yaml *node, size_t count, size_t most,
                     const char *what)
{
	return count <= most || CCP_REFUSE(r, node, "a scene has at most %zu %s", most, what);
}

bool ccp_is_nothing(const struct ccp_yaml *node)
{
	return !node ||
	       (node->kind == CCP_YAML_SCALAR ? strcmp(node->text, "0") == 0 : node->count == 0);
}

static bool lists(const char *const *names, const char *name)
{
	return names && ccp_name_index(names, name) >= 0;
}

/* A fault in the arithmetic sets the error, and counts as not zero. */
static bool is_zero(struct ccp_reading *r, const struct ccp_yaml *map, const char *key)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	if (node->kind == CCP_YAML_SCALAR) {
		double value = 1;
		return ccp_get_real(r, map, key, CCP_ANY, &value) && value == 0;
	}
	if (node->kind == CCP_YAML_LIST && node->count == 3 &&
	    node->items[0]->kind == CCP_YAML_SCALAR) {
		vec3 value = {1, 1, 1};
		return ccp_get_vector(r, map, key, &value) && vec_is_zero(value);
	}
	return node->count == 0;
}

static const char *nearest_key(const struct ccp_keys *keys, const char *typed)
{
	const char *const *sets[] = {keys->known, keys->only_zero};
	const char *all[MOST_KEYS + 1] = {0};
	size_t count = 0;
	for (size_t set = 0; set < 2; set++)
		for (const char *const *key = sets[set]; key && *key && count < MOST_KEYS; key++)
			all[count++] = *key;
	return ccp_nearest_name(all, typed);
}

static bool refuse_unknown(struct ccp_reading *r, const struct ccp_yaml *key, const char *what,
                           const struct ccp_keys *keys)
{
	const char *hint = "";
	if (strcmp(key->text, "<<") == 0)
		return CCP_REFUSE(r, key, "YAML's merge key << is not supported");
	if (isdigit((unsigned char)key->text[0]))
		hint = "; a comma ends a value, so write numbers with a decimal point";
	else if (strchr(key->text, ':'))
		hint = "; put a space after the colon";
	return CCP_REFUSE(r, key, "unknown key '%.80s' in %s (the nearest is '%s'%s)", key->text, what,
	                  nearest_key(keys, key->text), hint);
}

static bool check_key(struct ccp_reading *r, const struct ccp_yaml *map, size_t at,
                      const char *what, const struct ccp_keys *keys)
{
	const struct ccp_yaml *key = map->items[at];
	const size_t before = ccp_yaml_place(map, key->text);
	if (before < at)
		return CCP_REFUSE(r, key, "key '%s' appears twice in %s (first on line %u)", key->text,
		                  what, map->items[before]->line);
	if (keys->index ? ccp_names_find(keys->index, key->text) >= 0 : lists(keys->known, key->text))
		return true;
	if (!lists(keys->only_zero, key->text))
		return refuse_unknown(r, key, what, keys);
	return is_zero(r, map, key->text) ||
	       CCP_REFUSE(r, key, "'%s' in %s is not supported by this version", key->text, what);
}

bool ccp_check_keys(struct ccp_reading *r, const struct ccp_yaml *map, const char *what,
                    const struct ccp_keys *keys)
{
	if (!map)
		return true;
	if (!ccp_check_map(r, map, what))
		return false;
	for (size_t at = 0; at < map->count; at += 2)
		if (!check_key(r, map, at, what, keys))
			return false;
	if (lists(keys->known, "file") && !keys->index && ccp_yaml_get(map, "encoding") &&
	    !ccp_yaml_get(map, "file"))
		return CCP_REFUSE(r, map, "encoding needs 'file'");
	for (const char *const *key = keys->required; key && *key; key++)
		if (!ccp_yaml_get(map, *key))
			return CCP_REFUSE(r, map, "%s needs '%s'", what, *key);
	return true;
}
