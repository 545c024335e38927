/* The closed surfaces of mesh walls, as the scene's grains meet them. CAD leaves off the ends of a
 * shaft that butts on other walls, so an opening counts only if a grain can pass it. */
#include "frame/flow.h"
#include "scene/entry.h"
#include "solid/shells.h"
#include "space/clearance.h"

#include <string.h>

struct passage {
	struct ccp_view view; /* without shells */
	size_t wall;
	double radius; /* of the smallest grain */
};

/* Whether all of the triangle is at one side of the periodic cell, or beyond it. */
static bool is_beyond_cell(const struct ccp_period *period, const vec3 c[3], double radius)
{
	const vec3 low = vec_sub(vec_min(c[0], vec_min(c[1], c[2])), period->low);
	const vec3 high = vec_sub(vec_max(c[0], vec_max(c[1], c[2])), period->low);
	for (unsigned axis = 0; axis < 3; axis++) {
		const double length = vec_at(period->length, axis);
		if (length > 0 && (vec_at(high, axis) < radius || vec_at(low, axis) > length - radius))
			return true;
	}
	return false;
}

static int samples_along(vec3 way, double radius)
{
	const double most = 32;
	return 1 + (int)fmin(vec_length(way) / radius, most);
}

static bool stops_grains(const void *context, const vec3 triangle[3])
{
	const struct passage *p = context;
	const struct ccp_walls *walls = &p->view.walls;
	vec3 c[3];
	for (int k = 0; k < 3; k++)
		c[k] = vec_add(walls->position[p->wall],
		               quat_rotate(walls->orientation[p->wall], triangle[k]));
	if (is_beyond_cell(&p->view.world.period, c, p->radius))
		return true;
	const vec3 edge = vec_sub(c[1], c[0]);
	const int spokes = samples_along(edge, p->radius);
	for (int i = 0; i < spokes; i++) {
		const vec3 spoke = vec_sub(vec_add_scaled(c[0], edge, (i + 0.5) / spokes), c[2]);
		const int steps = samples_along(spoke, p->radius);
		for (int k = 0; k < steps; k++)
			if (ccp_clear_of_walls(&p->view, vec_add_scaled(c[2], spoke, (double)k / steps),
			                       p->radius))
				return false;
	}
	return true;
}

static double smallest_radius(const struct ccp_reading *r, const struct ccp_entries *entries)
{
	double least = CCP_NEVER;
	for (const struct ccp_entry *e = entries->list; e && e < entries->list + entries->count; e++)
		for (size_t k = 0; e->fill && k < e->fill->size_count; k++)
			least = real_min(least, e->fill->sizes[k].low);
	for (size_t k = 0; k < ccp_rows(r->frame, CCP_SIZES); k++)
		least = real_min(least, ccp_inlets_of(r->frame).bin[k].low);
	return least < CCP_NEVER ? least : 0;
}

bool ccp_number_wall_shells(struct ccp_reading *r, const struct ccp_entries *entries)
{
	int32_t *shell = ccp_add(r->frame, CCP_TRIANGLE_SHELL, r->err);
	if (!shell)
		return false;
	memset(shell, 0, ccp_rows(r->frame, CCP_TRIANGLES) * sizeof *shell);
	struct passage p = {ccp_view_of(r->frame), .radius = smallest_radius(r, entries)};
	p.view.shapes.shell = NULL;
	const struct ccp_shapes *s = &p.view.shapes;
	for (; p.wall < p.view.walls.count; p.wall++) {
		if (p.view.walls.shape[p.wall] != CCP_SHAPED)
			continue;
		const struct ccp_slice span = s->triangles[p.view.walls.shape_row[p.wall]];
		const struct ccp_mesh mesh = {s->vertex, s->triangle + span.first,
		                              ccp_rows(r->frame, CCP_VERTICES), span.count};
		if (!ccp_mesh_number_shells(&mesh, &(struct ccp_seal){p.radius, stops_grains, &p},
		                            shell + span.first))
			return CCP_FAIL_MEMORY(r->err);
	}
	return true;
}
