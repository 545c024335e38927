#include "scene/params.h"

#include "base/expression.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHAIN = 64 };

struct ccp_param {
	struct ccp_yaml *node;
	const char *override;
	double value; /* of an override, or in a copy; NaN until it is evaluated */
	bool pending;
};

static void locate_error(struct ccp_params *params, size_t index, struct ccp_error *err)
{
	const struct ccp_param *param = &params->list[index];
	const char *name = params->names.texts[index];
	if (params->located)
		return;
	params->located = true;
	if (param->override) {
		err->status = CCP_USAGE;
		ccp_error_prefix(err, "%s=%.80s", name, param->override);
	} else {
		ccp_error_prefix(err, "%s:%u: %s", params->file, param->node->line, name);
	}
}

/* On demand, so that params may come in any order. */
static bool evaluate_param(struct ccp_params *params, size_t index, double *value,
                           struct ccp_error *err)
{
	struct ccp_param *param = &params->list[index];
	double *known = param->override || params->outer ? &param->value : &param->node->number;
	if (param->pending)
		return CCP_FAIL(err, "'%s' depends on itself", params->names.texts[index]);
	if (isnan(*known)) {
		if (++params->depth > LONGEST_CHAIN)
			return CCP_FAIL(err, "over %d params each wait for a later one", LONGEST_CHAIN);
		param->pending = true;
		const char *text = param->override ? param->override : param->node->text;
		if (!ccp_params_evaluate(params, text, value, err)) {
			locate_error(params, index, err);
			return false;
		}
		param->pending = false;
		params->depth--;
		*known = *value;
	}
	*value = *known;
	return true;
}

static bool is_given(const struct ccp_given *given, const char *name, double *value)
{
	if (!given->name || strcmp(given->name, name) != 0)
		return false;
	*value = given->value;
	return true;
}

bool ccp_params_look_up(void *context, const char *name, double *value, struct ccp_error *err)
{
	struct ccp_params *params = context;
	const int32_t index = ccp_names_find(&params->names, name);
	if (index >= 0)
		return evaluate_param(params, (size_t)index, value, err);
	return is_given(&params->index, name, value) || is_given(&params->chord, name, value) ||
	       (params->outer && ccp_params_look_up(params->outer, name, value, err));
}

bool ccp_params_evaluate(struct ccp_params *params, const char *text, double *value,
                         struct ccp_error *err)
{
	return ccp_evaluate(text, ccp_params_look_up, params, value, err);
}

static bool declare(struct ccp_params *params, const char *name, struct ccp_yaml *node,
                    struct ccp_error *err)
{
	if (!ccp_is_identifier(name))
		return CCP_FAIL(err, "param '%.80s' needs a short name of letters, digits and _", name);
	if (ccp_names_find(&params->names, name) >= 0)
		return CCP_FAIL(err, "param '%s' appears twice", name);
	if (node->kind != CCP_YAML_SCALAR)
		return CCP_FAIL(err, "param '%s' must be a number", name);
	params->list[params->names.count] = (struct ccp_param){.node = node, .value = NAN};
	return ccp_names_add(&params->names, name, err) >= 0;
}

static bool apply_override(struct ccp_params *params, const char *word, struct ccp_error *err)
{
	const char *equals = strchr(word, '=');
	if (!equals || equals == word || !equals[1])
		return CCP_FAIL_USAGE(err, "expected name=value after the scene, not '%s'", word);
	char *name = strndup(word, (size_t)(equals - word));
	if (!name)
		return CCP_FAIL_MEMORY(err);
	const int32_t index = ccp_names_find(&params->names, name);
	const char *nearest = ccp_nearest_name(ccp_names_list(&params->names), name);
	if (index >= 0)
		params->list[index].override = equals + 1;
	else if (nearest)
		ccp_error_set(err, CCP_USAGE, "%s has no param '%s' (the nearest is '%s')", params->file,
		              name, nearest);
	else
		ccp_error_set(err, CCP_USAGE, "%s has no params, so '%s' cannot be set", params->file,
		              name);
	free(name);
	return index >= 0;
}

bool ccp_params_declare(struct ccp_params *params, const char *file, const struct ccp_yaml *map,
                        struct ccp_error *err)
{
	const size_t count = map ? map->count / 2 : 0;
	params->file = file;
	params->names = (struct ccp_names){0};
	params->list = calloc(count + 1, sizeof *params->list);
	if (!params->list)
		return CCP_FAIL_MEMORY(err);
	for (size_t i = 0; i < count; i++) {
		const struct ccp_yaml *key = map->items[2 * i];
		if (!declare(params, key->text, map->items[2 * i + 1], err)) {
			ccp_error_prefix(err, "%s:%u", file, key->line);
			return false;
		}
	}
	return true;
}

void ccp_params_set(struct ccp_params *params, const char *name, double value)
{
	const int32_t index = ccp_names_find(&params->names, name);
	if (index >= 0)
		params->list[index].value = value;
}

bool ccp_params_settle(struct ccp_params *params, struct ccp_error *err)
{
	double value = 0;
	for (size_t i = 0; i < params->names.count; i++)
		if (!evaluate_param(params, i, &value, err))
			return false;
	return true;
}

bool ccp_params_read(struct ccp_params *params, const char *file, const struct ccp_yaml *map,
                     char *const *overrides, size_t override_count, struct ccp_error *err)
{
	if (!ccp_params_declare(params, file, map, err))
		return false;
	for (size_t i = 0; i < override_count; i++)
		if (!apply_override(params, overrides[i], err))
			return false;
	return ccp_params_settle(params, err);
}

void ccp_params_free(struct ccp_params *params)
{
	ccp_names_free(&params->names);
	free(params->list);
	params->list = NULL;
}
