/* Numbers, vectors and texts from a scene's tree. */
#include "base/memory.h"
#include "base/text.h"
#include "formats/body_table.h"
#include "scene/reading.h"

#include <stdio.h>
#include <string.h>

static bool has_name(const char *text)
{
	return text[strspn(text, "0123456789.+- ")] != '\0';
}

static bool note(struct ccp_reading *r, const char *text, double value)
{
	struct ccp_trace *trace = r->trace;
	if (!ccp_reserve(&trace->list, &trace->capacity, trace->count + 1, sizeof *trace->list))
		return CCP_FAIL_MEMORY(r->err);
	trace->list[trace->count++] = (struct ccp_traced){text, value};
	return true;
}

bool ccp_trace_holds(struct ccp_reading *r, const struct ccp_trace *trace)
{
	struct ccp_error ignored = {0};
	double value = 0;
	for (size_t i = 0; i < trace->count; i++)
		if (!ccp_params_evaluate(&r->scope->params, trace->list[i].text, &value, &ignored) ||
		    value != trace->list[i].value)
			return false;
	return true;
}

static bool read_real(struct ccp_reading *r, struct ccp_yaml *node, const char *key, double *value)
{
	if (node->kind != CCP_YAML_SCALAR)
		return CCP_REFUSE(r, node, "%s: expected a number", key);
	/* Within a copy a name may mean something else each time. */
	double local = NAN;
	double *known = r->scope->parent ? &local : &node->number;
	if (isnan(*known) && !ccp_params_evaluate(&r->scope->params, node->text, known, r->err)) {
		ccp_error_prefix(r->err, "%s:%u: %s", r->file, node->line, key);
		return false;
	}
	*value = *known;
	return !r->trace || !has_name(node->text) || note(r, node->text, *value);
}

bool ccp_get_real(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                  enum ccp_range range, double *value)
{
	struct ccp_yaml *node = ccp_yaml_get(map, key);
	if (!node)
		return true;
	if (!read_real(r, node, key, value))
		return false;
	if (range == CCP_POSITIVE && *value <= 0)
		return CCP_REFUSE(r, node, "%s must be positive, not %g", key, *value);
	if (range == CCP_NOT_NEGATIVE && *value < 0)
		return CCP_REFUSE(r, node, "%s must not be negative, but is %g", key, *value);
	return true;
}

bool ccp_get_integer(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                     enum ccp_range range, int64_t *value)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	double real = 0;
	if (!node)
		return true;
	if (!ccp_get_real(r, map, key, range, &real))
		return false;
	if (fabs(real) >= 0x1p53) /* only a literal has all its digits */
		return ccp_parse_integer(node->text, value) ||
		       CCP_REFUSE(r, node, "%s is too large: %g", key, real);
	/* 0.1 * 30 is whole, but for rounding. */
	if (fabs(real - round(real)) > 1e-13 * fabs(real))
		return CCP_REFUSE(r, node, "%s must be a whole number, not %.15g (use round or floor)", key,
		                  real);
	*value = (int64_t)round(real);
	return true;
}

bool ccp_get_text(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                  const char **value)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	if (!node)
		return true;
	if (node->kind != CCP_YAML_SCALAR || !node->text[0])
		return CCP_REFUSE(r, node, "%s: expected a name", key);
	if (strlen(node->text) > CCP_LONGEST_TEXT)
		return CCP_REFUSE(r, node, "%s is over %d bytes long", key, CCP_LONGEST_TEXT);
	*value = node->text;
	return true;
}

bool ccp_get_file(struct ccp_reading *r, const struct ccp_yaml *map, char **path,
                  struct ccp_encoding *encoding)
{
	const char *name = "";
	*encoding = CCP_ENCODING_KEY(NULL);
	if (!ccp_get_text(r, map, "file", &name) || !ccp_get_text(r, map, "encoding", &encoding->name))
		return false;
	const int32_t replaced = ccp_names_find(&r->replaced_files, name);
	if (asprintf(path, "%s%s", name[0] == '/' || replaced >= 0 ? "" : r->directory,
	             replaced >= 0 ? r->replacements[replaced] : name) >= 0)
		return true;
	*path = NULL;
	return CCP_FAIL_MEMORY(r->err);
}

bool ccp_get_truth(struct ccp_reading *r, const struct ccp_yaml *map, const char *key, bool *value)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	if (!node)
		return true;
	*value = strcasecmp(node->text, "true") == 0;
	return *value || strcasecmp(node->text, "false") == 0 ||
	       CCP_REFUSE(r, node, "%s must be true or false", key);
}

bool ccp_read_reals(struct ccp_reading *r, const struct ccp_yaml *node, const char *key,
                    const char *form, size_t count, double *values)
{
	if (node->kind != CCP_YAML_LIST || node->count != count)
		return CCP_REFUSE(r, node, "%s must be a list of %zu numbers, %s", key, count, form);
	for (size_t i = 0; i < count; i++)
		if (!read_real(r, node->items[i], key, &values[i]))
			return false;
	return true;
}

bool ccp_read_vector(struct ccp_reading *r, const struct ccp_yaml *node, const char *what,
                     vec3 *value)
{
	double v[3] = {0};
	if (!ccp_read_reals(r, node, what, "[x, y, z]", 3, v))
		return false;
	*value = vec_of(v[0], v[1], v[2]);
	return true;
}

bool ccp_get_vector(struct ccp_reading *r, const struct ccp_yaml *map, const char *key, vec3 *value)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	return !node || ccp_read_vector(r, node, key, value);
}

bool ccp_make_unit(quat *q)
{
	if (fabs(quat_norm_squared(*q) - 1) <= 1e-12)
		return true;
	/* Dividing by the largest part first keeps the squares in range. */
	const double largest = fmax(fmax(fabs(q->w), fabs(q->x)), fmax(fabs(q->y), fabs(q->z)));
	if (largest == 0)
		return false;
	*q = quat_normalise((quat){q->w / largest, q->x / largest, q->y / largest, q->z / largest});
	return true;
}

bool ccp_get_direction(struct ccp_reading *r, const struct ccp_yaml *map, const char *key,
                       vec3 *value)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, key);
	if (!node)
		return true;
	if (!ccp_get_vector(r, map, key, value))
		return false;
	quat pure = {0, value->x, value->y, value->z};
	if (!ccp_make_unit(&pure))
		return CCP_REFUSE(r, node, "%s must not be zero", key);
	*value = vec_of(pure.x, pure.y, pure.z);
	return true;
}

bool ccp_get_orientation(struct ccp_reading *r, const struct ccp_yaml *map, quat *value)
{
	const struct ccp_yaml *node = ccp_yaml_get(map, "orientation");
	double q[4] = {0};
	if (!node)
		return true;
	if (!ccp_read_reals(r, node, "orientation", "[w, x, y, z]", 4, q))
		return false;
	*value = (quat){q[0], q[1], q[2], q[3]};
	return ccp_make_unit(value) || CCP_REFUSE(r, node, "orientation must not be zero");
}

bool ccp_read_box(struct ccp_reading *r, const struct ccp_yaml *map, const char *what, vec3 *min,
                  vec3 *max)
{
	static const char *const corners[] = {"min", "max", NULL};
	if (!ccp_check_keys(r, map, what, &(struct ccp_keys){corners, corners}) ||
	    !ccp_get_vector(r, map, "min", min) || !ccp_get_vector(r, map, "max", max))
		return false;
	return (max->x > min->x && max->y > min->y && max->z > min->z) ||
	       CCP_REFUSE(r, map, "the max of %s must exceed its min along x, y and z", what);
}
