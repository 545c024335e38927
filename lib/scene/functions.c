#include "scene/functions.h"

#include "base/expression.h"
#include "formats/body_table.h"
#include "frame/views.h"

#include <string.h>

struct at_start {
	struct ccp_params *params;
	bool varies;
};

static bool look_up_at_start(void *context, const char *name, double *value, struct ccp_error *err)
{
	struct at_start *at = context;
	const bool is_param = ccp_params_look_up(at->params, name, value, err);
	if (strcmp(name, "t") != 0)
		return is_param;
	at->varies = true;
	*value = 0;
	return !is_param || CCP_FAIL(err, "t is both the time and a param: rename the param");
}

bool ccp_read_function(struct ccp_reading *r, const struct ccp_yaml *node, const char *what,
                       struct ccp_function *function)
{
	struct at_start at = {&r->scope->params};
	char text[CCP_LONGEST_TEXT + 1];
	*function = (struct ccp_function){CCP_NO_FUNCTION};
	if (node->kind != CCP_YAML_SCALAR)
		return CCP_REFUSE(r, node, "%s: expected a number or a function of t", what);
	if (!ccp_evaluate(node->text, look_up_at_start, &at, &function->start, r->err) ||
	    (at.varies &&
	     !ccp_substitute(node->text, ccp_params_look_up, at.params, text, sizeof text, r->err))) {
		ccp_error_prefix(r->err, "%s:%u: %s", r->file, node->line, what);
		return false;
	}
	if (!at.varies && function->start == 0)
		return true;
	if (!at.varies)
		ccp_write_exactly(function->start, text);
	function->row = ccp_names_add(&r->functions, text, r->err);
	return function->row >= 0;
}

bool ccp_store_functions(struct ccp_reading *r)
{
	if (r->functions.count == 0)
		return true;
	if (!ccp_table_create(r->frame, CCP_FUNCTIONS, r->functions.count, r->err))
		return false;
	int32_t *text = ccp_get(r->frame, CCP_FUNCTION_TEXT);
	for (size_t row = 0; row < r->functions.count; row++) {
		text[row] = ccp_names_add(&r->names, r->functions.texts[row], r->err);
		if (text[row] < 0)
			return false;
	}
	return true;
}
