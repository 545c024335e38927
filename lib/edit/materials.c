/* A material's properties, and all that a scene derives from them. */
#include "base/memory.h"
#include "edit/editing.h"
#include "frame/pairs.h"
#include "frame/views.h"
#include "physics/volume.h"

#include <stdlib.h>
#include <string.h>

/* Before an edit can hide it. */
static bool note_given(struct ccp_editing *e)
{
	const size_t count = ccp_rows(e->frame, CCP_PAIRS);
	if (count == 0 || ccp_get(e->frame, CCP_PAIR_GIVEN))
		return true;
	int32_t *found = ccp_alloc(count, sizeof *found);
	for (size_t pair = 0; found && pair < count; pair++)
		found[pair] = ccp_pair_given(e->frame, pair);
	int32_t *given = found ? ccp_add(e->frame, CCP_PAIR_GIVEN, e->err) : NULL;
	if (given)
		memcpy(given, found, count * sizeof *found);
	free(found);
	return given || CCP_FAIL_MEMORY(e->err);
}

/* Returns the greatest value. */
static double update_pairs(const struct ccp_frame *frame, int property)
{
	const struct ccp_materials m = ccp_view_of(frame).materials;
	double most = 0;
	for (size_t pair = 0; pair < m.pairs; pair++) {
		double *own = (double *)&m.pair_surface[pair] + property;
		if (!(ccp_pair_given(frame, pair) & 1 << property))
			*own = ccp_pair_by_rule(frame, pair, property);
		most = fmax(most, *own);
	}
	return most;
}

/* The material without a name has the greatest values, so that it never decides. */
static double update_spare(const struct ccp_frame *frame, double *values)
{
	const int32_t *name = ccp_get(frame, CCP_MATERIAL_NAME);
	const size_t count = ccp_rows(frame, CCP_MATERIALS);
	double most = 0;
	for (size_t row = 0; row < count; row++)
		most = ccp_name(frame, name[row])[0] ? fmax(most, values[row]) : most;
	for (size_t row = 0; row < count; row++)
		values[row] = ccp_name(frame, name[row])[0] ? values[row] : most;
	return most;
}

bool ccp_set_surface(struct ccp_editing *e, size_t row, int property, const char *text)
{
	const enum ccp_field field = (enum ccp_field)property;
	const size_t count = ccp_rows(e->frame, CCP_MATERIALS);
	double value = 0;
	if (!ccp_edit_amount(e, text, true, &value))
		return false;
	if (field == CCP_MATERIAL_RESTITUTION && value > 1)
		return CCP_FAIL_USAGE(e->err, "must be at most 1, not %g", value);
	if (!note_given(e))
		return false;
	double *values = ccp_get(e->frame, field);
	if (!values) {
		values = ccp_add(e->frame, field, e->err);
		if (!values)
			return false;
		memset(values, 0, count * sizeof *values);
	}
	values[row] = value;
	double most = update_spare(e->frame, values);
	most = fmax(most, update_pairs(e->frame, property - CCP_MATERIAL_FRICTION));
	if (most == 0 && field != CCP_MATERIAL_FRICTION)
		free(ccp_release(e->frame, field));
	return true;
}

static double volume_of(const struct ccp_view *v, size_t row)
{
	return volume_at_size(&v->shapes, v->bodies.shape_row ? v->bodies.shape_row[row] : -1,
	                      v->bodies.radius[row]);
}

bool ccp_set_density(struct ccp_editing *e, size_t row, int property, const char *text)
{
	(void)property;
	/* Files of bodies commonly round their masses to six digits. */
	const double rounding = 1e-4;
	double *density = (double *)ccp_get(e->frame, CCP_MATERIAL_DENSITY) + row;
	const double old = *density;
	if (!ccp_edit_amount(e, text, false, density))
		return false;
	const struct ccp_view v = ccp_view_of(e->frame);
	bool any_kept = false;
	for (size_t body = 0; body < v.bodies.count; body++) {
		double *mass = &v.bodies.mass[body];
		if ((size_t)v.bodies.material[body] != row)
			continue;
		if (fabs(*mass - old * volume_of(&v, body)) > rounding * *mass)
			any_kept = true;
		else if (!isnormal(*mass = *density * volume_of(&v, body)))
			return CCP_FAIL_USAGE(e->err, "that gives a mass that is out of range");
	}
	struct ccp_error line = {0};
	ccp_error_set(&line, CCP_FAILED, "bodies of '%.80s' that were given a mass keep it",
	              ccp_name(e->frame, ((int32_t *)ccp_get(e->frame, CCP_MATERIAL_NAME))[row]));
	return !any_kept || ccp_names_add(e->warnings, line.message, e->err) >= 0;
}

bool ccp_set_wall_material(struct ccp_editing *e, size_t row, int property, const char *text)
{
	(void)property;
	const enum ccp_field names = CCP_MATERIAL_NAME;
	const int32_t material = ccp_first_named(e->frame, names, text);
	if (material < 0)
		return ccp_refuse_name(e, "material", &names, 1, text);
	ccp_walls_of(e->frame).material[row] = material;
	return true;
}
