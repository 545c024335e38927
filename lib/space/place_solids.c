/* A closed mesh may be a blade or a drum, and its file does not say which. It is a solid unless the
 * fill names it or lies in it. Shares of volume are estimated with evenly spread points. */
#include "base/memory.h"
#include "frame/flow.h"
#include "space/place_region.h"

#include <stdlib.h>

enum { POINTS = 1024 };

/* How much of a region a vessel must hold. A box that is drawn around a round vessel has its
 * corners outside, so half is enough if the region takes up LARGE of a face of the vessel's own
 * box: a shallow bed in a tall tank does. */
static const double NEARLY_ALL = 0.9;
static const double LARGE = 0.2;

/* One wall's shells, and points of the region in its axes. */
struct survey {
	const struct place_region *region;
	const struct ccp_shapes *shapes;
	int32_t row;
	struct place_shells *shells;
	vec3 point[POINTS];
	size_t points;
	struct ccp_box box; /* around them */
};

static void cover(struct ccp_box *box, vec3 point)
{
	*box = (struct ccp_box){vec_min(box->low, point), vec_max(box->high, point)};
}

static bool is_within(const struct ccp_box *inner, const struct ccp_box *outer)
{
	return boxes_overlap(&(struct ccp_box){inner->low, inner->low}, outer) &&
	       boxes_overlap(&(struct ccp_box){inner->high, inner->high}, outer);
}

static size_t around(const struct survey *s, vec3 point, size_t above)
{
	return (size_t)place_shell_around(s->shapes, s->row, point, (int64_t)above);
}

/* Whether a point outside the shell has it on opposite sides, as in a cup or between flights. */
static bool is_in_hollow(const struct survey *s, size_t shell, vec3 point)
{
	for (unsigned axis = 0; axis < 3; axis++) {
		unsigned sides = 0;
		for (unsigned side = 2 * axis; side < 2 * axis + 2; side++)
			sides += place_shape_crossings(s->shapes, s->row, point, place_skewed_axis(side),
			                               (int64_t)shell - 1)
			             .shell == (int32_t)shell;
		if (sides == 2)
			return true;
	}
	return false;
}

/* The shell itself, or its cavity if it is the outside of a thick wall. A surface within it that
 * has the lesser part of the points that it holds is a rotor. */
static size_t room_of(const struct survey *s, size_t shell, size_t held)
{
	struct place_shell *all = s->shells->shell;
	size_t whole = 0, cavity = 0;
	for (size_t k = 0; k < shell; k++)
		all[k].tally = 0;
	for (size_t k = 1; shell > 1 && k <= POINTS; k++) {
		const vec3 point = place_even_point(&all[shell].box, k);
		if (around(s, point, shell - 1) != shell)
			continue;
		whole++;
		const size_t own = around(s, point, 0);
		if (own < shell && is_within(&all[own].box, &all[shell].box) &&
		    ++all[own].tally > all[cavity].tally)
			cavity = own;
	}
	if (cavity == 0 || (double)all[cavity].tally < PLACE_LEAST_CAVITY * (double)whole)
		return shell;
	size_t in_cavity = 0;
	for (size_t k = 0; k < s->points; k++)
		in_cavity += around(s, s->point[k], cavity - 1) == cavity;
	return 2 * in_cavity > held ? cavity : shell;
}

static bool covers_face(const struct ccp_box *inner, const struct ccp_box *outer)
{
	const vec3 a = vec_sub(inner->high, inner->low), b = vec_sub(outer->high, outer->low);
	return a.x * a.y >= LARGE * b.x * b.y || a.y * a.z >= LARGE * b.y * b.z ||
	       a.z * a.x >= LARGE * b.z * b.x;
}

/* For a shell that holds so many of the region's points. */
static bool is_vessel(const struct survey *s, size_t shell, size_t held)
{
	const struct ccp_box *box = &s->shells->shell[shell].box;
	const bool is_drawn_around = is_within(&s->box, box) && covers_face(&s->box, box);
	if (held == s->points)
		return true;
	if (s->region->is_walled || (!is_drawn_around && (double)held < NEARLY_ALL * (double)s->points))
		return false;
	size_t hollow = 0;
	for (size_t k = 0; k < s->points; k++)
		hollow += around(s, s->point[k], shell - 1) != shell && is_in_hollow(s, shell, s->point[k]);
	return (double)hollow < PLACE_LEAST_CAVITY * (double)held;
}

static void judge_by_region(const struct survey *s)
{
	struct place_shell *all = s->shells->shell;
	for (size_t k = 0; k < s->points; k++)
		for (size_t shell = 0; (shell = around(s, s->point[k], shell)) > 0;)
			all[shell].tally++;
	struct ccp_doubt doubt = {.wall = s->shells->wall};
	for (size_t shell = 1; shell <= s->shells->count && !doubt.is_vessel; shell++) {
		const size_t held = all[shell].tally;
		if (2 * held <= s->points)
			continue;
		doubt.any = held < s->points && !s->region->is_walled;
		doubt.is_vessel = is_vessel(s, shell, held);
		if (doubt.is_vessel)
			all[room_of(s, shell, held)].is_vessel = true;
	}
	if (doubt.any)
		s->region->fill->doubt = doubt;
}

static bool is_lesser_part(const struct place_shell *shell, const struct place_shell *outer)
{
	return 2 * place_volume(&shell->box) < place_volume(&outer->box);
}

/* Whether a shell is no room of its own: it cuts into the outer one, or stands in that room like a
 * shaft in a drum. */
static bool is_insert(const struct place_shell *shell, const struct place_shell *outer)
{
	return !is_within(&shell->box, &outer->box) ||
	       (outer->is_vessel && is_lesser_part(shell, outer));
}

/* Whether the shell is what the named walls enclose. The larger ones must have been judged. */
static bool is_enclosure(const struct survey *s, size_t shell)
{
	const struct ccp_walls *walls = &s->region->view->walls;
	const struct place_shell *all = s->shells->shell;
	const size_t wall = s->shells->wall;
	int balance = 0;
	bool may_be_rotor = false;
	for (size_t k = 1; k <= POINTS / 4; k++) {
		const vec3 local = place_even_point(&all[shell].box, k);
		if (around(s, local, 0) != shell)
			continue;
		const size_t outer = around(s, local, shell);
		const vec3 point =
			vec_add(walls->position[wall], quat_rotate(walls->orientation[wall], local));
		const bool is_room = (outer == 0 || !is_insert(&all[shell], &all[outer])) &&
		                     !place_region_is_lined(s->region, point) &&
		                     place_hollow_holds(&s->region->hollow, point);
		balance += is_room ? 1 : -1;
		may_be_rotor |= is_room && outer > 0 && is_lesser_part(&all[shell], &all[outer]);
	}
	if (balance > 0 && may_be_rotor)
		s->region->fill->doubt = (struct ccp_doubt){.any = true, .is_cavity = true, .wall = wall};
	return balance > 0;
}

static bool is_named(const struct ccp_fill *fill, size_t wall)
{
	for (size_t i = 0; i < fill->inside_count; i++)
		if (fill->inside[i] == wall)
			return true;
	return false;
}

static void judge(const struct place_region *region, const vec3 *points, size_t count,
                  struct place_shells *shells)
{
	const struct ccp_view *v = region->view;
	struct survey s = {region, &v->shapes,      v->walls.shape_row[shells->wall],
	                   shells, .points = count, .box = box_around(vec_of(0, 0, 0), -CCP_NEVER)};
	if (is_named(region->fill, shells->wall)) {
		for (size_t shell = shells->count; shell > 0; shell--)
			shells->shell[shell].is_vessel = is_enclosure(&s, shell);
		return;
	}
	for (size_t k = 0; k < count; k++) {
		s.point[k] = place_in_wall_axes(&v->walls, shells->wall, points[k]);
		cover(&s.box, s.point[k]);
	}
	judge_by_region(&s);
}

static void bound_solids(struct place_shells *shells)
{
	shells->box = box_around(vec_of(0, 0, 0), -CCP_NEVER);
	for (size_t k = 1; k <= shells->count; k++) {
		if (shells->shell[k].is_vessel)
			continue;
		cover(&shells->box, shells->shell[k].box.low);
		cover(&shells->box, shells->shell[k].box.high);
	}
}

static bool list_shells(struct place_solids *solids, const struct ccp_view *v, size_t wall)
{
	const struct ccp_shapes *s = &v->shapes;
	const struct ccp_slice span = s->triangles[v->walls.shape_row[wall]];
	int32_t count = 0;
	for (uint32_t t = span.first; t < span.first + span.count; t++)
		count = s->shell[t] > count ? s->shell[t] : count;
	if (count == 0)
		return true;
	if (!ccp_reserve(&solids->wall, &solids->room, solids->count + 1, sizeof *solids->wall))
		return false;
	struct place_shell *shell = ccp_alloc((size_t)count + 1, sizeof *shell);
	if (!shell)
		return false;
	solids->wall[solids->count++] = (struct place_shells){wall, (size_t)count, shell};
	for (int32_t k = 0; k <= count; k++)
		shell[k] = (struct place_shell){box_around(vec_of(0, 0, 0), -CCP_NEVER), k == 0};
	for (uint32_t t = span.first; t < span.first + span.count; t++)
		for (int k = 0; k < 3; k++)
			cover(&shell[s->shell[t]].box, s->vertex[s->triangle[t].vertex[k]]);
	return true;
}

static size_t spread_points(const struct place_region *region, vec3 *points)
{
	const struct ccp_fill *fill = region->fill;
	const double radius = fill->size_count > 0 ? fill->sizes[0].low : 0;
	const struct ccp_box range = place_range(region, radius);
	size_t count = 0;
	for (size_t k = 1; k <= POINTS; k++) {
		points[count] = place_even_point(&range, k);
		count += place_region_holds(region, points[count], radius);
	}
	return count;
}

bool place_solids_find(struct place_region *region)
{
	const struct ccp_view *v = region->view;
	struct place_solids solids = {0};
	bool listed = true;
	for (size_t wall = 0; v->shapes.shell && listed && wall < v->walls.count; wall++)
		listed = v->walls.shape[wall] != CCP_SHAPED || list_shells(&solids, v, wall);
	if (listed && solids.count > 0) {
		vec3 points[POINTS];
		const size_t count = spread_points(region, points);
		for (size_t i = 0; i < solids.count; i++) {
			judge(region, points, count, &solids.wall[i]);
			bound_solids(&solids.wall[i]);
		}
	}
	region->solids = solids;
	return listed;
}

void place_solids_free(struct place_solids *solids)
{
	for (size_t i = 0; i < solids->count; i++)
		free(solids->wall[i].shell);
	free(solids->wall);
	*solids = (struct place_solids){0};
}

bool place_solids_hold(const struct place_solids *solids, const struct ccp_view *v, vec3 point)
{
	for (size_t i = 0; i < solids->count; i++) {
		const struct place_shells *s = &solids->wall[i];
		const vec3 local = place_in_wall_axes(&v->walls, s->wall, point);
		if (boxes_overlap(&(struct ccp_box){local, local}, &s->box) &&
		    !s->shell[place_shell_around(&v->shapes, v->walls.shape_row[s->wall], local, 0)]
		         .is_vessel)
			return true;
	}
	return false;
}

static void note_vessels(const struct place_region *region, bool *in_vessel)
{
	const struct ccp_view *v = region->view;
	for (size_t i = 0; i < region->solids.count; i++) {
		const struct place_shells *s = &region->solids.wall[i];
		const struct ccp_slice span = v->shapes.triangles[v->walls.shape_row[s->wall]];
		for (uint32_t t = span.first; t < span.first + span.count; t++)
			in_vessel[t] |= s->shell[v->shapes.shell[t]].is_vessel;
	}
}

bool ccp_mark_vessels(struct ccp_frame *frame, struct ccp_doubt *doubt, struct ccp_error *err)
{
	const struct ccp_view v = ccp_view_of(frame);
	const struct ccp_inlets inlets = ccp_inlets_of(frame);
	const size_t triangles = ccp_rows(frame, CCP_TRIANGLES);
	bool *in_vessel = calloc(triangles + 1, sizeof *in_vessel);
	if (!in_vessel)
		return CCP_FAIL_MEMORY(err);
	bool marked = true;
	for (size_t k = 0; marked && k < inlets.count; k++) {
		const struct ccp_zone zone = inlets.region[k];
		const struct ccp_slice sizes = inlets.sizes[k];
		struct ccp_fill fill = {zone, .sizes = sizes.count ? inlets.bin + sizes.first : NULL,
		                        .size_count = sizes.count, .box = {zone.low, zone.high}};
		struct place_region region = {0};
		marked = place_region_open(&region, &v, &fill, err);
		note_vessels(&region, in_vessel);
		*doubt = fill.doubt.any ? fill.doubt : *doubt;
		place_region_close(&region);
	}
	for (size_t t = 0; t < triangles; t++)
		v.shapes.shell[t] *= in_vessel[t] ? -1 : 1;
	free(in_vessel);
	return marked;
}
