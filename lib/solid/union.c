/* The mass of a union of solids, by quasi-Monte Carlo integration along chords.
 *
 * Each solid adds what no larger one covers of it. That is exact along a line, and the lines are
 * spread over the solid's own box, so a thin part is resolved as well as a thick one. The closed
 * form serves as a control variate: a solid that nothing covers stays exact, and a buried one adds
 * nothing. */
#include "base/block.h"
#include "base/memory.h"
#include "solid/chord.h"
#include "solid/leaves.h"
#include "solid/shape.h"

#include <stdlib.h>

/* Lines that reach the union, of which half go by volume and half equally. Those in buried solids
 * tell little, so up to DEEPEST times as many are cast where solids lie deep in one another. */
enum { LINES = 32768, PILOT_LINES = 2048, FEWEST_LINES = 8, DEEPEST = 32 };

/* Of a solid's length: a shorter piece of a chord is rounding, as where two faces coincide. */
static const double SLIVER = 1e-9;

struct solid {
	const struct ccp_part *part;     /* or else */
	const struct ccp_region *region; /* a mesh, whose shells may overlap */
	vec3 position;
	quat orientation;
	struct ccp_mass mass; /* in the shape's axes, like all that follows */
	vec3 middle, half[3]; /* a box around it, with its longest side last */
	struct ccp_box bounds;
	struct ccp_moments whole, exposed; /* as the lines find them */
};

/* The solids are in order of falling volume. */
struct work {
	struct solid *solid;
	struct ccp_leaf *leaf;
	struct node {
		struct ccp_box box;
		size_t first; /* of the solids beneath it */
	} * node;
	size_t count;
};

struct spans {
	struct span {
		double enter, leave;
	} * at;
	size_t count, room;
};

/* A line through one solid. */
struct line {
	size_t owner;
	vec3 from, along;
	double sliver;
	struct spans chords, exposed, spare;
	struct ccp_crossings crossings;
	bool failed;
};

static void add_span(struct line *line, struct spans *spans, double enter, double leave)
{
	if (!(leave - enter > line->sliver))
		return;
	line->failed |= !ccp_reserve(&spans->at, &spans->room, spans->count + 1, sizeof *spans->at);
	if (!line->failed)
		spans->at[spans->count++] = (struct span){enter, leave};
}

/* Where the line is inside `depth` shells or more. A line through a crack is left out. */
static void add_mesh_chords(struct line *line, double scale, int depth)
{
	const struct ccp_crossings *list = &line->crossings;
	int winding = 0;
	double enter = 0;
	for (size_t k = 0; k < list->count; k++) {
		const struct ccp_crossing *c = &list->at[k];
		winding += c->enters ? 1 : -1;
		if (c->enters && winding == depth)
			enter = c->distance * scale;
		if (!c->enters && winding == depth - 1)
			add_span(line, &line->chords, enter, c->distance * scale);
	}
	if (winding != 0)
		line->chords.count = 0;
}

static void find_chords(struct line *line, const struct solid *solid)
{
	const quat back = quat_inverse(solid->orientation);
	const vec3 from = quat_rotate(back, vec_sub(line->from, solid->position));
	const vec3 along = quat_rotate(back, line->along);
	const struct ccp_part *part = solid->part;
	const struct ccp_region *region = solid->region;
	struct ccp_hit hit;
	line->chords.count = 0;
	if (region) {
		ccp_region_cross(region, vec_scale(vec_sub(from, region->centre), 1 / region->diagonal),
		                 along, &line->crossings);
		add_mesh_chords(line, region->diagonal, 1);
	} else if (part->kind == CCP_HULL
	               ? ccp_chord_of_hull(part->hull.plane, part->hull.faces, 1, from, along, &hit)
	               : ccp_chord_of_primitive(part->kind, part->size, from, along, &hit)) {
		add_span(line, &line->chords, hit.enter, hit.leave);
	}
}

static void cover(struct line *line, struct span cover)
{
	const struct spans old = line->exposed;
	line->exposed = (struct spans){line->spare.at, 0, line->spare.room};
	for (size_t k = 0; k < old.count; k++) {
		const struct span *s = &old.at[k];
		const bool touches =
			real_min(s->leave, cover.leave) - real_max(s->enter, cover.enter) > line->sliver;
		add_span(line, &line->exposed, s->enter, touches ? cover.enter : s->leave);
		if (touches)
			add_span(line, &line->exposed, cover.leave, s->leave);
	}
	line->spare = old;
}

static bool may_cover(const struct line *line, const struct ccp_box *box)
{
	const struct spans *open = &line->exposed;
	return open->count > 0 && ccp_line_meets_box(box, line->from, line->along, open->at[0].enter,
	                                             open->at[open->count - 1].leave, 0);
}

static void cover_by_larger(const struct work *work, struct line *line, uint32_t begin,
                            uint32_t end)
{
	if (end - begin == 1) {
		const size_t other = work->leaf[begin].index;
		if (other >= line->owner || !may_cover(line, &work->solid[other].bounds))
			return;
		find_chords(line, &work->solid[other]);
		for (size_t k = 0; k < line->chords.count; k++)
			cover(line, line->chords.at[k]);
		return;
	}
	const uint32_t split = ccp_tree_split(begin, end);
	const struct node *node = &work->node[split];
	if (node->first >= line->owner || !may_cover(line, &node->box))
		return;
	cover_by_larger(work, line, begin, split);
	cover_by_larger(work, line, split, end);
}

static void add_rods(struct ccp_moments *sum, const struct line *line, const struct spans *spans,
                     double area)
{
	for (size_t k = 0; k < spans->count; k++) {
		const struct span *s = &spans->at[k];
		ccp_moments_add_rod(sum, vec_add_scaled(line->from, line->along, (s->enter + s->leave) / 2),
		                    vec_scale(line->along, s->leave - s->enter),
		                    area * (s->leave - s->enter));
	}
}

/* The whole counts overlapping shells as often as the closed form does. */
static void follow(const struct work *work, struct line *line, struct solid *solid, double area)
{
	find_chords(line, solid);
	line->exposed.count = 0;
	for (size_t k = 0; k < line->chords.count; k++)
		add_span(line, &line->exposed, line->chords.at[k].enter, line->chords.at[k].leave);
	for (int depth = 2; line->chords.count > 0; depth++) {
		add_rods(&solid->whole, line, &line->chords, area);
		line->chords.count = 0;
		if (solid->region)
			add_mesh_chords(line, solid->region->diagonal, depth);
	}
	cover_by_larger(work, line, 0, (uint32_t)work->count);
	add_rods(&solid->exposed, line, &line->exposed, area);
}

/* The lines are a Hammersley set with the golden ratio for its second axis. Each solid shifts it
 * differently, so that the errors of equal solids do not add up. */
static bool cast_lines(const struct work *work, size_t owner, size_t lines)
{
	struct solid *solid = &work->solid[owner];
	const vec3 *half = solid->half;
	const double area = 4 * vec_length(half[0]) * vec_length(half[1]) / (double)lines;
	const double shift[2] = {fmod(0.7548776662466927 * (double)(owner + 1), 1),
	                         fmod(0.5698402909980532 * (double)(owner + 1), 1)};
	struct line line = {owner, .along = unit_or(half[2], vec_of(0, 0, 1)),
	                    .sliver = SLIVER * vec_length(half[2])};
	solid->whole = solid->exposed = (struct ccp_moments){solid->mass.centre};
	for (size_t k = 0; k < lines; k++) {
		const double u = ((double)k + shift[0]) / (double)lines;
		const double turns = 0.6180339887498949 * (double)k + shift[1];
		line.from = vec_add_scaled(vec_add_scaled(solid->middle, half[0], 2 * u - 1), half[1],
		                           2 * (turns - floor(turns)) - 1);
		follow(work, &line, solid, area);
	}
	free(line.chords.at);
	free(line.exposed.at);
	free(line.spare.at);
	free(line.crossings.at);
	return !line.failed && !line.crossings.failed;
}

static bool cast_all(const struct work *work, double lines, double volume)
{
	bool cast = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : cast) if (work->count > 16)
	for (size_t i = 0; i < work->count; i++) {
		const struct solid *solid = &work->solid[i];
		const double share = (solid->mass.volume / volume + 1 / (double)work->count) / 2;
		if (i > 0 || solid->region)
			cast = cast_lines(work, i, (size_t)(share * lines) + FEWEST_LINES) && cast;
	}
	return cast;
}

static bool is_covered(const struct solid *solid)
{
	return solid->exposed.volume < solid->whole.volume;
}

/* exposed + share × (exact - whole), where the share is what is exposed of the volume. */
static struct ccp_mass sum_exposed(const struct work *work, vec3 apex)
{
	struct ccp_moments sum = {apex};
	for (const struct solid *s = work->solid; s < work->solid + work->count; s++) {
		const double share = is_covered(s) ? s->exposed.volume / s->whole.volume : 1;
		ccp_moments_add_mass(&sum, &s->mass, share);
		if (share == 0 || share == 1)
			continue;
		const struct ccp_mass exposed = ccp_mass_of_moments(&s->exposed);
		const struct ccp_mass whole = ccp_mass_of_moments(&s->whole);
		ccp_moments_add_mass(&sum, &exposed, 1);
		ccp_moments_add_mass(&sum, &whole, -share);
	}
	return ccp_mass_of_moments(&sum);
}

static void stretch(struct ccp_box *box, vec3 point)
{
	*box = (struct ccp_box){vec_min(box->low, point), vec_max(box->high, point)};
}

/* In axes that are turned so against the solid's own. A primitive's are not turned. */
static struct ccp_box own_box(const struct solid *solid, quat axes)
{
	const struct ccp_part *part = solid->part;
	const struct ccp_region *region = solid->region;
	const quat back = quat_inverse(axes);
	if (part && part->kind != CCP_HULL) {
		const vec3 half =
			vec_add(part->size, vec_of(0, 0, part->kind == CCP_CAPSULE ? part->size.x : 0));
		return (struct ccp_box){vec_scale(half, -1), half};
	}
	struct ccp_box box = box_around(vec_of(0, 0, 0), -INFINITY);
	for (size_t v = 0; part && v < part->hull.vertices; v++)
		stretch(&box, quat_rotate(back, part->hull.vertex[v]));
	for (size_t k = 0; region && k < 3 * (size_t)region->facets; k++)
		stretch(&box,
		        quat_rotate(back, vec_add_scaled(region->centre, region->facet[k / 3].corner[k % 3],
		                                         region->diagonal)));
	return box;
}

/* Given its mass in its own axes. The box lies along the principal axes. */
static struct solid boxed(struct solid solid)
{
	vec3 moments;
	quat axes;
	ccp_mass_principal(&solid.mass, &moments, &axes);
	const struct ccp_box box = own_box(&solid, axes);
	const vec3 half = vec_scale(vec_sub(box.high, box.low), 0.5);
	const unsigned longest = half.z >= real_max(half.x, half.y) ? 2 : half.y >= half.x;
	axes = quat_multiply(solid.orientation, axes);
	solid.mass = ccp_mass_moved(&solid.mass, solid.orientation, solid.position);
	solid.middle = vec_add(solid.position, quat_rotate(axes, vec_add(box.low, half)));
	vec3 reach = {0, 0, 0};
	for (unsigned k = 0; k < 3; k++) {
		const vec3 h = quat_rotate(axes, vec_times(half, vec_axis((longest + 1 + k) % 3)));
		solid.half[k] = h;
		reach = vec_add(reach, vec_of(fabs(h.x), fabs(h.y), fabs(h.z)));
	}
	solid.bounds = (struct ccp_box){vec_sub(solid.middle, reach), vec_add(solid.middle, reach)};
	return solid;
}

static int by_falling_volume(const void *first, const void *second)
{
	const struct solid *a = first, *b = second;
	if (a->mass.volume != b->mass.volume)
		return a->mass.volume > b->mass.volume ? -1 : 1;
	if (a->part != b->part)
		return (uintptr_t)a->part < (uintptr_t)b->part ? -1 : 1;
	return (a->region > b->region) - (a->region < b->region);
}

static void list_solids(struct work *work, const struct ccp_shape *shape)
{
	for (const struct ccp_part *p = shape->part; p < shape->part + shape->parts; p++)
		if (!p->stands_in)
			work->solid[work->count++] = boxed(
				(struct solid){p, NULL, p->position, p->orientation,
			                   p->kind == CCP_HULL ? ccp_mass_of_hull(&p->hull)
			                                       : ccp_mass_of_primitive(p->kind, p->size)});
	for (size_t i = 0; i < shape->originals; i++) {
		const struct ccp_original *o = &shape->original[i];
		work->solid[work->count++] =
			boxed((struct solid){NULL, &o->region, o->position, o->orientation, o->mass});
	}
	qsort(work->solid, work->count, sizeof *work->solid, by_falling_volume);
	for (size_t i = 0; i < work->count; i++)
		work->leaf[i] = (struct ccp_leaf){work->solid[i].middle, .index = i};
	ccp_leaves_order(work->leaf, 0, (uint32_t)work->count);
}

static struct node fit(const struct work *work, uint32_t begin, uint32_t end)
{
	if (end - begin == 1)
		return (struct node){work->solid[work->leaf[begin].index].bounds, work->leaf[begin].index};
	const uint32_t split = ccp_tree_split(begin, end);
	struct node node = fit(work, begin, split);
	const struct node right = fit(work, split, end);
	stretch(&node.box, right.box.low);
	stretch(&node.box, right.box.high);
	node.first = right.first < node.first ? right.first : node.first;
	return work->node[split] = node;
}

static bool weigh(struct work *work, struct ccp_shape *shape)
{
	const struct ccp_mass sum = shape->mass;
	list_solids(work, shape);
	fit(work, 0, (uint32_t)work->count);
	if (!cast_all(work, PILOT_LINES, sum.volume))
		return false;
	const double depth = real_min(sum.volume / sum_exposed(work, sum.centre).volume, DEEPEST);
	if (!cast_all(work, LINES * depth, sum.volume))
		return false;
	bool any_covered = false;
	for (size_t i = 0; i < work->count; i++)
		any_covered |= is_covered(&work->solid[i]);
	if (any_covered)
		shape->mass = sum_exposed(work, sum.centre);
	return true;
}

bool ccp_shape_weigh_union(struct ccp_shape *shape)
{
	size_t solids = 0;
	for (size_t i = 0; i < shape->parts; i++)
		solids += !shape->part[i].stands_in;
	for (size_t i = 0; i < shape->originals; i++)
		solids += shape->original[i].shells;
	if (solids < 2)
		return true;
	struct ccp_pool pool = {0};
	struct work work = {ccp_pool_take(&pool, solids, sizeof *work.solid),
	                    ccp_pool_take(&pool, solids, sizeof *work.leaf),
	                    ccp_pool_take(&pool, solids, sizeof *work.node)};
	const bool weighed = !pool.failed && weigh(&work, shape);
	ccp_pool_release(&pool);
	return weighed;
}
